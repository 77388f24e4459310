#include "route/flat_search.h"
#include "route/subgoal_trace.h"

enum {
    LINES_AT_ONCE = 32 /* of a route, for each look in the index of units */
};

/* ---- What a route touches ---- */

static cm_region region_between(grid_point a, grid_point b)
{
    return (cm_region){MIN(a.x, b.x), MIN(a.z, b.z), abs(a.x - b.x) + 1, abs(a.z - b.z) + 1};
}

/* A diagonal line takes in the cells at both its sides. */
static bool line_meets(grid_point a, grid_point b, cm_region region)
{
    if (!regions_meet(region_between(a, b), region))
        return false;
    if (a.x == b.x || a.z == b.z)
        return true;
    /* Of the region's cells, how far east of the line the most westerly one is. */
    int32_t least = (a.x < b.x) == (a.z < b.z)
                        ? region.x - a.x - (region.z + region.height - 1 - a.z)
                        : region.x - a.x + (region.z - a.z);
    return least <= 1 && least + region.width + region.height - 2 >= -1;
}

static bool lines_meet(const grid_point *bends, size_t lines, cm_region region)
{
    for (size_t i = 0; i < lines; i++)
        if (line_meets(bends[i], bends[i + 1], region))
            return true;
    return false;
}

static bool is_rough(const flat_level *level, int32_t x, int32_t z)
{
    return *floor_at(level, x, z) == FLOOR_ROUGH;
}

static bool touches_rough_column(const flat_level *level, const grid_point_list *bends)
{
    grid_point at = bends->items[0];
    for (const grid_point *bend = bends->items; level->rough_count && bend < vec_end(bends); bend++)
        for (grid_point next; !same_point(at, *bend); at = next) {
            next = step_toward(at, *bend);
            if (is_rough(level, next.x, next.z) || is_rough(level, next.x, at.z) ||
                is_rough(level, at.x, next.z))
                return true;
        }
    return false;
}

/* ---- Units ---- */

/* Rough columns stay open, since the walker might pass above or below a unit there. */
static bool close_barred_cells(const flat_search *search, cm_region region)
{
    mover *mover = search->mover;
    stance stance;
    fault fault;
    if (!mover_gather(mover, region_grown(region, mover->walker.size - 1)))
        return false;
    for (grid_point at = {.z = region.z}; at.z < region.z + region.height; at.z++)
        for (at.x = region.x; at.x < region.x + region.width; at.x++) {
            const subgoal_grid *grid = search->subgoals->grid;
            cm_surface floor = floor_surface(search->level, at);
            if (floor.layer < FLOOR_ROUGH && grid->cells[cell_at(grid, at)] &&
                !stance_take(mover, floor, &stance, &fault) &&
                !subgoal_search_close(search->subgoals, at))
                return false;
        }
    return true;
}

/* The cells from which the mover's footprint would meet a token. */
static cm_region cells_meeting(const mover *mover, const token *token)
{
    cm_region its = token_extent(token);
    int32_t more = mover->walker.size - 1;
    return region_overlap(
        (cm_region){its.x - more, its.z - more, its.width + more, its.height + more},
        map_region(mover->map));
}

/* `margin` is in columns. */
static bool close_units_near_route(const flat_search *search, int32_t margin)
{
    const mover *mover = search->mover;
    const grid_point_list *route = &search->subgoals->bends;
    for (size_t first = 0; first + 1 < route->count; first += LINES_AT_ONCE) {
        const grid_point *bends = &route->items[first];
        size_t lines = MIN(route->count - 1 - first, LINES_AT_ONCE);
        grid_point least = bends[0], most = bends[0];
        for (size_t i = 1; i <= lines; i++) {
            least = (grid_point){MIN(least.x, bends[i].x), MIN(least.z, bends[i].z)};
            most = (grid_point){MAX(most.x, bends[i].x), MAX(most.z, bends[i].z)};
        }
        cm_region near = region_grown(region_between(least, most), margin + mover->walker.size - 1);
        nearby tokens = nearby_start(mover->map, RECORD_TOKEN, near);
        for (const token *token; (token = nearby_next(&tokens));) {
            cm_region cells = cells_meeting(mover, token);
            if (lines_meet(bends, lines, region_grown(cells, margin)) &&
                !close_barred_cells(search, cells))
                return false;
        }
    }
    return true;
}

/* Each time it closes the units in a wider band along the last route, so that even a crowd takes
 * few searches. */
grid_status flat_search_run(const flat_search *search, grid_point from, grid_point to,
                            int32_t limit, bool in_full)
{
    subgoal_search *subgoals = search->subgoals;
    bool needs_route =
        in_full || search->level->rough_count || search->mover->map->tables.of[RECORD_TOKEN];
    for (int32_t margin = 0;; margin = MIN(4 * margin + 2, MOST_LEVEL_SIDE)) {
        size_t closed = subgoals->closed.flipped.count;
        grid_status status = subgoal_search_run(subgoals, from, to, limit, in_full);
        if (status != GRID_DONE || subgoals->length == FAR || !needs_route)
            return status;
        if (!(in_full ? trace_chosen_route(subgoals) : trace_any_route(subgoals)) ||
            !close_units_near_route(search, 0))
            return GRID_NO_MEMORY;
        if (subgoals->closed.flipped.count == closed)
            return touches_rough_column(search->level, &subgoals->bends) ? GRID_UNSUITED
                                                                         : GRID_DONE;
        if (margin && !close_units_near_route(search, margin))
            return GRID_NO_MEMORY;
    }
}
