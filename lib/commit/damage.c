#include "commit/damage.h"
#include "base/words.h"
#include "commit/fixtures.h"
#include "commit/layers.h"
#include "commit/tokens.h"
#include "edit/edit.h"
#include "map/index.h"
#include "text/write.h"
#include "world/distance.h"
#include "world/units.h"

#include <math.h>
#include <stdlib.h>

/* ---- A radius round a point ---- */

typedef struct ball {
    vector centre;    /* in metres */
    double radius;    /* with slack */
    cm_region bounds; /* on the map; it may be empty */
} ball;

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

static int32_t clamped_column(double at)
{
    return (int32_t)floor(fmin(fmax(at, -1), CM_MAX_SIDE));
}

static cm_status ball_at(edit *edit, const spot *spot, double radius, ball *ball)
{
    vector at = spot->point;
    if (spot->kind == SPOT_PLACE) {
        cm_surface surface;
        TRY(place_locate(edit->map, &spot->place, CM_REFUSED, &surface, edit->error));
        at = (vector){surface.x + 0.5, surface_position(edit->map, surface).y, surface.z + 0.5};
    }
    double cell = edit->map->rules->cell, reach = (radius + 2 * SLACK) / cell;
    int32_t west = clamped_column(at.x - reach), north = clamped_column(at.z - reach);
    cm_region bounds = {west, north, clamped_column(at.x + reach) + 1 - west,
                        clamped_column(at.z + reach) + 1 - north};
    *ball = (struct ball){{at.x * cell, at.y, at.z * cell},
                          radius + SLACK,
                          region_overlap(bounds, map_region(edit->map))};
    return CM_OK;
}

static bool ball_meets(const ball *ball, double cell, cm_region region, double bottom, double top)
{
    vector low = {region.x * cell, bottom, region.z * cell};
    vector high = {(region.x + region.width) * cell, top, (region.z + region.height) * cell};
    return distance_to_box(ball->centre, low, high) <= ball->radius;
}

static cm_status report_destroyed(edit *edit, int32_t x, int32_t z, const cm_layer *layer,
                                  const char *cause)
{
    return edit_report(edit, (cm_effect){.kind = CM_EFFECT_DESTROYED,
                                         .what = "layer",
                                         .name = material_of(edit->map, layer)->name,
                                         .region = {x, z, 1, 1},
                                         .y = face_centre(layer->top),
                                         .detail = cause});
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
} damage;

static const char *cause_of(const damage *damage)
{
    return damage->element ? damage->element : "damage";
}

static bool is_weak_to(const cm_material *material, const char *element)
{
    for (size_t i = 0; element && i < material->weak_to.count; i++)
        if (same_word(material->weak_to.items[i], element))
            return true;
    return false;
}

static cm_status damage_layer(edit *edit, const void *context, int32_t x, int32_t z, column *column,
                              size_t index)
{
    const damage *damage = context;
    cm_layer *layer = &column->layers[index];
    const cm_material *material = material_of(edit->map, layer);
    int64_t loss = (int64_t)damage->amount * (is_weak_to(material, damage->element) ? 2 : 1);
    if (!material->hp)
        return CM_OK;
    if (loss < layer->integrity) {
        layer->integrity = (uint8_t)(layer->integrity - loss);
        return CM_OK;
    }
    TRY(report_destroyed(edit, x, z, layer, cause_of(damage)));
    column_remove(column, index);
    return CM_OK;
}

static cm_status damage_door(edit *edit, const damage *damage, const cm_aperture *old)
{
    cm_aperture door = *old;
    if (!door.hp)
        return CM_OK;
    door.hp -= MIN(door.hp, damage->amount);
    if (!door.hp) {
        door.closed = false;
        door.broken = true;
        TRY(edit_report(edit, (cm_effect){.kind = CM_EFFECT_DESTROYED,
                                          .what = "door",
                                          .name = old->name,
                                          .region = old->region,
                                          .y = old->y + old->height,
                                          .detail = cause_of(damage)}));
    }
    return edit_put_record(edit, RECORD_APERTURE, &door);
}

static cm_status blast_column(edit *edit, const damage *damage, const ball *ball, int32_t x,
                              int32_t z)
{
    column column;
    bool hit = false;
    edit_take_column(edit, x, z, &column);
    for (size_t i = column.count; i--;) {
        const cm_layer *layer = &column.layers[i];
        if (material_of(edit->map, layer)->hp &&
            distance_to_layer(ball->centre, layer, x, z, edit->map->rules->cell) <= ball->radius) {
            hit = true;
            TRY(damage_layer(edit, damage, x, z, &column, i));
        }
    }
    return hit ? edit_put_column(edit, x, z, &column) : CM_OK;
}

static cm_status blast_door(edit *edit, const damage *damage, const ball *ball,
                            const cm_aperture *door)
{
    return ball_meets(ball, edit->map->rules->cell, door->region, door->y, door->y + door->height)
               ? damage_door(edit, damage, door)
               : CM_OK;
}

static cm_status blast_unit(edit *edit, const damage *damage, const ball *ball, const token *unit)
{
    body_box box = unit_box(edit->map, unit);
    return ball_meets(ball, edit->map->rules->cell, box.region, box.low, box.high)
               ? hurt_unit(edit, unit, damage->amount, cause_of(damage))
               : CM_OK;
}

static int compare_keys(const void *a, const void *b)
{
    return record_key_compare(record_key_of(*(const void *const *)a),
                              record_key_of(*(const void *const *)b));
}

/* `kind` is tokens or apertures. They are listed first, since harming one changes the index. */
static cm_status blast_records(edit *edit, const damage *damage, const ball *ball, record_kind kind)
{
    VEC(const void *) found = {0};
    const void *record;
    cm_status status = CM_OK;
    for (nearby near = nearby_start(edit->map, kind, ball->bounds);
         status == CM_OK && (record = nearby_next(&near));)
        status = vec_push(&found, record) ? CM_OK : fail_memory(edit->error);
    vec_sort(&found, compare_keys);
    for (size_t i = 0; status == CM_OK && i < found.count; i++)
        status = kind == RECORD_TOKEN ? blast_unit(edit, damage, ball, found.items[i])
                                      : blast_door(edit, damage, ball, found.items[i]);
    free((void *)found.items);
    return status;
}

static cm_status blast(edit *edit, const damage *damage)
{
    ball ball;
    TRY(ball_at(edit, &damage->at, damage->radius, &ball));
    TRY(blast_records(edit, damage, &ball, RECORD_TOKEN)); /* while their floors are there */
    for (walk at = walk_region(&edit->map->store, ball.bounds); walk_next(&at);)
        TRY(blast_column(edit, damage, &ball, at.x, at.z));
    return blast_records(edit, damage, &ball, RECORD_APERTURE);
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
    damage lasting = *(const damage *)arguments, *damage = &lasting;
    const void *target;
    if (damage->element && edit->options.notice)
        notice_near_miss(edit, damage->element);
    /* A scheduled commit may be freed before its effects are reported. */
    if (damage->element && edit->options.report &&
        !(damage->element = arena_text(&edit->scratch, damage->element)))
        return fail_memory(edit->error);
    if (damage->at.kind != SPOT_NONE)
        return blast(edit, damage);
    if (damage->aperture) {
        TRY(find_named(edit, RECORD_APERTURE, damage->aperture, &target));
        return damage_door(edit, damage, target);
    }
    if (!damage->unit)
        return change_selected(edit, &(selection){damage->region, damage->surface, damage->where},
                               damage_layer, damage);
    const token *unit;
    TRY(edit_find_token(edit, damage->unit, &unit));
    cm_token_kind kind = unit->token.kind;
    if (kind != CM_TOKEN_UNIT)
        return refuse(edit, "'%s' is %s, not a unit", damage->unit,
                      kind == CM_TOKEN_CORPSE ? "a corpse" : "an object");
    return hurt_unit(edit, unit, damage->amount, cause_of(damage));
}

static const char *check_damage(const void *arguments)
{
    const damage *damage = arguments;
    bool by_region = !region_is_empty(damage->region), by_radius = damage->at.kind != SPOT_NONE;
    if (by_region + by_radius + !!damage->unit + !!damage->aperture != 1)
        return "apply_damage needs one of 'region', 'unit', 'aperture' and 'at'";
    if (by_radius == (bool)isnan(damage->radius))
        return "'at' and 'radius' go together";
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
          .help = "metres: every layer, door and unit within it"),
};
const commit_kind apply_damage_kind = {
    .name = "apply_damage",
    .form = &(const form){FORM("apply_damage", damage, damage_fields), .check = check_damage,
                          .defaults = &(const damage){.surface = -1, .radius = NAN}},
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
    bool dug = false;
    edit_take_column(edit, x, z, &column);
    for (size_t i = column.count; i--;) {
        cm_layer whole = column.layers[i], lower, band, upper;
        layer_cut(&whole, crater->bottom, &lower, &band);
        layer_cut(&band, crater->top, &band, &upper);
        if (!material_of(edit->map, &whole)->hp || !layer_has_volume(&band))
            continue;
        dug = true;
        column_remove(&column, i);
        if (layer_has_volume(&upper))
            column_insert(&column, i, &upper);
        if (layer_has_volume(&lower))
            column_insert(&column, i, &lower);
        else if (!layer_has_volume(&upper))
            TRY(report_destroyed(edit, x, z, &whole, "crater"));
    }
    return dug ? edit_put_column(edit, x, z, &column) : CM_OK;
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
        if (east * east + south * south <= ball.radius * ball.radius)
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
