#include "route/constrained_search.h"
#include "route/route_query.h"
#include "route/totals.h"

#include <math.h>

#define NO_LABEL UINT32_MAX

/* The size of the map does not bound such labels. So once there are more than EXACT_LABELS, and
 * LABELS_PER_NODE for each node, another must save 1/SAVING_PARTS of the room for detours to be
 * kept. */
enum {
    EXACT_LABELS = 1 << 17,
    LABELS_PER_NODE = 4,
    SAVING_PARTS = 32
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
    size_t first, end; /* of its edges; `end` is 0 until they are listed */
    uint32_t best;     /* a label here, that may rule out others before they are queued */
    double to_beat;    /* what another label must cost less than, to go on from here */
    double rest;       /* the least cost to the goal */
} penalty_node;

typedef struct constrained_search {
    cm_router *router;
    const objective *objective;
    double limit;        /* of the sum of costs */
    double least_saving; /* in cost, that is worth more penalty */
    graph graph;         /* only numbers the nodes */
    VEC(penalty_node) nodes;
    VEC(penalty_edge) edges;
    VEC(pareto_label) labels;
    VEC(uint32_t) heap;
} constrained_search;

static bool goes_first(const constrained_search *search, uint32_t first, uint32_t second)
{
    const pareto_label *a = &search->labels.items[first], *b = &search->labels.items[second];
    if (a->penalty != b->penalty)
        return a->penalty < b->penalty;
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate;
    return a->tiebreak != b->tiebreak ? a->tiebreak < b->tiebreak : first > second;
}

static void sift_up(constrained_search *search, size_t hole, uint32_t label)
{
    uint32_t *heap = search->heap.items;
    for (; hole && goes_first(search, label, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = label;
}

static uint32_t pop_least(constrained_search *search)
{
    uint32_t *heap = search->heap.items, first = heap[0];
    size_t count = --search->heap.count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += goes_first(search, heap[child + 1], heap[child]);
        heap[hole] = heap[child];
    }
    sift_up(search, hole, heap[count]);
    return first;
}

/* NO_NODE when memory runs out. */
static uint32_t node_at(constrained_search *search, cm_surface at)
{
    uint32_t node = graph_add(&search->graph, at);
    for (uint32_t next; (next = (uint32_t)search->nodes.count) < search->graph.nodes.count;) {
        double rest = ESTIMATE_SCALE *
                      heuristic_estimate(&search->router->work->heuristic, &search->graph, next);
        if (!vec_push(&search->nodes,
                      (penalty_node){.best = NO_LABEL, .to_beat = INFINITY, .rest = rest}))
            return NO_NODE;
    }
    return node;
}

static cm_surface surface_of(const constrained_search *search, uint32_t node)
{
    return node_surface(&search->graph, node);
}

static bool list_edges(constrained_search *search, uint32_t node)
{
    cm_surface at = surface_of(search, node);
    step_list *steps = &search->router->work->steps;
    search->nodes.items[node].first = search->edges.count;
    if (!steps_from(&search->router->work->mover, at, steps))
        return false;
    for (size_t i = 0; i < steps->count; i++) {
        const step *step = &steps->items[i];
        double penalty = search->objective->penalty(search->objective->context, at, step);
        penalty_edge edge = {node_at(search, step->to), summable(penalty), step->cost,
                             step->tiebreak};
        if (isnan(penalty) || edge.to == NO_NODE || !vec_push(&search->edges, edge))
            return false;
    }
    search->nodes.items[node].end = search->edges.count;
    return true;
}

/* Queues a label, unless it is of no use. */
static bool offer(constrained_search *search, pareto_label label)
{
    penalty_node *node = &search->nodes.items[label.node];
    label.estimate = label.cost + node->rest;
    if (label.estimate > search->limit || label.cost >= node->to_beat)
        return true;
    const pareto_label *best = node->best == NO_LABEL ? NULL : &search->labels.items[node->best];
    if (best && label.penalty >= best->penalty &&
        (label.cost != best->cost ? label.cost > best->cost : label.tiebreak >= best->tiebreak))
        return true;
    uint32_t number = (uint32_t)search->labels.count;
    if (!best || label.penalty <= best->penalty || best->cost >= node->to_beat)
        node->best = number;
    if (number == NO_LABEL || !vec_push(&search->labels, label) || !vec_reserve(&search->heap, 1))
        return false;
    sift_up(search, search->heap.count++, number);
    return true;
}

static bool expand(constrained_search *search, uint32_t number)
{
    pareto_label from = search->labels.items[number];
    penalty_node *node = &search->nodes.items[from.node];
    if (from.cost >= node->to_beat)
        return true;
    if (search->labels.count > EXACT_LABELS + LABELS_PER_NODE * search->nodes.count)
        search->least_saving = (search->limit - search->labels.items[0].estimate) / SAVING_PARTS;
    node->to_beat = from.cost - search->least_saving;
    if (!node->end && !list_edges(search, from.node))
        return false;
    node = &search->nodes.items[from.node];
    for (size_t i = node->first; i < node->end; i++) {
        penalty_edge edge = search->edges.items[i];
        if (!offer(search, (pareto_label){edge.to, number, .penalty = from.penalty + edge.penalty,
                                          .cost = from.cost + edge.cost,
                                          .tiebreak = from.tiebreak + edge.tiebreak}))
            return false;
    }
    return true;
}

static bool trace_back(const constrained_search *search, uint32_t end)
{
    cm_router *router = search->router;
    const pareto_label *labels = search->labels.items;
    size_t count = 0;
    for (uint32_t label = end; label != NO_LABEL; label = labels[label].parent)
        count++;
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count))
        return false;
    router->waypoints.count = count;
    for (uint32_t label = end; count--; label = labels[label].parent) {
        cm_surface at = surface_of(search, labels[label].node);
        const step *step = &(const struct step){0};
        if (count && !workspace_cheapest_step(router->work,
                                              surface_of(search, labels[labels[label].parent].node),
                                              at, &step))
            return false;
        router->waypoints.items[count] = (cm_waypoint){
            .at = at, .cost = step->cost, .hazard = step->hazard, .mode = (uint8_t)step->mode};
    }
    router->route.reason = CM_REASON_VALID;
    return waypoints_complete(router);
}

static bool run_search(constrained_search *search, cm_surface from, cm_surface to)
{
    heuristic_set_goal(&search->router->work->heuristic, to);
    uint32_t start = node_at(search, from);
    uint32_t goal = start == NO_NODE ? NO_NODE : node_at(search, to);
    if (goal == NO_NODE || !offer(search, (pareto_label){.node = start, .parent = NO_LABEL}))
        return false;
    while (search->heap.count) {
        uint32_t first = pop_least(search);
        if (search->labels.items[first].node == goal)
            return trace_back(search, first);
        if (!expand(search, first))
            return false;
    }
    return true;
}

cm_status router_find_least(cm_router *router, cm_surface from, cm_surface to,
                            const objective *objective, const cm_route **route, cm_error *error)
{
    *route = NULL;
    TRY(router_begin_query(router, &from, &to, error));
    constrained_search search = {router, objective,
                                 .limit = greatest_sum(&router->work->mover, objective->limit)};
    search.graph.air.lattice = router->work->lazy_graph.air.lattice;
    search.graph.air.most_nodes = router->work->lazy_graph.air.most_nodes;
    router->work->mover.start = from;
    bool done = router->at_goal.reason != CM_REASON_VALID || run_search(&search, from, to);
    bool is_full = !done && graph_is_full(&search.graph);
    graph_clear(&search.graph);
    cm_free(search.nodes.items);
    cm_free(search.edges.items);
    cm_free(search.labels.items);
    cm_free(search.heap.items);
    cm_status status = router_close(router, done, error);
    TRY(is_full ? fail_air_limit(error) : status);
    *route = &router->route;
    return CM_OK;
}
