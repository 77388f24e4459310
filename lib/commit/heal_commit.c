/* The commit that gives hit points back: heal. */
#include "commit/targets.h"

typedef struct heal_arguments {
    int32_t amount, max; /* INT_UNSET if left out */
    targets targets;
} heal_arguments;

/* Raises `*hp` toward `full`, and reports any gain as `healed`. */
static cm_status regain(edit *edit, const heal_arguments *heal, int32_t *hp, int32_t full,
                        cm_effect healed)
{
    int32_t gain = heal->amount == INT_UNSET ? full - *hp : MIN(heal->amount, full - *hp);
    if (gain <= 0)
        return CM_OK;
    *hp += gain;
    healed.amount = gain;
    return edit_report(edit, healed);
}

static cm_status heal_layer(edit *edit, const void *heal, int32_t x, int32_t z, column *column,
                            size_t index)
{
    cm_layer *layer = &column->layers[index];
    int32_t hp = layer->integrity;
    TRY(regain(edit, heal, &hp, material_of(edit->map, layer)->hp,
               layer_effect(edit->map, x, z, layer, CM_EFFECT_HEALED, NULL)));
    layer->integrity = (uint8_t)hp;
    return CM_OK;
}

static cm_status heal_piece(edit *edit, const void *heal, piece_list *list, size_t index)
{
    piece *piece = &list->items[index];
    return regain(edit, heal, &piece->integrity, piece->material->hp,
                  piece_effect(edit->map, piece, CM_EFFECT_HEALED, NULL));
}

static cm_status heal_door(edit *edit, const void *heal, const cm_aperture *door)
{
    cm_aperture mended = *door;
    TRY(regain(edit, heal, &mended.hp, door->full_hp, door_effect(door, CM_EFFECT_HEALED, NULL)));
    if (mended.hp == mended.full_hp)
        mended.full_hp = 0;
    return mended.hp == door->hp ? CM_OK : edit_put_record(edit, RECORD_APERTURE, &mended);
}

static cm_status heal_unit(edit *edit, const void *context, const token *unit)
{
    const heal_arguments *heal = context;
    token healed = *unit;
    TRY(regain(edit, heal, &healed.token.hp, heal->max == INT_UNSET ? INT32_MAX : heal->max,
               token_effect(unit, CM_EFFECT_HEALED, NULL)));
    return healed.token.hp == unit->token.hp ? CM_OK : edit_put_record(edit, RECORD_TOKEN, &healed);
}

static cm_status apply_heal(edit *edit, const void *arguments)
{
    static const target_changes cures = {heal_layer, heal_piece, heal_door, heal_unit};
    const heal_arguments *heal = arguments;
    return change_targets(edit, &heal->targets, &cures, heal);
}

static const char *check_heal(const void *arguments)
{
    const heal_arguments *heal = arguments;
    if (count_targets(&heal->targets) != 1)
        return "heal needs one of 'region', 'unit' and 'aperture', or else 'panel' or 'line'";
    if (!heal->targets.unit && heal->max != INT_UNSET)
        return "'max' goes with 'unit'";
    if (heal->targets.unit && heal->amount == INT_UNSET && heal->max == INT_UNSET)
        return "a unit needs 'amount' or 'max', as the map does not know its full hit points";
    return check_targets(&heal->targets);
}

static const field heal_fields[] = {
    FIELD(heal_arguments, amount, FIELD_INT, .max = INT32_MAX, .help = "hit points (up to full)"),
    FIELD(heal_arguments, targets, FIELD_STRUCT, INLINE, .form = &targets_form),
    FIELD(heal_arguments, max, FIELD_INT, .min = 1, .max = INT32_MAX,
          .help = "a unit's full hit points (no limit)"),
};
const commit_kind heal_kind = {
    .name = "heal",
    .form =
        &(const form){FORM("heal", heal_arguments, heal_fields), .check = check_heal,
                      .defaults = &(const heal_arguments){.amount = INT_UNSET, .max = INT_UNSET}},
    .apply = apply_heal,
    .summary = "give hit points back to layers, panels, a door or a unit",
    .example = "{kind: heal, region: [2,2,3,1], amount: 20}",
};
