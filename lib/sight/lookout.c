#include "sight/lookout.h"

/* Metres. From an eye below this, the rounding of a relief's top is under half a step of slope. */
#define FINE_HEIGHTS 1024

typedef struct lookout {
    cm_tracer *tracer;
    const figure *viewer;
    const outlook *outlook;
    double radius;
} lookout;

/* Keeps the glimpse at `next` if its ray gets through. This and those below give where the next
 * glimpse goes, or NULL when memory runs out. */
static cm_glimpse *trace_to(const lookout *lookout, double feet, cm_glimpse *next)
{
    cm_point eye = {next->at.x + 0.5, feet + lookout->outlook->stature, next->at.z + 0.5};
    ray ray = {lookout->viewer->eye, eye, lookout->viewer->subject.unit, NULL};
    trace trace;
    if (!tracer_trace(lookout->tracer, &ray, 0, &trace))
        return NULL;
    next->visibility = trace.visibility;
    return next + (trace.visibility > 0);
}

/* `horizon` is NULL if none is known. */
static cm_glimpse *glimpse_floor(const lookout *lookout, cm_surface at, double y,
                                 const horizon *horizon, cm_glimpse *next)
{
    const outlook *outlook = lookout->outlook;
    cm_point feet = {at.x + 0.5, y, at.z + 0.5}, eye = outlook->eye;
    bool clear = false;
    if (horizon) {
        double forward = MAX(fabs(feet.x - eye.x), fabs(feet.z - eye.z));
        double slope = (y + outlook->stature - eye.y) * SLOPE_STEPS / forward;
        unsigned prospect = prospect_of(horizon, (double_pair){slope, slope});
        if (prospect & UNDER_WALL)
            return next;
        clear = is_clear(prospect);
    }
    *next = (cm_glimpse){at, 1, points_apart(lookout->tracer->map, lookout->viewer->feet, feet)};
    return next->distance > lookout->radius ? next : clear ? next + 1 : trace_to(lookout, y, next);
}

/* `only_top` says that any other floors are known to be hidden. */
static cm_glimpse *glimpse_column(const lookout *lookout, cm_surface at, const relief *relief,
                                  bool only_top, const horizon *horizon, cm_glimpse *next)
{
    const cm_map *map = lookout->tracer->map;
    if (only_top && !relief->rounded)
        return relief->top < 0 ? next : glimpse_floor(lookout, at, relief->top, horizon, next);
    stack stack = map_column(map, at.x, at.z);
    for (at.layer = 0; next && at.layer < (int32_t)stack.count; at.layer++)
        if (at.layer < ROOMY_BITS && at.layer < relief->layer
                ? relief->roomy >> at.layer & 1
                : room_on(map, cm_map_walker(map), stack, (size_t)at.layer) == CM_REASON_VALID)
            next = glimpse_floor(
                lookout, at, face_centre(feet_on(map, cm_map_walker(map), &stack.layers[at.layer])),
                horizon, next);
    return next;
}

static cm_glimpse *glimpse_row(const lookout *lookout, cm_region row, cm_glimpse *next)
{
    const outlook *outlook = lookout->outlook;
    const relief_map *land = &lookout->tracer->scratch.land;
    const relief *relief = land->reliefs.items + region_cell(land->window, row.x, row.z);
    size_t first = region_cell(outlook->region, row.x, row.z);
    const uint8_t *prospects = outlook->prospects.items + first;
    cm_point from = lookout->viewer->feet;
    double cell = lookout->tracer->map->rules->cell, radius = lookout->radius;
    unsigned trusted = outlook->eye.y < FINE_HEIGHTS ? ~0U : HAS_HORIZON;
    for (int32_t i = 0; i < row.width; i++, relief++) {
        unsigned prospect = prospects[i] & trusted;
        if (prospect & UNDER_WALL)
            continue;
        bool only_top = relief->lower < 0 || prospect & OTHERS_UNDER_WALL;
        cm_surface at = {row.x + i, row.z, relief->layer};
        if (is_clear(prospect) && !relief->rounded && only_top) {
            double distance =
                length_of(at.x + 0.5 - from.x, relief->top - from.y, at.z + 0.5 - from.z, cell);
            if (distance <= radius)
                *next++ = (cm_glimpse){at, 1, distance};
            continue;
        }
        const horizon *horizon =
            prospect & HAS_HORIZON ? outlook->horizons.items + first + i : NULL;
        if (!(next = glimpse_column(lookout, at, relief, only_top, horizon, next)))
            break;
    }
    return next;
}

/* The columns of row `z` whose middles are within reach. */
static cm_region row_in_reach(const outlook *outlook, int32_t z)
{
    cm_region region = outlook->region;
    double south = z + 0.5 - outlook->eye.z,
           square = outlook->reach * outlook->reach - south * south;
    if (square < 0)
        return (cm_region){0};
    double west = outlook->eye.x - sqrt(square) + 0.5, east = outlook->eye.x + sqrt(square) + 0.5;
    int32_t x = (int32_t)MAX(west, region.x);
    return (cm_region){x, z, (int32_t)MIN(east, region.x + region.width) - x, 1};
}

static bool glimpse_all(const lookout *lookout)
{
    scratch *scratch = &lookout->tracer->scratch;
    cm_region region = lookout->outlook->region;
    for (int32_t z = region.z; z < region.z + region.height; z++) {
        cm_region row = row_in_reach(lookout->outlook, z);
        if (region_is_empty(row))
            continue;
        if (!vec_reserve(&scratch->glimpses, (size_t)row.width * scratch->land.most_layers + 1))
            return false;
        cm_glimpse *end =
            glimpse_row(lookout, row, scratch->glimpses.items + scratch->glimpses.count);
        if (!end)
            return false;
        scratch->glimpses.count = (size_t)(end - scratch->glimpses.items);
    }
    return true;
}

/* The sweep goes every way through memory, so all that it will read is sent for in order. */
static inline __attribute__((always_inline)) void fetch_ahead(const scratch *scratch)
{
    const relief_map *land = &scratch->land;
    cm_region region = scratch->outlook.region;
    for (int32_t z = region.z; z < region.z + region.height; z++) {
        cm_region row = row_in_reach(&scratch->outlook, z);
        for (int32_t x = row.x; x < row.x + row.width; x += 4) {
            __builtin_prefetch(&land->reliefs.items[region_cell(land->window, x, z)]);
        }
    }
}

static bool find_outlook(scratch *scratch, const cm_map *map)
{
    cm_region region = scratch->outlook.region;
    const hindrance *hindrances = scratch->hindrances.items;
    for (size_t i = 0; i < scratch->hindrances.count; i++)
        relief_add_box(&scratch->land, region_overlap(hindrances[i].box.region, region),
                       hindrances[i].box);
    fetch_ahead(scratch);
    bool found = outlook_find(&scratch->outlook, &scratch->land);
    for (size_t i = 0; i < scratch->hindrances.count; i++)
        relief_restore(&scratch->land, map, region_overlap(hindrances[i].box.region, region));
    return found;
}

bool lookout_suits(const cm_map *map, const figure *viewer, cm_region region)
{
    cm_point eye = viewer->eye;
    cm_walker sought = default_walker(map);
    uint64_t cells = (uint64_t)region.width * (uint64_t)region.height;
    return sought.size == 1 && eye.y > 0x1p-20 &&
           MAX(eye.y, map->header.vertical_bounds + sought.eye) * relief_scale(map) < TOP_LEVEL &&
           eye.x > region.x && eye.x < region.x + region.width && eye.z > region.z &&
           eye.z < region.z + region.height && MAX(region.width, region.height) <= HORIZON_SIDE &&
           cells <= 4 * map->store.layer_count + 4096;
}

bool lookout_field(cm_tracer *tracer, const figure *viewer, cm_region region, double radius)
{
    const cm_map *map = tracer->map;
    scratch *scratch = &tracer->scratch;
    outlook *outlook = &scratch->outlook;
    outlook->eye = viewer->eye;
    outlook->region = region;
    outlook->reach = radius / map->rules->cell + 0x1p-8;
    outlook->stature = cm_map_walker(map)->eye;
    return relief_cover(&scratch->land, map, region) &&
           hindrances_find(tracer, region, viewer->subject.unit, NULL, &scratch->hindrances) &&
           find_outlook(scratch, map) && glimpse_all(&(lookout){tracer, viewer, outlook, radius});
}
