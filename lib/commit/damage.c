#include "commit/damage.h"
#include "base/words.h"
#include "commit/fixtures.h"
#include "commit/layers.h"
#include "commit/slips.h"
#include "commit/tokens.h"
#include "edit/edit.h"
#include "text/write.h"
#include "world/blast.h"
#include "world/units.h"

#include <math.h>

/* ---- A point or a place ---- */

static const field point_fields[] = {
    FIELD(vector, x, FIELD_REAL, REQUIRED, .min = -1e6, .max = 1e6),
    FIELD(vector, y, FIELD_REAL, REQUIRED, .min = -1e6, .max = 1e6),
    FIELD(vector, z, FIELD_REAL, REQUIRED, .min = -1e6, .max = 1e6),
};
static const form point_form = {FORM("a point", vector, point_fields), .tuple = true};

static cm_status read_spot(const reader *reader, const node *given, void *value)
{
    spot *spot = value;
    bool is_place = given->kind == NODE_SCALAR
                        ? strchr(given->text, ',') == strrchr(given->text, ',')
                        : given->kind == NODE_LIST && given->count == 2;
    spot->kind = is_place ? SPOT_PLACE : SPOT_POINT;
    return is_place ? place_field.read(reader, given, &spot->place)
                    : read_form(reader, given, &point_form, &spot->point);
}

static void write_spot(writer *writer, const void *value)
{
    const spot *spot = value;
    if (spot->kind == SPOT_PLACE)
        place_field.write(writer, &spot->place);
    else
        write_form(writer, &point_form, &spot->point);
}

const custom_field spot_field = {read_spot, write_spot};

static cm_status ball_at(edit *edit, const spot *spot, double radius, ball *ball)
{
    vector at = spot->point;
    if (spot->kind == SPOT_PLACE) {
        cm_surface surface;
        TRY(locate_place(edit, &spot->place, &surface));
        at = (vector){surface.x + 0.5, surface_position(edit->map, surface).y, surface.z + 0.5};
    }
    *ball = ball_round(edit->map, at, radius);
    return CM_OK;
}

/* ---- apply_damage ---- */

typedef struct damage {
    int32_t amount;
    const char *element;
    cm_region region;
    int32_t surface;
    struct layer_filter where;
    const char *unit, *aperture;
    spot at;
    double radius;
    bool shielded;
} damage;

static cm_status damage_layer(edit *edit, const void *harm, int32_t x, int32_t z, column *column,
                              size_t index)
{
    return harm_layer(edit, harm, x, z, column, index);
}

/* Any name is an element, so a slip of the finger would halve the damage without a word. */
static void notice_near_miss(const edit *edit, const char *element)
{
    guess guess = {.typed = element};
    for (int type = 0; type <= UINT8_MAX; type++) {
        const cm_material *material = cm_map_material(edit->map, type);
        if (material && is_weak_to(material, element))
            return;
    }
    for (int type = 0; type <= UINT8_MAX; type++) {
        const cm_material *material = cm_map_material(edit->map, type);
        for (size_t i = 0; material && i < material->weak_to.count; i++)
            guess_offer(&guess, material->weak_to.items[i]);
    }
    if (guess.best && guess.distance <= strlen(element) / 3)
        notify(edit->options.notice, edit->options.notice_context, "no material is weak to '%s'%s",
               element, guess_hint(&guess));
}

static cm_status apply_damage(edit *edit, const void *arguments)
{
    const damage *damage = arguments;
    harm harm = {damage->amount, damage->element};
    const void *door;
    ball ball;
    if (harm.element && edit->options.notice)
        notice_near_miss(edit, harm.element);
    /* A scheduled commit may be freed before its effects are reported. */
    if (harm.element && edit->options.report &&
        !(harm.element = arena_text(&edit->scratch, harm.element)))
        return fail_memory(edit->error);
    if (damage->at.kind != SPOT_NONE) {
        TRY(ball_at(edit, &damage->at, damage->radius, &ball));
        return blast(edit, &harm, &ball, damage->shielded);
    }
    if (damage->aperture) {
        TRY(find_named(edit, RECORD_APERTURE, damage->aperture, &door));
        return harm_door(edit, &harm, door);
    }
    if (!damage->unit)
        return change_selected(edit, &(selection){damage->region, damage->surface, damage->where},
                               damage_layer, &harm);
    const token *unit;
    TRY(edit_find_token(edit, damage->unit, &unit));
    cm_token_kind kind = unit->token.kind;
    if (kind != CM_TOKEN_UNIT)
        return refuse(edit, "'%s' is %s, not a unit", damage->unit,
                      kind == CM_TOKEN_CORPSE ? "a corpse" : "an object");
    return hurt_unit(edit, unit, harm.amount, harm_cause(&harm));
}

static const char *check_damage(const void *arguments)
{
    const damage *damage = arguments;
    bool by_region = !region_is_empty(damage->region), by_radius = damage->at.kind != SPOT_NONE;
    if (by_region + by_radius + !!damage->unit + !!damage->aperture != 1)
        return "apply_damage needs one of 'region', 'unit', 'aperture' and 'at'";
    if (by_radius == (bool)isnan(damage->radius))
        return "'at' and 'radius' go together";
    if (!by_radius && !damage->shielded)
        return "'shielded' goes with 'at'";
    return !by_region && (damage->surface != -1 || damage->where.types.count)
               ? "'surface' and 'where' go with 'region'"
               : NULL;
}

static const field damage_fields[] = {
    FIELD(damage, amount, FIELD_INT, REQUIRED, .max = INT32_MAX, .help = "hit points"),
    FIELD(damage, element, FIELD_NAME, .help = "any name; it counts double against a weakness"),
    FIELD(damage, region, FIELD_STRUCT, .form = &region_form, .help = "[x, z, width, height]"),
    FIELD(damage, surface, FIELD_INT, .min = INT16_MIN, .max = INT16_MAX,
          .help = "its layer: 0 is the lowest, -1 (the default) the topmost"),
    FIELD(damage, where, FIELD_STRUCT, .form = &layer_filter_form,
          .help = "{type: MATERIALS}: pass over columns that do not match"),
    FIELD(damage, unit, FIELD_LABEL, .help = "or a unit's label"),
    FIELD(damage, aperture, FIELD_LABEL, .help = "or the name of a door"),
    FIELD(damage, at, FIELD_CUSTOM, .custom = &spot_field,
          .help = "or a point [x, y, z] or a place, with"),
    FIELD(damage, radius, FIELD_REAL, .max = 1e10,
          .help = "metres: every layer, door and unit that a line reaches"),
    FIELD(damage, shielded, FIELD_BOOL, .help = "false: through solids too, as an earthquake"),
};
const commit_kind apply_damage_kind = {
    .name = "apply_damage",
    .form =
        &(const form){FORM("apply_damage", damage, damage_fields), .check = check_damage,
                      .defaults = &(const damage){.surface = -1, .radius = NAN, .shielded = true}},
    .apply = apply_damage,
    .summary = "harm layers, doors or units; a layer at 0 is removed",
    .example = "{kind: apply_damage, at: [3.5,1,2.5], radius: 2, amount: 40, element: blast}",
};

/* ---- crater ---- */

typedef struct crater {
    cm_region region;
    spot at;
    double radius;
    float bottom[4], top[4];
} crater;

static cm_status dig_column(edit *edit, const crater *crater, int32_t x, int32_t z)
{
    column column;
    cm_layer heights = {0};
    memcpy(heights.bottom, crater->bottom, sizeof heights.bottom);
    memcpy(heights.top, crater->top, sizeof heights.top);
    edit_take_column(edit, x, z, &column);
    for (size_t i = column.count; i--;)
        if (material_of(edit->map, &column.layers[i])->hp)
            TRY(dig_layer(edit, &heights, "crater", x, z, &column, i));
    return edit_put_column_if_changed(edit, x, z, &column);
}

static cm_status apply_crater(edit *edit, const void *arguments)
{
    const crater *crater = arguments;
    ball ball = {.radius = INFINITY, .bounds = crater->region};
    double cell = edit->map->rules->cell;
    TRY(crater->at.kind != SPOT_NONE
            ? ball_at(edit, &crater->at, crater->radius, &ball)
            : map_check_region(edit->map, crater->region, CM_REFUSED, edit->error));
    for (walk at = walk_region(&edit->map->store, ball.bounds); walk_next(&at);) {
        double east = (at.x + 0.5) * cell - ball.centre.x,
               south = (at.z + 0.5) * cell - ball.centre.z;
        if (east * east + south * south <= (ball.radius + SLACK) * (ball.radius + SLACK))
            TRY(dig_column(edit, crater, at.x, at.z));
    }
    return CM_OK;
}

static const char *check_crater(const void *arguments)
{
    const crater *crater = arguments;
    bool by_radius = crater->at.kind != SPOT_NONE;
    if (by_radius != region_is_empty(crater->region))
        return "crater needs either 'region' or 'at'";
    if (by_radius == (bool)isnan(crater->radius))
        return "'at' and 'radius' go together";
    return face_under(crater->bottom, crater->top) && !faces_equal(crater->bottom, crater->top)
               ? NULL
               : "a crater's top must be above its bottom";
}

#define SKY CM_MAX_VERTICAL_BOUNDS
static const field crater_fields[] = {
    FIELD(crater, region, FIELD_STRUCT, .form = &region_form, .help = "[x, z, width, height]"),
    FIELD(crater, at, FIELD_CUSTOM, .custom = &spot_field,
          .help = "or a point [x, y, z] or a place, with"),
    FIELD(crater, radius, FIELD_REAL, .max = 1e10,
          .help = "metres on the plan, to the centres of columns"),
    FIELD(crater, bottom, FIELD_HEIGHTS, REQUIRED, .help = "one height, or four: NW, NE, SE, SW"),
    FIELD(crater, top, FIELD_HEIGHTS, .help = "likewise (the sky)"),
};
const commit_kind crater_kind = {
    .name = "crater",
    .form = &(const form){FORM("crater", crater, crater_fields), .check = check_crater,
                          .defaults = &(const crater){.radius = NAN, .top = {SKY, SKY, SKY, SKY}}},
    .apply = apply_crater,
    .summary = "cut a band of heights out of the destructible layers",
    .example = "{kind: crater, at: \"8,8\", radius: 3, bottom: 0.5}",
};
