#include "route/flat_choice.h"
#include "route/answer.h"

static double level_step_cost(const level *level, bool diagonal)
{
    double half = level->halves[diagonal];
    return step_cost(0, level->multiplier, half, level->multiplier, half);
}

static outcome add_up(const level *level, const flat_route *found, cm_route *route)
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
        return OUTCOME_UNSUITED;
    *route = (cm_route){.reason = CM_REASON_VALID, .cost = cost, .distance = distance};
    return OUTCOME_DONE;
}

/* The column must have a top on the level. */
static int32_t layer_on_level(const flat *ground, int32_t x, int32_t z)
{
    stack column = map_column(ground->map, x, z);
    size_t index = 0;
    while (index + 1 < column.count &&
           !level_has_top(&ground->graph.level, column.layers[index].top))
        index++;
    return (int32_t)index;
}

static bool list_waypoints(cm_router *router, const flat *ground, size_t count)
{
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count) ||
        !flat_trace(router->flat, router->waypoints.items, count))
        return false;
    router->waypoints.count = count;
    cm_waypoint *points = router->waypoints.items;
    for (size_t i = 0; i < count; i++) {
        cm_surface at = points[i].at, before = points[i ? i - 1 : 0].at;
        points[i] = (cm_waypoint){
            .at = {at.x, at.z, layer_on_level(ground, at.x, at.z)},
            .cost = level_step_cost(&ground->graph.level, at.x != before.x && at.z != before.z)};
    }
    return answer_spell(router);
}

outcome flat_choice_find(cm_router *router, cm_surface from, cm_surface to, bool in_full)
{
    flat_route found;
    if (!atlas_try_flat(router->atlas, &router->mover, from))
        return OUTCOME_NO_MEMORY;
    flat *ground = router->atlas->flat;
    if (!ground || !flat_holds(ground, from) || !flat_holds(ground, to))
        return OUTCOME_UNSUITED;
    if (!router->flat)
        router->flat = flat_search_new(ground);
    if (!router->flat || !flat_measure(router->flat, from, to, in_full, &found))
        return OUTCOME_NO_MEMORY;
    if (!found.found) /* and only the graph can tell the nearest place */
        return in_full ? OUTCOME_UNSUITED : OUTCOME_DONE;
    outcome outcome = add_up(&ground->graph.level, &found, &router->route);
    if (outcome != OUTCOME_DONE || !in_full)
        return outcome;
    size_t count = (size_t)(found.steps[0] + found.steps[1] + 1);
    return list_waypoints(router, ground, count) ? OUTCOME_DONE : OUTCOME_NO_MEMORY;
}
