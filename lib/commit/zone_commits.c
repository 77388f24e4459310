#include "commit/zone_commits.h"
#include "base/number.h"
#include "base/words.h"
#include "commit/layer_commits.h"
#include "commit/lookup.h"
#include "map/clock.h"
#include "map/zone.h"

#include <math.h>

#define WALL_HEIGHT 3.0

typedef struct zone_type {
    const char *name;
    double cost, opacity;
    cm_cover cover;
    const char *material;
} zone_type;

static const zone_type known_types[] = {
    {"OPEN", .cost = 1},
    {"ROUGH", .cost = 1.5},
    {"WALL", .cost = 1, .material = "brick"},
    {"SMOKE", .cost = 1, .opacity = 0.25},
    {"WRECKAGE", .cost = 2, .cover = CM_COVER_PARTIAL},
    {DARKNESS, .cost = 1},
};

static zone_type type_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (!name || same_word(name, known_types[i].name))
            return known_types[i];
    return (zone_type){name, .cost = 1};
}

/* Any name is a type, so a typo would silently make smoke that hides nothing. */
static void warn_about_typo(const edit *edit, const char *type)
{
    guess guess = {.typed = type};
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        guess_offer(&guess, known_types[i].name);
    if (guess.best && guess.distance == 1 && strlen(guess.best) > 4)
        notify(edit->options.notice, edit->options.notice_context,
               "the type '%s' has no effects of its own%s", type, guess_hint(&guess));
}

/* ---- Solid zones ---- */

static cm_status remove_breaches(edit *edit, const cm_zone *zone)
{
    if (!edit_list_nearby(edit, RECORD_APERTURE, zone_extent(zone)))
        return fail_memory(edit->error);
    for (size_t i = 0; i < edit->nearby.count; i++) {
        const cm_aperture *hole = edit->nearby.items[i];
        if (same_text(hole->wall, zone->name))
            TRY(edit_remove_record(edit, hole));
    }
    return CM_OK;
}

/* Layers do not record their zone: a wall's are those of its material within its heights. */
static cm_status remove_wall(edit *edit, const cm_zone *zone)
{
    int32_t type = cm_map_find_material(edit->map, zone->material)->type;
    for (store_cursor at = cursor_over(&edit->map->store,
                                       region_overlap(zone_extent(zone), map_region(edit->map)));
         cursor_next(&at);) {
        column column;
        if (!cm_zone_covers(zone, at.x, at.z))
            continue;
        edit_take_column(edit, at.x, at.z, &column);
        for (size_t i = column.count; i--;) {
            const cm_layer *layer = &column.layers[i];
            if (layer->type == type && face_lowest(layer->bottom) >= (float)zone->bottom &&
                face_highest(layer->top) <= (float)zone->top)
                column_remove(&column, i);
        }
        TRY(edit_put_column(edit, at.x, at.z, &column));
    }
    return remove_breaches(edit, zone);
}

/* The topmost face or, under fluids, their bed. */
static void ground_at(const cm_map *map, int32_t x, int32_t z, float face[4])
{
    stack stack = map_column(map, x, z);
    size_t dry = stack.count;
    while (dry && !is_solid(map, &stack.layers[dry - 1]) && !map->version_1_rules)
        dry--;
    for (int corner = 0; corner < 4; corner++)
        face[corner] = dry           ? stack.layers[dry - 1].top[corner]
                       : stack.count ? stack.layers[0].bottom[corner]
                                     : 0;
}

/* Fluids make way for a wall, even one that may not replace solids. */
static bool meets_only_fluids(const cm_map *map, int32_t x, int32_t z, const cm_layer *wall)
{
    stack stack = map_column(map, x, z);
    bool wet = false;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        if (!layers_meet(layer, wall))
            continue;
        if (is_solid(map, layer))
            return false;
        wet = true;
    }
    return wet && !map->version_1_rules;
}

/* Gives a solid zone the heights that were left out, from what it will stand on. */
static void fit_to_ground(const cm_map *map, const set_zone_arguments *set, cm_zone *zone)
{
    float ground[4], lowest = INFINITY, highest = 0;
    for (zone_runs run = zone_runs_start(zone, map_region(map));
         isnan(set->bottom) && zone_runs_next(&run);)
        for (int32_t x = run.x; x < run.end; x++) {
            ground_at(map, x, run.z, ground);
            lowest = MIN(lowest, face_lowest(ground));
            const cm_layer *top = cm_map_layer(map, (cm_surface){x, run.z, -1});
            highest = MAX(highest, top ? face_highest(top->top) : 0);
        }
    if (isnan(set->bottom))
        zone->bottom = lowest;
    if (isnan(set->top))
        zone->top = MAX(zone->bottom, highest) + WALL_HEIGHT;
}

static cm_status build_wall(edit *edit, const set_zone_arguments *set, const cm_material *material,
                            cm_zone *zone)
{
    if (material->state != CM_STATE_SOLID)
        return refuse(edit, "a solid zone cannot be built of %s, which is a fluid", material->name);
    if (set->hp != INT_UNSET && set->hp > material->hp)
        return refuse(edit, "'hp' is %d, but %s has at most %d%s", set->hp, material->name,
                      material->hp, material->hp ? "" : ": it is indestructible");
    cm_layer layer = {.type = (uint8_t)material->type,
                      .integrity = (uint8_t)(set->hp == INT_UNSET ? material->hp : set->hp)};
    zone->material = material->name;
    uint64_t area = 0;
    for (zone_runs run = zone_runs_start(zone, map_region(edit->map)); zone_runs_next(&run);)
        area += (uint64_t)(run.end - run.x);
    TRY(check_room_to_insert(edit, area, set->replace));
    fit_to_ground(edit->map, set, zone);
    face_fill(layer.bottom, (float)zone->bottom);
    face_fill(layer.top, (float)zone->top);
    for (zone_runs run = zone_runs_start(zone, map_region(edit->map)); zone_runs_next(&run);)
        for (int32_t x = run.x; x < run.end; x++) {
            if (isnan(set->bottom))
                ground_at(edit->map, x, run.z, layer.bottom);
            TRY(edit_check_layer(edit, x, run.z, &layer));
            TRY(insert_layer(edit, x, run.z, &layer,
                             set->replace || meets_only_fluids(edit->map, x, run.z, &layer)));
        }
    return CM_OK;
}

/* ---- set_zone ---- */

static cm_zone zone_described(const set_zone_arguments *set, const zone_type *type)
{
    const cm_zone *usual = zone_form.defaults;
    return (cm_zone){.name = set->name,
                     .type = type->name,
                     .polygon = {set->polygon.items, set->polygon.count},
                     .bottom = isnan(set->bottom) ? usual->bottom : set->bottom,
                     .top = isnan(set->top) ? usual->top : set->top,
                     .cost = isnan(set->cost) ? type->cost : set->cost,
                     .cover = set->cover == INT_UNSET ? type->cover : (cm_cover)set->cover,
                     .opacity = isnan(set->opacity) ? type->opacity : set->opacity,
                     .hazard = set->hazard,
                     .until = set->until,
                     .no_stop = set->no_stop,
                     .teams = set->teams};
}

static cm_status check_placing(edit *edit, const cm_zone *zone)
{
    if (zone->polygon.count) /* a circle may miss every centre */
        TRY(as_refusal(edit, form_check(&zone_form, zone, edit->error)));
    zone_runs first = zone_runs_start(zone, map_region(edit->map));
    if (!zone_runs_next(&first))
        return refuse(edit, "the zone '%s' holds the centre of no column on the map", zone->name);
    if (zone->until && zone->until <= cm_map_tick(edit->map))
        return refuse(edit, "'until' must be later than the map's tick, %lld",
                      (long long)cm_map_tick(edit->map));
    return CM_OK;
}

static cm_status outline_circle(edit *edit, const set_zone_arguments *set, zone_outline *outline)
{
    cm_vertex centre = region_middle(set->region);
    if (set->at.kind != GIVEN_NEITHER) {
        cm_point at;
        TRY(locate_point(edit, &set->at, &at));
        centre = (cm_vertex){at.x, at.z};
    }
    if (!outline_disc(edit->map, centre, set->radius, outline))
        return fail_memory(edit->error);
    if (outline->count <= MAX_ZONE_VERTICES)
        return CM_OK;
    return refuse(edit, "a radius of %s m needs an outline of %zu vertices, and the limit is %d",
                  REAL(set->radius), outline->count, MAX_ZONE_VERTICES);
}

/* Makes the polygon of a zone that is given by a region or a radius. */
static cm_status outline_zone(edit *edit, const set_zone_arguments *set, zone_outline *outline)
{
    double west = set->region.x, east = west + set->region.width;
    double north = set->region.z, south = north + set->region.height;
    const cm_vertex corners[] = {{west, north}, {east, north}, {east, south}, {west, south}};
    if (set->at.kind == GIVEN_NEITHER)
        TRY(map_check_region(edit->map, set->region, CM_REFUSED, edit->error));
    if (!isnan(set->radius))
        return outline_circle(edit, set, outline);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        if (!vec_push(outline, corners[i]))
            return fail_memory(edit->error);
    return CM_OK;
}

static cm_status put_zone(edit *edit, const set_zone_arguments *set)
{
    zone_type type = type_named(set->type);
    cm_zone zone = zone_described(set, &type);
    warn_about_typo(edit, type.name);
    for (size_t i = 0; i < set->teams.count; i++)
        warn_about_team(edit, set->teams.items[i]);
    TRY(check_placing(edit, &zone));
    const cm_zone *old = cm_map_find_zone(edit->map, set->name);
    if (old && old->material)
        TRY(remove_wall(edit, old));
    if (set->material.text || type.material) {
        const cm_material *material;
        TRY(read_material(&edit->reader, edit->map,
                          set->material.text ? &set->material : &(word){.text = type.material},
                          &material));
        TRY(build_wall(edit, set, material, &zone));
    }
    return edit_put_record(edit, RECORD_ZONE, &zone);
}

static cm_status apply_set_zone(edit *edit, const void *arguments)
{
    set_zone_arguments set = *(const set_zone_arguments *)arguments;
    zone_outline outline = {0};
    cm_status status = CM_OK;
    if (!set.polygon.count) {
        status = outline_zone(edit, &set, &outline);
        set.polygon.items = outline.items;
        set.polygon.count = outline.count;
    }
    if (status == CM_OK)
        status = put_zone(edit, &set);
    cm_free(outline.items);
    return status;
}

static const char *check_set_zone(const void *arguments)
{
    const set_zone_arguments *set = arguments;
    zone_type type = type_named(set->type);
    cm_zone zone = zone_described(set, &type);
    bool has_centre = set->at.kind != GIVEN_NEITHER;
    zone.material = set->material.text ? set->material.text : type.material;
    if ((set->polygon.count > 0) + !region_is_empty(set->region) + has_centre != 1)
        return "set_zone needs either 'polygon' or 'region', or else 'at' and 'radius'";
    if (has_centre && isnan(set->radius))
        return "'at' needs a 'radius'";
    if (set->polygon.count && !isnan(set->radius))
        return "'radius' goes with 'at' or 'region', and not with 'polygon'";
    if (set->polygon.count && set->polygon.count < 3)
        return "a polygon needs at least 3 vertices";
    if (set->top <= set->bottom)
        return "a zone's top must be above its bottom";
    if ((set->hp != INT_UNSET || set->replace) && !zone.material)
        return "'hp' and 'replace' are for a solid zone: give a 'material', or the type WALL";
    return check_zone_teams(&zone);
}

static const field set_zone_fields[] = {
    FIELD(set_zone_arguments, name, FIELD_LABEL, REQUIRED,
          .help = "it replaces a zone of this name"),
    FIELD(set_zone_arguments, type, FIELD_NAME,
          .help = "OPEN, ROUGH, WALL, SMOKE, WRECKAGE or your own"),
    FIELD(set_zone_arguments, polygon, FIELD_LIST,
          .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form),
          .help = "[[x, z], ...], in columns"),
    FIELD(set_zone_arguments, region, FIELD_STRUCT, .form = &region_form,
          .help = "or [x, z, width, height]"),
    FIELD(set_zone_arguments, at, FIELD_CUSTOM, .custom = &point_or_place_field,
          .help = "or a point [x, y, z] or a place, with"),
    FIELD(set_zone_arguments, radius, FIELD_REAL, IN_METRES, .max = 1e10,
          .help = "metres round that, or round the region's middle"),
    FIELD(set_zone_arguments, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "a height (0; the ground, if solid)"),
    FIELD(set_zone_arguments, top, FIELD_REAL, IN_METRES, .max = 2 * CM_MAX_VERTICAL_BOUNDS,
          .help = "a height (the sky; 3 m up, if solid)"),
    FIELD(set_zone_arguments, cost, FIELD_REAL, .min = 0.001, .max = 1000,
          .help = "multiplies the distance walked"),
    FIELD(set_zone_arguments, cover, FIELD_ENUM, .names = cover_names,
          .help = "NONE, LIGHT, PARTIAL, HEAVY or TOTAL"),
    FIELD(set_zone_arguments, opacity, FIELD_REAL, .max = 1000, .help = "sight lost in a metre"),
    FIELD(set_zone_arguments, hazard, FIELD_BOOL, .help = "marks it as dangerous"),
    FIELD(set_zone_arguments, no_stop, FIELD_BOOL, .help = "units may only pass through it"),
    FIELD(set_zone_arguments, teams, FIELD_LIST, SORTED, .item = ITEM(char *, FIELD_NAME),
          .help = "the only ones that it bears on"),
    FIELD(set_zone_arguments, until, FIELD_LONG, .max = MAX_TICK,
          .help = "the tick at which it ends"),
    FIELD(set_zone_arguments, material, FIELD_WORD,
          .help = "build it as layers of this (brick, for a WALL)"),
    FIELD(set_zone_arguments, hp, FIELD_INT, .min = 1, .max = UINT8_MAX,
          .help = "the integrity of each (full)"),
    FIELD(set_zone_arguments, replace, FIELD_BOOL, .help = "carve room for them"),
};
const commit_kind set_zone_kind = {
    .name = "set_zone",
    .form = &(const form){FORM("set_zone", set_zone_arguments, set_zone_fields),
                          .check = check_set_zone,
                          .defaults = &(const set_zone_arguments){.radius = NAN,
                                                                  .bottom = NAN,
                                                                  .top = NAN,
                                                                  .cost = NAN,
                                                                  .opacity = NAN,
                                                                  .cover = INT_UNSET,
                                                                  .hp = INT_UNSET}},
    .apply = apply_set_zone,
    .summary = "mark a named area, or build a named wall",
    .example = "{kind: set_zone, name: fog, type: SMOKE, region: [2,2,4,3], until: 5}",
};

/* ---- remove_zone ---- */

cm_status remove_zone(edit *edit, const cm_zone *zone)
{
    if (zone->material)
        TRY(remove_wall(edit, zone));
    return edit_remove_record(edit, zone);
}

typedef struct remove_zone_arguments {
    const char *name;
    bool keep_layers;
} remove_zone_arguments;

static cm_status apply_remove_zone(edit *edit, const void *arguments)
{
    const remove_zone_arguments *which = arguments;
    const void *zone;
    TRY(find_named(edit, RECORD_ZONE, which->name, &zone));
    return which->keep_layers ? edit_remove_record(edit, zone) : remove_zone(edit, zone);
}

static const field remove_zone_fields[] = {
    FIELD(remove_zone_arguments, name, FIELD_LABEL, REQUIRED, .help = "the zone"),
    FIELD(remove_zone_arguments, keep_layers, FIELD_BOOL, .help = "leave a solid one standing"),
};
const commit_kind remove_zone_kind = {
    .name = "remove_zone",
    .form = &(const form){FORM("remove_zone", remove_zone_arguments, remove_zone_fields)},
    .apply = apply_remove_zone,
    .summary = "remove a zone, and the layers of a solid one",
    .example = "{kind: remove_zone, name: fog}",
};
