/* The cheapest route, or the nearest place when there is none: by the subgoal graph on flat ground,
 * and otherwise by A*. */
#include "route/flat_route.h"

/* Of all that the last search reached: the nearest, then the cheapest, then the first. */
static bool find_nearest(cm_router *router, cm_surface to, uint32_t *best)
{
    const cm_map *map = router->mover.map;
    const astar *search = &router->search;
    const graph_node *nodes = router->graph->nodes.items;
    cm_position goal = surface_position(map, to);
    *best = search->reached.items[0];
    double least = squared_distance(map, goal, surface_position(map, node_surface(&nodes[*best])));
    for (size_t i = 1; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        double gap = squared_distance(map, goal, surface_position(map, node_surface(&nodes[node])));
        bool can_stop = false;
        if (gap <= least && !router_can_stop(router, node, &can_stop))
            return false;
        if (!can_stop)
            continue;
        int order = ORDER(astar_cost(search, node), astar_cost(search, *best));
        if (gap < least ||
            (order ? order < 0 : node_rank(&nodes[node]) < node_rank(&nodes[*best]))) {
            least = gap;
            *best = node;
        }
    }
    return true;
}

static bool precompute_if_due(cm_router *router)
{
    if (!landmarks_are_due(router->precompute, router->mover.map))
        return true;
    astar_free(&router->search); /* all three to make room */
    mover_drop_stances(&router->mover);
    graph_clear(&router->lazy_graph);
    return precompute_landmarks(router->precompute, &router->mover);
}

/* Gives a query the best heuristic to hand. */
static void set_heuristic(cm_router *router, cm_surface to, astar_query *query)
{
    heuristic_set_goal(&router->heuristic, to);
    query->estimate = heuristic_estimate;
    query->context = &router->heuristic;
    query->bucket_width = router->heuristic.straight / 4;
    if (router->graph == &router->lazy_graph) {
        query->most_edges = router->most_edges;
    } else if (query->goal != NO_NODE) {
        query->landmarks = &router->precompute->landmarks;
        query->bucket_width = query->landmarks->step / 4;
    }
}

/* With a goal that cannot be stopped on, it only seeks the nearest place. */
static bool search_graph(cm_router *router, cm_surface from, cm_surface to, bool wants_nearest)
{
    astar_query query;
    if (!precompute_if_due(router) || !router_start_search(router, from, &query))
        return false;
    if (router->at_goal.reason == CM_REASON_VALID &&
        (query.goal = graph_add(router->graph, to)) == NO_NODE)
        return false;
    set_heuristic(router, to, &query);
    if (!wants_nearest && query.landmarks &&
        landmarks_rule_out(query.landmarks, query.start, query.goal))
        return true;
    if (!astar_run(&router->search, router->graph, &query))
        return false;
    router->precompute->work += router->search.reached.count;
    uint32_t end = query.goal;
    if (end != NO_NODE && astar_cost(&router->search, end) < INFINITY)
        router->route.reason = CM_REASON_VALID;
    else if (!wants_nearest)
        return true;
    else if (!find_nearest(router, to, &end))
        return false;
    return waypoints_from_search(router, end);
}

static bool search(cm_router *router, cm_surface from, cm_surface to, bool in_full)
{
    if (router->at_goal.reason != CM_REASON_VALID)
        return !in_full || search_graph(router, from, to, true);
    grid_status flat = search_flat_ground(router, from, to, in_full);
    return flat == GRID_UNSUITED ? search_graph(router, from, to, in_full) : flat == GRID_DONE;
}

static cm_status find(cm_router *router, cm_surface from, cm_surface to, bool in_full,
                      const cm_route **route, cm_error *error)
{
    *route = NULL;
    TRY(router_begin_query(router, &from, &to, error));
    if (!search(router, from, to, in_full))
        return fail_memory(error);
    cm_route *found = &router->route;
    if (!in_full)
        *found = (cm_route){found->reason, found->cost, found->distance, NULL, 0};
    *route = found;
    return CM_OK;
}

cm_status cm_router_find(cm_router *router, cm_surface from, cm_surface to, const cm_route **route,
                         cm_error *error)
{
    return find(router, from, to, true, route, error);
}

cm_status cm_router_measure(cm_router *router, cm_surface from, cm_surface to,
                            const cm_route **route, cm_error *error)
{
    return find(router, from, to, false, route, error);
}
