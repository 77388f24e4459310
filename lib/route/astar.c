/* A search spends most of its time waiting for memory. So it expands a whole bucket of the open
 * list (a wave) at once, in stages, each of which prefetches what the next will read. */
#include "route/astar.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    EDGE_BATCH = 32 /* edges at a time */
};

static bool label_new_nodes(astar *search, const graph *graph)
{
    if (search->labels.count >= graph->nodes.count)
        return true;
    size_t more = graph->nodes.count - search->labels.count;
    if (!vec_reserve(&search->labels, more) || !vec_reserve(&search->tiebreaks, more))
        return false;
    search->tiebreaks.count += more;
    while (search->labels.count < graph->nodes.count)
        search->labels.items[search->labels.count++] = (astar_label){.sum = INFINITY};
    return true;
}

static inline float key_of(double cost)
{
    return (float)MIN(cost, FLT_MAX);
}

/* Leaves in the wave, once each, the nodes that have improved since they were last expanded. */
static void drop_stale(astar *search, uint32_t goal)
{
    uint32_t *wave = search->wave.items;
    size_t kept = 0;
    for (size_t i = 0; i < search->wave.count; i++) {
        uint32_t node = wave[i];
        float *estimate = &search->labels.items[node].estimate;
        wave[kept] = node;
        kept += !signbit(*estimate) & (node != goal);
        *estimate = -fabsf(*estimate);
    }
    search->wave.count = kept;
}

/* Of two ways in that tie on all else, the longer last step wins, and then the first place. */
static bool is_better_parent(const astar *search, const graph *graph, uint32_t a, uint32_t b)
{
    double a_sum = search->labels.items[a].sum, b_sum = search->labels.items[b].sum;
    return a_sum != b_sum ? a_sum < b_sum
                          : node_rank(&graph->nodes.items[a]) < node_rank(&graph->nodes.items[b]);
}

/* A bit for each edge that is as good a way to its end as any yet. That is hard to foretell, so
 * there is no branch on it. */
static inline uint32_t improving_edges(const astar_label *labels, const graph *graph, uint32_t node,
                                       const uint64_t *edges, size_t count)
{
    double here = labels[node].sum;
    uint32_t good = 0;
#pragma GCC unroll 8
    while (count--) {
        edge edge = edge_unpack(graph, node, edges[count]);
        good = 2 * good + (here + edge.cost <= labels[edge.to].sum);
    }
    return good;
}

/* `reached` and `improved` have room. */
ALWAYS_INLINE void relax(astar *search, const graph *graph, const astar_query *query, uint32_t node,
                         edge edge)
{
    astar_label *label = &search->labels.items[edge.to];
    double sum = search->labels.items[node].sum + edge.cost;
    uint64_t *held = &search->tiebreaks.items[edge.to];
    uint64_t tiebreak = search->tiebreaks.items[node] + edge.tiebreak;
    if (sum < label->sum || (sum == label->sum && tiebreak < *held)) {
        if (query->landmarks)
            __builtin_prefetch(&query->landmarks->rows[edge.to]);
        __builtin_prefetch(&graph->nodes.items[edge.to]);
        search->reached.items[search->reached.count] = edge.to;
        search->reached.count += label->sum > DBL_MAX;
        search->improved.items[search->improved.count++] = edge.to;
        label->sum = sum;
        label->parent = node;
        *held = tiebreak;
    } else if (sum == label->sum && tiebreak == *held &&
               is_better_parent(search, graph, node, label->parent))
        label->parent = node;
}

/* The mover's steps are among the graph's edges, though they may cost more. */
static bool expand_near_unit(astar *search, const graph *graph, const astar_query *query,
                             uint32_t node)
{
    step_list *steps = &search->steps;
    if (!steps_from(query->mover, node_surface(&graph->nodes.items[node]), steps) ||
        !vec_reserve(&search->reached, steps->count) ||
        !vec_reserve(&search->improved, steps->count))
        return false;
    for (const step *step = steps->items; step < vec_end(steps); step++) {
        edge edge = {graph_find(graph, step->to), step->cost, step->tiebreak};
        ASSERT(edge.to != NO_NODE && edge.cost >= graph_cost(graph, node, edge.to));
        relax(search, graph, query, node, edge);
    }
    return true;
}

static inline bool expand(astar *search, graph *graph, const astar_query *query, uint32_t node)
{
    if (query->near_unit && query->near_unit[node])
        return expand_near_unit(search, graph, query, node);
    if (!graph->nodes.items[node].listed &&
        !(graph_list_tile(graph, node) && label_new_nodes(search, graph)))
        return false;
    size_t count = graph->nodes.items[node].count;
    if (!vec_reserve(&search->reached, count) || !vec_reserve(&search->improved, count))
        return false;
    for (size_t done = 0; done < count; done += EDGE_BATCH) {
        const uint64_t *edges = graph->edges.items + graph->nodes.items[node].first + done;
        uint32_t good = improving_edges(search->labels.items, graph, node, edges,
                                        MIN(count - done, EDGE_BATCH));
        for (; good; good &= good - 1)
            relax(search, graph, query, node, edge_unpack(graph, node, edges[__builtin_ctz(good)]));
    }
    return true;
}

/* For the nodes in `reached` from `first` on, whose edges it prefetches too. */
static void make_estimates(astar *search, const graph *graph, const astar_query *query,
                           size_t first)
{
    for (size_t i = first; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        const graph_node *at = &graph->nodes.items[node];
        if (at->count) {
            __builtin_prefetch(graph->edges.items + at->first);
            __builtin_prefetch(graph->edges.items + at->first + at->count - 1);
        }
        double estimate = query->landmarks ? landmarks_estimate(query->landmarks, node, query->goal)
                          : query->estimate ? query->estimate(query->context, graph, node)
                                            : 0;
        search->labels.items[node].estimate = -key_of(ESTIMATE_SCALE * estimate);
    }
}

static bool queue_improved(astar *search)
{
    for (size_t i = 0; i < search->improved.count; i++) {
        uint32_t node = search->improved.items[i];
        astar_label *label = &search->labels.items[node];
        label->estimate = fabsf(label->estimate);
        if (!open_list_put(&search->open, key_of(label->sum - ASTAR_ORIGIN + label->estimate),
                           node))
            return false;
    }
    search->improved.count = 0;
    return true;
}

static bool begin(astar *search, const graph *graph, const astar_query *query)
{
    while (search->reached.count)
        search->labels.items[search->reached.items[--search->reached.count]].sum = INFINITY;
    search->improved.count = 0;
    open_list_clear(&search->open, query->bucket_width);
    if (!label_new_nodes(search, graph) || !vec_push(&search->reached, query->start))
        return false;
    search->labels.items[query->start] = (astar_label){.sum = ASTAR_ORIGIN, .parent = query->start};
    search->tiebreaks.items[query->start] = 0;
    return vec_push(&search->improved, query->start);
}

bool astar_run(astar *search, graph *graph, const astar_query *query)
{
    if (!begin(search, graph, query))
        return false;
    for (size_t estimated = 0;;) {
        make_estimates(search, graph, query, estimated);
        estimated = search->reached.count;
        double best = query->goal == NO_NODE ? INFINITY : astar_cost(search, query->goal);
        if (!queue_improved(search) ||
            !open_list_take(&search->open, key_of(MIN(best, query->limit)), &search->wave))
            return false;
        if (!search->wave.count)
            return true;
        if (query->most_edges && graph->edges.count > query->most_edges + graph->nodes.count)
            graph_drop_edges(graph);
        drop_stale(search, query->goal);
        for (size_t i = 0; i < search->wave.count; i++)
            if (!expand(search, graph, query, search->wave.items[i]))
                return false;
    }
}

void astar_free(astar *search)
{
    free(search->labels.items);
    free(search->tiebreaks.items);
    free(search->reached.items);
    free(search->wave.items);
    free(search->improved.items);
    free(search->steps.items);
    open_list_free(&search->open);
    *search = (astar){0};
}
