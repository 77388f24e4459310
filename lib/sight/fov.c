/* Fields of view: the surfaces on which the map's walker could be seen, eye to eye. The general way
 * is a ray to each. The fast way sweeps horizons, and traces only what those leave unsure. */
#include "sight/fov.h"
#include "sight/haze.h"

/* Metres times steps of slope. From an eye below this, the rounding of a summary's top is under
 * half a step. */
#define FINE_HEIGHTS 0x1p21

typedef struct fov_query {
    cm_tracer *tracer;
    const placed_subject *viewer;
    const fov_sweep *sweep;
    double radius;
    haze haze; /* of a sweep */
} fov_query;

/* ---- By rays ---- */

/* Keeps the glimpse at `next` if the ray to its eye gets through. Gives where the next glimpse
 * goes, or NULL when memory runs out. */
static inline cm_glimpse *trace_to(const fov_query *query, cm_point eye, cm_glimpse *next)
{
    ray_query ray = {query->viewer->eye, eye, .viewer = query->viewer->subject.unit};
    trace_result trace;
    if (!tracer_trace(query->tracer, &ray, 0, &trace))
        return NULL;
    next->visibility = trace.visibility;
    return next + (trace.visibility > 0);
}

static bool list_by_rays(const fov_query *query, cm_region region)
{
    const cm_map *map = query->tracer->map;
    placed_subject seen = {.walker = default_walker(map)};
    pose pose;
    for (store_cursor cursor = cursor_over(&map->store, region); cursor_next(&cursor);)
        for (int32_t layer = 0; layer < (int32_t)cursor.stack.count; layer++) {
            seen.subject.at = (cm_surface){cursor.x, cursor.z, layer};
            if (pose_resting(map, &seen.walker, seen.subject.at, &pose) != CM_REASON_VALID)
                continue;
            stand_subject(map, &seen);
            cm_glimpse glimpse = {seen.subject.at, 0,
                                  points_apart(map, query->viewer->feet, seen.feet)};
            if ((glimpse.distance <= query->radius && !trace_to(query, seen.eye, &glimpse)) ||
                (glimpse.visibility > 0 && !vec_push(&query->tracer->glimpses, glimpse)))
                return false;
        }
    return true;
}

/* ---- By a sweep. Those that take `next` give what trace_to does. ---- */

/* For a ray that meets nothing but the haze, if there is any. */
static inline cm_glimpse *through_haze(const fov_query *query, cm_point eye, cm_glimpse *next)
{
    if (!query->haze.count)
        return next + 1;
    next->visibility = haze_visibility(&query->haze, query->tracer->map, &query->sweep->eye, &eye);
    return next->visibility < 0 ? trace_to(query, eye, next) : next + (next->visibility > 0);
}

/* `horizon` is NULL if none is known. */
static cm_glimpse *glimpse_floor(const fov_query *query, cm_surface at, double y,
                                 const horizon *horizon, cm_glimpse *next)
{
    const fov_sweep *sweep = query->sweep;
    cm_point feet = {at.x + 0.5, y, at.z + 0.5};
    bool clear = false;
    if (horizon) {
        unsigned outcome = outcome_toward(sweep, horizon, at.x, at.z, y + sweep->eye_height);
        if (outcome & UNDER_WALL)
            return next;
        clear = is_clear(outcome);
    }
    *next = (cm_glimpse){at, 1, points_apart(query->tracer->map, query->viewer->feet, feet)};
    if (next->distance > query->radius)
        return next;
    cm_point head = {feet.x, y + sweep->eye_height, feet.z};
    return clear ? through_haze(query, head, next) : trace_to(query, head, next);
}

static inline bool is_floor(const cm_map *map, const column_summary *summary, stack stack,
                            cm_surface at)
{
    if (summary->layer == CROSSED_COLUMN) {
        cm_walker walker = default_walker(map);
        pose pose;
        return pose_resting(map, &walker, at, &pose) == CM_REASON_VALID;
    }
    return at.layer < ROOM_BITS && at.layer < summary->layer
               ? summary->has_room >> at.layer & 1
               : room_on(map, cm_map_walker(map), stack, (size_t)at.layer) == CM_REASON_VALID;
}

/* `only_top` says that any other floors are known to be hidden. */
static cm_glimpse *glimpse_column(const fov_query *query, cm_surface at,
                                  const column_summary *summary, bool only_top,
                                  const horizon *horizon, cm_glimpse *next)
{
    const cm_map *map = query->tracer->map;
    if (only_top && !summary->rounded)
        return summary->top < 0 ? next : glimpse_floor(query, at, summary->top, horizon, next);
    stack stack = map_column(map, at.x, at.z);
    for (at.layer = 0; next && at.layer < (int32_t)stack.count; at.layer++)
        if (is_floor(map, summary, stack, at))
            next = glimpse_floor(query, at,
                                 feet_height(map, cm_map_walker(map), &stack.layers[at.layer]),
                                 horizon, next);
    return next;
}

static cm_glimpse *glimpse_row(const fov_query *query, cm_region row, cm_glimpse *next)
{
    const fov_sweep *sweep = query->sweep;
    const height_bounds *heights = &query->tracer->heights;
    const column_summary *summary =
        heights->summaries.items + region_cell(heights->window, row.x, row.z);
    size_t first = region_cell(sweep->cells, row.x, row.z);
    const uint8_t *outcomes = sweep->outcomes.items + first;
    cm_point from = query->viewer->feet;
    double cell = query->tracer->map->rules->cell, radius = query->radius;
    unsigned trusted = sweep->eye.y * sweep->slope_steps < FINE_HEIGHTS ? ~0U : HAS_HORIZON;
    bool hazy = query->haze.count;
    for (int32_t i = 0; i < row.width; i++, summary++) {
        unsigned outcome = outcomes[i] & trusted;
        if (outcome & UNDER_WALL)
            continue;
        bool only_top = summary->lower < 0 || outcome & OTHERS_UNDER_WALL;
        cm_surface at = {row.x + i, row.z, summary->layer};
        if (is_clear(outcome) && !summary->rounded && only_top) {
            double distance =
                ray_length(at.x + 0.5 - from.x, summary->top - from.y, at.z + 0.5 - from.z, cell);
            if (distance > radius)
                continue;
            *next = (cm_glimpse){at, 1, distance};
            if (!hazy)
                next++;
            else if (!(next = through_haze(
                           query,
                           (cm_point){at.x + 0.5, summary->top + sweep->eye_height, at.z + 0.5},
                           next)))
                break;
            continue;
        }
        const horizon *horizon = outcome & HAS_HORIZON ? sweep->horizons.items + first + i : NULL;
        if (!(next = glimpse_column(query, at, summary, only_top, horizon, next)))
            break;
    }
    return next;
}

/* The columns of row `z` whose middles are within reach. */
static inline cm_region row_in_reach(const fov_sweep *sweep, int32_t z)
{
    cm_region region = sweep->region;
    double south = z + 0.5 - sweep->eye.z, square = sweep->reach * sweep->reach - south * south;
    if (square < 0)
        return (cm_region){0};
    double west = sweep->eye.x - sqrt(square) + 0.5, east = sweep->eye.x + sqrt(square) + 0.5;
    int32_t x = (int32_t)MAX(west, region.x);
    return (cm_region){x, z, (int32_t)MIN(east, region.x + region.width) - x, 1};
}

static bool glimpse_all(const fov_query *query)
{
    cm_tracer *tracer = query->tracer;
    cm_region region = query->sweep->region;
    for (int32_t z = region.z; z < region.z + region.height; z++) {
        cm_region row = row_in_reach(query->sweep, z);
        if (region_is_empty(row))
            continue;
        if (!vec_reserve(&tracer->glimpses, (size_t)row.width * tracer->heights.most_layers + 1))
            return false;
        cm_glimpse *end = glimpse_row(query, row, tracer->glimpses.items + tracer->glimpses.count);
        if (!end)
            return false;
        tracer->glimpses.count = (size_t)(end - tracer->glimpses.items);
    }
    return true;
}

/* The sweep goes every way through memory, so all that it will read is prefetched in order. */
ALWAYS_INLINE void prefetch_summaries(const cm_tracer *tracer)
{
    const height_bounds *heights = &tracer->heights;
    cm_region region = tracer->sweep.region;
    for (int32_t z = region.z; z < region.z + region.height; z++) {
        cm_region row = row_in_reach(&tracer->sweep, z);
        for (int32_t x = row.x; x < row.x + row.width; x += 4)
            PREFETCH(&heights->summaries.items[region_cell(heights->window, x, z)]);
    }
}

static bool list_obstacles(cm_tracer *tracer, cm_region region, const char *viewer)
{
    obstacles near = {tracer->map, region, RAY_OBSTACLES, tracer->cache.team, .except = {viewer}};
    for (tracer->obstacles.count = 0; next_obstacle(&near);)
        if (near.found.opacity > 0 && !vec_push(&tracer->obstacles, near.found))
            return false;
    return true;
}

static bool run_sweep(cm_tracer *tracer)
{
    cm_region region = tracer->sweep.region;
    const obstacle *boxes = tracer->obstacles.items;
    for (size_t i = 0; i < tracer->obstacles.count; i++)
        height_bounds_add_box(&tracer->heights, region_overlap(boxes[i].box.region, region),
                              boxes[i].box);
    prefetch_summaries(tracer);
    bool found = fov_sweep_run(&tracer->sweep, &tracer->heights);
    for (size_t i = 0; i < tracer->obstacles.count; i++)
        height_bounds_restore(&tracer->heights, tracer->map,
                              region_overlap(boxes[i].box.region, region));
    return found;
}

/* Whether a sweep can do the work, and is worth its memory. */
static bool can_sweep(const cm_map *map, const placed_subject *viewer, cm_region region)
{
    cm_point eye = viewer->eye;
    cm_walker sought = default_walker(map);
    uint64_t cells = region_area(region);
    return sought.size == 1 && eye.y > 0x1p-20 &&
           MAX(eye.y, map->header.vertical_bounds + sought.eye) * height_bounds_scale(map) <
               TOP_LEVEL &&
           eye.x > region.x && eye.x < region.x + region.width && eye.z > region.z &&
           eye.z < region.z + region.height && MAX(region.width, region.height) <= SWEEP_MAX_SIDE &&
           cells <= 4 * map->store.layer_count + 4096;
}

static bool aim_sweep(cm_tracer *tracer, cm_point eye, double radius, cm_region region)
{
    fov_sweep *sweep = &tracer->sweep;
    sweep->eye = eye;
    sweep->region = region;
    sweep->reach = radius / tracer->map->rules->cell + 0x1p-8;
    sweep->eye_height = cm_map_walker(tracer->map)->eye;
    return height_bounds_prepare(&tracer->heights, tracer->map, region);
}

static bool list_by_sweep(fov_query *query, cm_region region)
{
    cm_tracer *tracer = query->tracer;
    if (!aim_sweep(tracer, query->viewer->eye, query->radius, region) ||
        !list_obstacles(tracer, region, query->viewer->subject.unit))
        return false;
    haze_take(&query->haze, &tracer->obstacles, region);
    return run_sweep(tracer) && glimpse_all(query);
}

/* ---- The field ---- */

/* The columns of the map from which a body can be within `radius` of a point, and a few more. */
static cm_region columns_within(const cm_map *map, cm_point centre, double radius)
{
    double reach = radius / map->rules->cell + (default_walker(map).size + 2) / 2.0;
    double west = fmax(centre.x - reach, 0), east = fmin(centre.x + reach, map->header.width);
    double north = fmax(centre.z - reach, 0), south = fmin(centre.z + reach, map->header.height);
    if (west >= east || north >= south)
        return (cm_region){0};
    return (cm_region){(int32_t)west, (int32_t)north, (int32_t)east - (int32_t)west,
                       (int32_t)south - (int32_t)north};
}

cm_status cm_tracer_field(cm_tracer *tracer, const cm_subject *viewer, double radius,
                          const cm_glimpse **glimpses, size_t *count, cm_error *error)
{
    placed_subject placed;
    *glimpses = NULL;
    *count = 0;
    if (!(radius >= 0))
        return fail(error, CM_INVALID, "a radius must be 0 or more");
    TRY(place_subject(tracer, viewer, "the viewer", &placed, error));
    occluder_cache_update(&tracer->cache);
    tracer->glimpses.count = 0;
    cm_region region = columns_within(tracer->map, placed.feet, radius);
    bool sweeps = FAST_PATH(FAST_FOV_SWEEP) && can_sweep(tracer->map, &placed, region);
    fov_query query = {tracer, &placed, &tracer->sweep, .radius = radius};
    if (!(sweeps ? list_by_sweep(&query, region) : list_by_rays(&query, region)))
        return fail_memory(error);
    *glimpses = tracer->glimpses.items;
    *count = tracer->glimpses.count;
    return CM_OK;
}

bool sweep_horizons(cm_tracer *tracer, const placed_subject *viewer, double radius,
                    const fov_sweep **sweep)
{
    radius += tracer->map->rules->cell;
    cm_region region = columns_within(tracer->map, viewer->feet, radius);
    bool sweeps = FAST_PATH(FAST_FOV_SWEEP) && can_sweep(tracer->map, viewer, region);
    *sweep = sweeps ? &tracer->sweep : NULL;
    tracer->obstacles.count = 0;
    return !sweeps || (aim_sweep(tracer, viewer->eye, radius, region) && run_sweep(tracer));
}
