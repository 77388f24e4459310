#include "countryside.h"

#include "check.h"
#include "scene.h"

static cm_error error;

#define ONE_OF(d, choices) ((choices)[dice_bits(d) % COUNT_OF(choices)])

/* ---- Layers ---- */

/* Rolling ground, in tenths of a metre at a corner. */
static int32_t ground_at(uint32_t seed, int32_t relief, int32_t x, int32_t z)
{
    dice d = {(uint64_t)seed << 32 | column_key(x / 2, z / 2)};
    return 20 + dice_int(&d, 0, relief);
}

static void pile(column *column, int type, int32_t tenths[4], int32_t gap, int32_t thickness)
{
    cm_layer *layer = &column->layers[column->count++];
    *layer = (cm_layer){0};
    layer_retype(layer, cm_map_material(NULL, type));
    for (int corner = 0; corner < 4; corner++) {
        layer->bottom[corner] = column->count > 1 ? (float)((tenths[corner] + gap) / 10.0) : 0;
        tenths[corner] += gap + thickness;
        layer->top[corner] = (float)(tenths[corner] / 10.0);
    }
}

static void fill_column(dice *d, column *column, int32_t tenths[4], double clutter, bool decked)
{
    static const int grounds[] = {CM_MATERIAL_STONE, CM_MATERIAL_ASPHALT, CM_MATERIAL_ASPHALT,
                                  CM_MATERIAL_SAND,  CM_MATERIAL_SNOW,    CM_MATERIAL_GRASS};
    static const int fluids[] = {CM_MATERIAL_WATER, CM_MATERIAL_WATER, CM_MATERIAL_WATER,
                                 CM_MATERIAL_LAVA};
    int32_t ledge = dice_chance(d, clutter) ? dice_int(d, -15, 12) : 0;
    pile(column, dice_chance(d, 3 * clutter) ? ONE_OF(d, grounds) : CM_MATERIAL_STONE, tenths, 0,
         ledge);
    int32_t depth = dice_chance(d, clutter / 2) ? dice_int(d, 2, 13) : 0;
    if (depth)
        pile(column, ONE_OF(d, fluids), tenths, 0, depth);
    int32_t to_deck = 24 - ledge - depth;
    if (!depth && dice_chance(d, clutter))
        pile(column, CM_MATERIAL_BRICK, tenths, 0,
             dice_chance(d, 0.5) ? to_deck : dice_int(d, 8, 40));
    else if (decked && to_deck > 5)
        pile(column, CM_MATERIAL_SKYSTONE, tenths, to_deck - 2, 2);
    if (decked && dice_chance(d, clutter))
        pile(column, dice_chance(d, 0.2) ? CM_MATERIAL_WATER : CM_MATERIAL_SKYSTONE, tenths,
             dice_int(d, 6, 22), 2);
}

cm_map *countryside_bare(dice *d, int32_t width, int32_t height)
{
    static const int32_t reliefs[] = {0, 3, 8, 13};
    static const double clutters[] = {0.02, 0.08, 0.2};
    cm_map *map = scene_empty(width, height);
    uint32_t seed = dice_bits(d), decks = dice_bits(d);
    int32_t relief = ONE_OF(d, reliefs);
    double clutter = ONE_OF(d, clutters);
    column column;
    for (int32_t z = 0; z < height; z++)
        for (int32_t x = 0; x < width; x++) {
            int32_t tenths[4];
            for (int c = 0; c < 4; c++)
                tenths[c] = ground_at(seed, relief, x + (c == CM_NE || c == CM_SE), z + c / 2);
            column.count = 0;
            if (!dice_chance(d, clutter / 4))
                fill_column(d, &column, tenths, clutter, decks >> (x / 5 + z / 4 * 5) % 32 & 1);
            CHECK_OK(map_put_column(map, x, z, &column, &error));
        }
    return map;
}

/* ---- Records ---- */

/* Which the map may refuse, as it may any commit here. */
#define OFFER(map, ...) CHECK(scene_try_afloat(map, &error, __VA_ARGS__) <= CM_REFUSED)

static cm_surface anywhere(dice *d, const cm_map *map)
{
    cm_surface at;
    at.x = dice_int(d, 0, map->header.width - 1);
    at.z = dice_int(d, 0, map->header.height - 1);
    at.layer = dice_int(d, -1, 0);
    return at;
}

static void add_zone(dice *d, cm_map *map, int n)
{
    cm_surface a = anywhere(d, map);
    int32_t across = dice_int(d, 2, 9), form = dice_int(d, 0, 11);
    OFFER(map,
          "{kind: set_zone, name: z%d, polygon: [[%d,%d], [%d,%d], [%d,%d]], bottom: %d, top: %d, "
          "cost: %g, hazard: %s, no_stop: %s}",
          n, a.x, a.z, a.x + across, a.z + 1, a.x + 1, a.z + across, form % 3 ? 0 : 4,
          form % 3 == 1 ? 4 : 50, 0.3 + form % 4 * 0.7, form > 8 ? "true" : "false",
          form == 5 ? "true" : "false");
}

static void add_door(dice *d, cm_map *map, int n)
{
    cm_surface a = anywhere(d, map);
    int32_t form = dice_int(d, 0, 11);
    OFFER(map,
          "{kind: set_aperture, name: a%d, region: [%d,%d,1,%d], y: 2, width: %g, height: %g, "
          "closed: %s}",
          n, a.x, a.z, 1 + form % 2, form % 3 ? 1.2 : 0.5, form % 5 ? 2.2 : 1.5,
          form > 5 ? "true" : "false");
}

static void add_link(dice *d, cm_map *map, int n)
{
    cm_surface a = anywhere(d, map), b = dice_chance(d, 0.5) ? a : anywhere(d, map);
    int32_t form = dice_int(d, 0, 11);
    OFFER(map,
          "{kind: set_link, name: l%d, from: '%d,%d:0', to: '%d,%d:-1', cost: %g, tag: %s, "
          "one_way: %s}",
          n, a.x, a.z, b.x, b.z, form / 2.0, form % 2 ? "ladder" : "lift",
          form % 3 ? "false" : "true");
}

static void add_unit(dice *d, cm_map *map, int n)
{
    cm_surface a = anywhere(d, map);
    int32_t form = dice_int(d, 0, 11);
    OFFER(map, "{kind: place_unit, unit: u%d, at: '%d,%d:%d', size: %d, team: %s}", n, a.x, a.z,
          a.layer, form % 3 ? 1 : 2, form % 2 ? "red" : "blue");
    if (form > 8)
        OFFER(map, "{kind: set_detection, unit: u%d, detection: HIDDEN}", n);
    if (form == 3 || form == 4) /* which strands it */
        OFFER(map, "{kind: retype_layer, region: [%d,%d,1,1], type: lava}", a.x, a.z);
}

static void add_track(dice *d, cm_map *map, int n)
{
    cm_surface a = anywhere(d, map), cut = anywhere(d, map);
    cm_region laid = n % 2 ? (cm_region){a.x, 0, 3, CM_MAX_SIDE} : (cm_region){0, a.z, 40, 2};
    laid = region_overlap(laid, map_region(map));
    OFFER(map,
          "{kind: set_improvement, region: [%d,%d,%d,%d], id: track, hp: 9, severable: true, "
          "flags: [%s]}",
          laid.x, laid.z, laid.width, laid.height, n % 3 ? "rail" : "");
    OFFER(map, "{kind: pillage_improvement, at: '%d,%d'}", cut.x, cut.z);
}

cm_map *countryside(dice *d, int32_t width, int32_t height)
{
    static void (*const adders[])(dice *, cm_map *, int) = {add_zone, add_door, add_link, add_unit,
                                                            add_track};
    cm_map *map = countryside_bare(d, width, height);
    if (dice_chance(d, 0.2))
        OFFER(map, "{kind: set_rules, cell: %g}", dice_chance(d, 0.5) ? 0.7 : 2.0);
    for (size_t i = 0; i < COUNT_OF(adders); i++)
        for (int n = dice_chance(d, 0.2) ? 0 : dice_int(d, 1, 4 + width * height / 60); n--;)
            adders[i](d, map, n);
    return map;
}

/* ---- Walkers ---- */

cm_walker countryside_walker(dice *d)
{
    static const int32_t sizes[] = {1, 1, 1, 1, 2, 2, 3};
    static const char *const tags[] = {"ladder", "none"};
    static const cm_material_cost costs[] = {{"sand", 0}, {"stone", 0.4}, {"lava", 5}};
    cm_walker walker;
    cm_walker_init(&walker, sizeof walker);
    walker.size = ONE_OF(d, sizes);
    walker.neighbours = dice_chance(d, 0.25) ? 4 : 8;
    walker.metric = dice_chance(d, 0.25) ? CM_METRIC_TILES : CM_METRIC_METRES;
    walker.opens_doors = dice_chance(d, 0.3);
    walker.passes_team = dice_chance(d, 0.5);
    if (dice_chance(d, 0.3))
        walker.links = (cm_names){&ONE_OF(d, tags), 1};
    if (dice_chance(d, 0.5))
        return walker;
    walker.height = dice_int(d, 6, 23) / 10.0;
    walker.step_ceiling = dice_int(d, 0, walker.size > 1 ? (int)(walker.height * 9) : 30) / 10.0;
    walker.max_drop = dice_int(d, 0, 40) / 10.0;
    walker.free_step = dice_int(d, 0, 5) / 10.0;
    walker.climb_cost = dice_int(d, 0, 6) / 2.0;
    walker.max_slope = dice_int(d, 5, 15) / 10.0;
    walker.wade_depth = dice_int(d, 0, 15) / 10.0;
    walker.costs.items = &ONE_OF(d, costs);
    walker.costs.count = dice_chance(d, 0.5);
    return walker;
}

cm_route_options countryside_options(dice *d, const cm_map *map)
{
    static const char *const required[] = {"track", "rail"};
    const cm_token *unit = cm_map_token(map, dice_bits(d) % 4);
    cm_route_options options = {.struct_size = sizeof options};
    options.unit = unit && unit->kind == CM_TOKEN_UNIT ? unit->label : NULL;
    options.as_team = dice_chance(d, 0.2) ? "red" : NULL;
    if (options.unit && cm_token_detection(unit, options.as_team) == CM_DETECTION_HIDDEN)
        options.as_team = NULL;
    options.require = dice_chance(d, 0.1) ? ONE_OF(d, required) : NULL;
    options.topmost = dice_chance(d, 0.2);
    return options;
}
