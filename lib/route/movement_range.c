/* Every place within an allowance, by Dijkstra's search. */
#include "route/route_query.h"

#include <math.h>
#include <stdlib.h>

static int compare_places(const void *left, const void *right)
{
    cm_surface a = ((const cm_reach *)left)->at, b = ((const cm_reach *)right)->at;
    return a.z != b.z ? ORDER(a.z, b.z) : a.x != b.x ? ORDER(a.x, b.x) : ORDER(a.layer, b.layer);
}

/* Turns a label's sum into the cost that a route there reports, negated to show that this is done.
 * Its ancestors are done first. */
static bool add_up(cm_router *router, uint32_t node)
{
    astar *search = &router->search;
    astar_label *labels = search->labels.items;
    node_list *pending = &search->wave;
    for (pending->count = 0; labels[node].sum > 0; node = labels[node].parent)
        if (!vec_push(pending, node))
            return false;
    while (pending->count) {
        uint32_t next = pending->items[--pending->count];
        double cost;
        if (!router_cost_from_parent(router, next, &cost))
            return false;
        labels[next].sum = labels[labels[next].parent].sum - cost;
    }
    return true;
}

static bool list_places(cm_router *router, uint32_t start, double limit)
{
    astar *search = &router->search;
    const graph_node *nodes = router->graph->nodes.items;
    search->labels.items[start].sum = 0;
    router->places.count = 0;
    if (!vec_reserve(&router->places, search->reached.count))
        return false;
    for (size_t i = 0; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        const astar_label *label = &search->labels.items[node];
        bool can_stop = router->at_start.reason == CM_REASON_VALID;
        if (!add_up(router, node) || (node != start && !router_can_stop(router, node, &can_stop)))
            return false;
        if (-label->sum <= limit)
            router->places.items[router->places.count++] =
                (cm_reach){node_surface(&nodes[node]), node_surface(&nodes[label->parent]),
                           fabs(label->sum), can_stop};
    }
    vec_sort(&router->places, compare_places);
    return true;
}

cm_status cm_router_range(cm_router *router, cm_surface from, double allowance,
                          const cm_reach **places, size_t *count, cm_error *error)
{
    *places = NULL;
    *count = 0;
    if (!(allowance >= 0))
        return fail(error, CM_INVALID, "an allowance must be 0 or more");
    TRY(router_begin_query(router, &from, NULL, error));
    astar_query query;
    if (!router_start_search(router, from, &query))
        return fail_memory(error);
    query.bucket_width = router->heuristic.straight / 2;
    query.limit = allowance + 2 * SLACK; /* the search's sums are rounded */
    if (!astar_run(&router->search, router->graph, &query) ||
        !list_places(router, query.start, allowance + SLACK))
        return fail_memory(error);
    *places = router->places.items;
    *count = router->places.count;
    return CM_OK;
}
