/* Every place within an allowance. */
#include "map/walker.h"
#include "route/waypoints.h"

#include <math.h>
#include <stdlib.h>

static int compare_places(const void *left, const void *right)
{
    cm_surface a = ((const cm_reach *)left)->at, b = ((const cm_reach *)right)->at;
    return a.z != b.z ? ORDER(a.z, b.z) : a.x != b.x ? ORDER(a.x, b.x) : ORDER(a.layer, b.layer);
}

/* Turns a label's sum into the cost that a route there reports, negated to show that this is done.
 * Its ancestors are done first. */
static bool add_up(astar *search, const graph *graph, uint32_t node)
{
    astar_label *labels = search->labels.items;
    node_list *pending = &search->wave;
    for (pending->count = 0; labels[node].sum > 0; node = labels[node].parent)
        if (!vec_push(pending, node))
            return false;
    while (pending->count) {
        uint32_t next = pending->items[--pending->count], parent = labels[next].parent;
        labels[next].sum = labels[parent].sum - graph_cost(graph, parent, next);
    }
    return true;
}

static bool list_places(cm_router *router, const graph *graph, uint32_t start, double limit)
{
    astar *search = &router->search;
    const graph_node *nodes = graph->nodes.items;
    search->labels.items[start].sum = 0;
    router->places.count = 0;
    if (!vec_reserve(&router->places, search->reached.count))
        return false;
    for (size_t i = 0; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        const astar_label *label = &search->labels.items[node];
        if (!add_up(search, graph, node))
            return false;
        if (-label->sum <= limit)
            router->places.items[router->places.count++] = (cm_reach){
                node_surface(&nodes[node]), node_surface(&nodes[label->parent]), fabs(label->sum),
                node == start ? router->at_start.reason == CM_REASON_VALID : !nodes[node].no_stop};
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
    graph *graph = router_graph(router);
    /* The search's sums are rounded, so it goes a little further than it must. */
    astar_query query = {.start = graph_add(graph, from),
                         .goal = NO_NODE,
                         .grain = router->heuristic.straight / 2,
                         .limit = allowance + 2 * SLACK};
    if (query.start == NO_NODE || !astar_run(&router->search, graph, &query) ||
        !list_places(router, graph, query.start, allowance + SLACK))
        return fail_memory(error);
    *places = router->places.items;
    *count = router->places.count;
    return CM_OK;
}
