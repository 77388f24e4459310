/* The cheapest route, and the nearest place when there is none. */
#include "route/grid_route.h"
#include "route/waypoints.h"

#include <math.h>

/* Squared, in metres. */
static double gap_between(const mover *mover, cm_surface at, cm_position goal)
{
    double east = (at.x - goal.x) * mover->cell, south = (at.z - goal.z) * mover->cell,
           up = surface_position(mover->map, at).y - goal.y;
    return east * east + south * south + up * up;
}

/* Of all that the last search reached: the nearest, then the cheapest, then the first. */
static uint32_t nearest_node(const cm_router *router, const graph *graph, cm_surface to)
{
    const astar *search = &router->search;
    const graph_node *nodes = graph->nodes.items;
    cm_position goal = surface_position(router->mover.map, to);
    uint32_t best = search->reached.items[0];
    double least = gap_between(&router->mover, node_surface(&nodes[best]), goal);
    for (size_t i = 1; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        double gap = gap_between(&router->mover, node_surface(&nodes[node]), goal);
        if (gap > least || nodes[node].no_stop)
            continue;
        int order = ORDER(astar_cost(search, node), astar_cost(search, best));
        if (gap < least ||
            (order ? order < 0 : node_rank(&nodes[node]) < node_rank(&nodes[best]))) {
            least = gap;
            best = node;
        }
    }
    return best;
}

/* Searches with the best estimate to hand, and gives the goal's node if it was reached. Otherwise
 * all that can be reached has been, unless that is not `wanted` and can be spared. */
static bool seek(cm_router *router, graph *graph, astar_query query, bool wanted, uint32_t *end)
{
    const landmarks *landmarks = &router->precompute->landmarks;
    *end = NO_NODE;
    if (query.goal != NO_NODE && graph == &router->precompute->graph) {
        if (!wanted && landmarks_rule_out(landmarks, query.start, query.goal))
            return true;
        query.landmarks = landmarks;
        query.grain = landmarks->step / 4;
    }
    if (!astar_run(&router->search, graph, &query))
        return false;
    router->precompute->work += router->search.reached.count;
    if (query.goal != NO_NODE && astar_cost(&router->search, query.goal) < INFINITY)
        *end = query.goal;
    return true;
}

static bool prepare(cm_router *router)
{
    astar_free(&router->search); /* to make room */
    return precompute_landmarks(router->precompute, &router->mover, &router->graph);
}

static bool search_graph(cm_router *router, cm_surface from, cm_surface to, bool wants_nearest)
{
    bool barred = router->at_goal.reason != CM_REASON_VALID;
    if (landmarks_are_due(router->precompute, router->mover.map) && !prepare(router))
        return false;
    graph *graph = router_graph(router);
    uint32_t start = graph_add(graph, from), goal = barred ? NO_NODE : graph_add(graph, to), end;
    heuristic_set_goal(&router->heuristic, to);
    astar_query query = {.start = start,
                         .goal = goal,
                         .limit = INFINITY,
                         .grain = router->heuristic.straight / 4,
                         .most_edges = graph->source ? router->most_edges : 0,
                         .estimate = heuristic_estimate,
                         .context = &router->heuristic};
    if (start == NO_NODE || (goal == NO_NODE && !barred) ||
        !seek(router, graph, query, wants_nearest, &end))
        return false;
    if (end == NO_NODE)
        return !wants_nearest ||
               waypoints_from_search(router, graph, nearest_node(router, graph, to));
    router->route.reason = CM_REASON_VALID;
    return waypoints_from_search(router, graph, end);
}

static bool search(cm_router *router, cm_surface from, cm_surface to, bool in_full)
{
    if (router->at_goal.reason != CM_REASON_VALID)
        return !in_full || search_graph(router, from, to, true);
    grid_status flat = find_grid_route(router, from, to, in_full);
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
