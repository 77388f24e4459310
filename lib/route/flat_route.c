#include "route/flat_route.h"

static double level_step_cost(const level *level, bool diagonal)
{
    double half = level->halves[diagonal];
    return step_cost(0, level->multiplier, half, level->multiplier, half);
}

static grid_status add_up(const level *level, const subgoal_route *found, cm_route *route)
{
    double cost = 0, distance = 0, steps = (double)(found->steps[0] + found->steps[1]);
    for (int i = 0; i < 2; i++) {
        double half = level->halves[i], count = (double)found->steps[i];
        cost += count * level_step_cost(level, i);
        distance += count * step_distance(half, half);
    }
    /* Past these bounds a search's rounding could show, and its answer must stand. */
    if (MAX(cost, distance) >= EXACT_SUMS ||
        steps * steps * 0x1p-31 > level->multiplier * level->halves[0])
        return GRID_UNSUITED;
    *route = (cm_route){.reason = CM_REASON_VALID, .cost = cost, .distance = distance};
    return GRID_DONE;
}

static int32_t layer_on_level(const flat_ground *ground, int32_t x, int32_t z)
{
    stack column = map_column(ground->map, x, z);
    size_t index = 0;
    while (index + 1 < column.count &&
           !level_has_top(&ground->graph.level, column.layers[index].top))
        index++;
    ASSERT(level_has_top(&ground->graph.level, column.layers[index].top));
    return (int32_t)index;
}

static bool list_waypoints(cm_router *router, const flat_ground *ground, size_t count)
{
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count) ||
        !subgoal_search_trace(router->work->subgoals, router->waypoints.items, count))
        return false;
    router->waypoints.count = count;
    cm_waypoint *points = router->waypoints.items;
    for (size_t i = 0; i < count; i++) {
        cm_surface at = points[i].at, before = points[i ? i - 1 : 0].at;
        points[i] = (cm_waypoint){
            .at = {at.x, at.z, layer_on_level(ground, at.x, at.z)},
            .cost = level_step_cost(&ground->graph.level, at.x != before.x && at.z != before.z)};
    }
    return waypoints_complete(router);
}

grid_status search_flat_ground(cm_router *router, cm_surface from, cm_surface to, bool in_full)
{
    subgoal_route found;
    if (!router->work->precompute || router->work->occupancy.rows)
        return GRID_UNSUITED;
    if (!precompute_flat_ground(router->work->precompute, &router->work->terrain, from))
        return GRID_NO_MEMORY;
    flat_ground *ground = router->work->precompute->flat_ground;
    if (!ground || !flat_ground_holds(ground, from) || !flat_ground_holds(ground, to))
        return GRID_UNSUITED;
    if (!router->work->subgoals)
        router->work->subgoals = subgoal_search_new(ground);
    if (!router->work->subgoals ||
        !subgoal_search_run(router->work->subgoals, from, to, in_full, &found))
        return GRID_NO_MEMORY;
    if (!found.found) /* and only the graph can tell the nearest place */
        return in_full ? GRID_UNSUITED : GRID_DONE;
    grid_status status = add_up(&ground->graph.level, &found, &router->route);
    if (status != GRID_DONE || !in_full)
        return status;
    size_t count = (size_t)(found.steps[0] + found.steps[1] + 1);
    return list_waypoints(router, ground, count) ? GRID_DONE : GRID_NO_MEMORY;
}
