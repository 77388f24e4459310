/* Routes that put a penalty before cost: A* in order of penalty, cost and tiebreak. Since cost has
 * a limit, it keeps each way to a place that has more penalty than those before it, for less cost.
 */
#include "route/waypoints.h"

#include <math.h>
#include <stdlib.h>

#define NO_LABEL UINT32_MAX

/* The size of the map does not bound such ways. So once there are more than EXACT_LABELS, and
 * LABELS_PER_NODE for each site, another must save 1/GRAINS of the room for detours to be kept. */
enum {
    EXACT_LABELS = 1 << 17,
    LABELS_PER_NODE = 4,
    GRAINS = 32
};

typedef struct pareto_label {
    uint32_t node, parent;
    double penalty, cost;
    uint64_t tiebreak;
    double estimate; /* the least that it can cost in all, to the goal */
} pareto_label;

typedef struct penalty_edge {
    uint32_t to;
    double penalty, cost;
    uint64_t tiebreak;
} penalty_edge;

typedef struct penalty_node {
    size_t first, end; /* of its lanes; `end` is 0 until they are listed */
    uint32_t best;     /* a way here, that may rule out others before they are queued */
    double to_beat;    /* what another way must cost less than, to go on from here */
    double rest;       /* the least cost to the goal */
} penalty_node;

typedef struct constrained_search {
    cm_router *router;
    const objective *objective;
    double grain; /* the saving in cost that is worth more penalty */
    graph graph;  /* only numbers the sites */
    VEC(penalty_node) nodes;
    VEC(penalty_edge) edges;
    VEC(pareto_label) labels;
    VEC(uint32_t) heap;
} constrained_search;

static bool goes_first(const constrained_search *constrained_search, uint32_t first,
                       uint32_t second)
{
    const pareto_label *a = &constrained_search->labels.items[first],
                       *b = &constrained_search->labels.items[second];
    if (a->penalty != b->penalty)
        return a->penalty < b->penalty;
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate;
    return a->tiebreak != b->tiebreak ? a->tiebreak < b->tiebreak : first > second;
}

static void sift_up(constrained_search *constrained_search, size_t hole, uint32_t pareto_label)
{
    uint32_t *heap = constrained_search->heap.items;
    for (; hole && goes_first(constrained_search, pareto_label, heap[(hole - 1) / 2]);
         hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = pareto_label;
}

static uint32_t pop_least(constrained_search *constrained_search)
{
    uint32_t *heap = constrained_search->heap.items, first = heap[0];
    size_t count = --constrained_search->heap.count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += goes_first(constrained_search, heap[child + 1], heap[child]);
        heap[hole] = heap[child];
    }
    sift_up(constrained_search, hole, heap[count]);
    return first;
}

/* NO_NODE when memory runs out. */
static uint32_t node_at(constrained_search *constrained_search, cm_surface at)
{
    uint32_t node = graph_add(&constrained_search->graph, at);
    if (node != constrained_search->nodes.count)
        return node;
    double rest = ESTIMATE_SCALE * heuristic_estimate(&constrained_search->router->heuristic,
                                                      &constrained_search->graph, node);
    return vec_push(&constrained_search->nodes,
                    (penalty_node){.best = NO_LABEL, .to_beat = INFINITY, .rest = rest})
               ? node
               : NO_NODE;
}

static cm_surface surface_of(const constrained_search *constrained_search, uint32_t node)
{
    return node_surface(&constrained_search->graph.nodes.items[node]);
}

static bool list_edges(constrained_search *constrained_search, uint32_t node)
{
    cm_surface at = surface_of(constrained_search, node);
    step_list *steps = &constrained_search->router->steps;
    constrained_search->nodes.items[node].first = constrained_search->edges.count;
    if (!steps_from(&constrained_search->router->mover, at, steps))
        return false;
    for (size_t i = 0; i < steps->count; i++) {
        const step *step = &steps->items[i];
        double penalty = constrained_search->objective->penalty(
            constrained_search->objective->context, at, step);
        penalty_edge penalty_edge = {node_at(constrained_search, step->to), summable(penalty),
                                     step->cost, step->tiebreak};
        if (isnan(penalty) || penalty_edge.to == NO_NODE ||
            !vec_push(&constrained_search->edges, penalty_edge))
            return false;
    }
    constrained_search->nodes.items[node].end = constrained_search->edges.count;
    return true;
}

/* Queues a way, unless it is of no use. */
static bool offer(constrained_search *constrained_search, pareto_label pareto_label)
{
    penalty_node *penalty_node = &constrained_search->nodes.items[pareto_label.node];
    pareto_label.estimate = pareto_label.cost + penalty_node->rest;
    if (pareto_label.estimate > constrained_search->objective->limit ||
        pareto_label.cost >= penalty_node->to_beat)
        return true;
    const struct pareto_label *best = penalty_node->best == NO_LABEL
                                          ? NULL
                                          : &constrained_search->labels.items[penalty_node->best];
    if (best && pareto_label.penalty >= best->penalty &&
        (pareto_label.cost != best->cost ? pareto_label.cost > best->cost
                                         : pareto_label.tiebreak >= best->tiebreak))
        return true;
    uint32_t number = (uint32_t)constrained_search->labels.count;
    if (!best || pareto_label.penalty <= best->penalty || best->cost >= penalty_node->to_beat)
        penalty_node->best = number;
    if (number == NO_LABEL || !vec_push(&constrained_search->labels, pareto_label) ||
        !vec_reserve(&constrained_search->heap, 1))
        return false;
    sift_up(constrained_search, constrained_search->heap.count++, number);
    return true;
}

static bool expand(constrained_search *constrained_search, uint32_t number)
{
    pareto_label from = constrained_search->labels.items[number];
    penalty_node *penalty_node = &constrained_search->nodes.items[from.node];
    if (from.cost >= penalty_node->to_beat)
        return true;
    if (constrained_search->labels.count >
        EXACT_LABELS + LABELS_PER_NODE * constrained_search->nodes.count)
        constrained_search->grain =
            (constrained_search->objective->limit - constrained_search->labels.items[0].estimate) /
            GRAINS;
    penalty_node->to_beat = from.cost - constrained_search->grain;
    if (!penalty_node->end && !list_edges(constrained_search, from.node))
        return false;
    penalty_node = &constrained_search->nodes.items[from.node];
    for (size_t i = penalty_node->first; i < penalty_node->end; i++) {
        penalty_edge penalty_edge = constrained_search->edges.items[i];
        if (!offer(constrained_search,
                   (pareto_label){penalty_edge.to, number,
                                  .penalty = from.penalty + penalty_edge.penalty,
                                  .cost = from.cost + penalty_edge.cost,
                                  .tiebreak = from.tiebreak + penalty_edge.tiebreak}))
            return false;
    }
    return true;
}

static double cheapest_edge(const constrained_search *constrained_search, uint32_t from,
                            uint32_t to)
{
    double cost = INFINITY;
    for (size_t i = constrained_search->nodes.items[from].first;
         i < constrained_search->nodes.items[from].end; i++)
        if (constrained_search->edges.items[i].to == to)
            cost = MIN(cost, constrained_search->edges.items[i].cost);
    return cost;
}

static bool trace_back(const constrained_search *constrained_search, uint32_t end)
{
    cm_router *router = constrained_search->router;
    const pareto_label *labels = constrained_search->labels.items;
    size_t count = 0;
    for (uint32_t pareto_label = end; pareto_label != NO_LABEL;
         pareto_label = labels[pareto_label].parent)
        count++;
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count))
        return false;
    router->waypoints.count = count;
    for (uint32_t pareto_label = end; count--; pareto_label = labels[pareto_label].parent)
        router->waypoints.items[count] =
            (cm_waypoint){.at = surface_of(constrained_search, labels[pareto_label].node),
                          .cost = count ? cheapest_edge(constrained_search,
                                                        labels[labels[pareto_label].parent].node,
                                                        labels[pareto_label].node)
                                        : 0};
    router->route.reason = CM_REASON_VALID;
    return waypoints_complete(router);
}

static bool run_search(constrained_search *constrained_search, cm_surface from, cm_surface to)
{
    heuristic_set_goal(&constrained_search->router->heuristic, to);
    uint32_t start = node_at(constrained_search, from);
    uint32_t goal = start == NO_NODE ? NO_NODE : node_at(constrained_search, to);
    if (goal == NO_NODE ||
        !offer(constrained_search, (pareto_label){.node = start, .parent = NO_LABEL}))
        return false;
    while (constrained_search->heap.count) {
        uint32_t first = pop_least(constrained_search);
        if (constrained_search->labels.items[first].node == goal)
            return trace_back(constrained_search, first);
        if (!expand(constrained_search, first))
            return false;
    }
    return true;
}

cm_status router_find_least(cm_router *router, cm_surface from, cm_surface to,
                            const objective *objective, const cm_route **route, cm_error *error)
{
    *route = NULL;
    TRY(router_begin_query(router, &from, &to, error));
    constrained_search constrained_search = {.router = router, .objective = objective};
    bool done =
        router->at_goal.reason != CM_REASON_VALID || run_search(&constrained_search, from, to);
    graph_clear(&constrained_search.graph);
    free(constrained_search.nodes.items);
    free(constrained_search.edges.items);
    free(constrained_search.labels.items);
    free(constrained_search.heap.items);
    if (!done)
        return fail_memory(error);
    *route = &router->route;
    return CM_OK;
}
