/* A search spends much of its time waiting for memory. So it expands a whole bucket of the open
 * list (a wave) at once, in stages, each of which prefetches what the next will read. */
#include "route/astar.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool label_new_nodes(astar *search)
{
    size_t count = search->graph->nodes.count;
    if (search->sums.count >= count)
        return true;
    size_t more = count - search->sums.count;
    if (!vec_reserve(&search->sums, more) || !vec_reserve(&search->labels, more))
        return false;
    search->labels.count = count;
    while (search->sums.count < count)
        search->sums.items[search->sums.count++] = INFINITY;
    return true;
}

/* ---- A node's edges ---- */

/* Replaces `edges` with the mover's steps, unless no unit can have changed them. They are among the
 * graph's edges, though they may cost more. */
static bool list_among_units(astar *search, uint32_t node, bool *listed)
{
    graph *graph = search->graph;
    mover *mover = search->query.mover;
    step_list *steps = &search->steps;
    cm_surface at = node_surface(&graph->nodes.items[node]);
    if (!mover_gather_round(mover, at.x, at.z))
        return false;
    *listed = mover->units.count || search->query.stranded || !only_walks_from(mover, at);
    if (!*listed)
        return true;
    search->edges.count = 0;
    if (!steps_from(mover, at, steps) || !vec_reserve(&search->edges, steps->count))
        return false;
    for (const step *step = steps->items; step < vec_end(steps); step++) {
        edge made = {graph_add(graph, step->to), step->cost, step->tiebreak};
        if (made.to == NO_NODE)
            return false;
        search->edges.items[search->edges.count++] = made;
    }
    return true;
}

static inline bool may_meet_unit(const astar *search, const graph_node *node)
{
    return search->query.occupancy && is_near_unit(search->query.occupancy, node->x, node->z);
}

/* Whether a node's edges are just those that are packed in the graph. */
static inline bool is_plain(const astar *search, uint32_t node)
{
    const graph_node *at = &search->graph->nodes.items[node];
    return at->listed && !at->spilled && !may_meet_unit(search, at);
}

bool astar_list_edges(astar *search, uint32_t node)
{
    graph *graph = search->graph;
    bool listed = false;
    if (may_meet_unit(search, &graph->nodes.items[node]) &&
        !list_among_units(search, node, &listed))
        return false;
    if (!listed && !((graph->nodes.items[node].listed || graph_list_tile(graph, node)) &&
                     graph_edges_from(graph, node, &search->edges)))
        return false;
    return label_new_nodes(search);
}

bool astar_edge_cost(astar *search, uint32_t from, uint32_t to, double *cost)
{
    if (is_plain(search, from)) {
        *cost = graph_cost(search->graph, from, to);
        return true;
    }
    *cost = INFINITY;
    if (!astar_list_edges(search, from))
        return false;
    for (const edge *out = search->edges.items; out < vec_end(&search->edges); out++)
        if (out->to == to)
            *cost = MIN(*cost, out->cost);
    return true;
}

/* ---- Expanding ---- */

/* Of two ways in that tie on all else, the longer last step wins, and then the first place. */
static bool is_better_parent(const astar *search, uint32_t a, uint32_t b)
{
    const graph_node *nodes = search->graph->nodes.items;
    double a_sum = search->sums.items[a], b_sum = search->sums.items[b];
    return a_sum != b_sum ? a_sum < b_sum : node_rank(&nodes[a]) < node_rank(&nodes[b]);
}

/* The two lists that expanding adds to, by their ends. Both have room. */
typedef struct list_ends {
    uint32_t *reached, *improved;
} list_ends;

static inline bool make_room(astar *search, size_t edges, list_ends *ends)
{
    if (!vec_reserve(&search->reached, edges) || !vec_reserve(&search->improved, edges))
        return false;
    *ends = (list_ends){vec_end(&search->reached), vec_end(&search->improved)};
    return true;
}

static inline void close_lists(astar *search, list_ends ends)
{
    search->reached.count = (size_t)(ends.reached - search->reached.items);
    search->improved.count = (size_t)(ends.improved - search->improved.items);
}

/* `sum` is no more than the node has. */
ALWAYS_INLINE void relax(const astar *search, uint32_t from, uint32_t to, double sum,
                         uint64_t tiebreak, list_ends *ends)
{
    astar_label *label = &search->labels.items[to];
    double held = search->sums.items[to];
    if (sum < held || tiebreak < label->tiebreak) {
        *ends->reached = *ends->improved++ = to;
        ends->reached += held > DBL_MAX;
        search->sums.items[to] = sum;
        label->tiebreak = tiebreak;
        label->parent = from;
    } else if (tiebreak == label->tiebreak && is_better_parent(search, from, label->parent)) {
        label->parent = from;
    }
}

static bool expand_slowly(astar *search, uint32_t node)
{
    list_ends ends;
    if (!astar_list_edges(search, node) || !make_room(search, search->edges.count, &ends))
        return false;
    for (const edge *out = search->edges.items; out < vec_end(&search->edges); out++) {
        double sum = search->sums.items[node] + out->cost / COST_PART;
        if (sum <= search->sums.items[out->to])
            relax(search, node, out->to, sum, search->labels.items[node].tiebreak + out->tiebreak,
                  &ends);
    }
    close_lists(search, ends);
    return true;
}

/* Which edges are as good as any way yet is hard to foretell, so they are all tested first, with no
 * branch. No two packed edges have the same end. */
ALWAYS_INLINE void expand_packed(const astar *search, uint32_t node, list_ends *ends)
{
    const int64_t *words = edges_of(search->graph, node)->packed;
    const double *sums = search->sums.items + node;
    const landmark_row *rows = search->query.landmarks.rows;
    double here = *sums;
    uint64_t tiebreak = search->labels.items[node].tiebreak;
    unsigned good = 0;
#pragma GCC unroll 8
    for (int i = PACKED_EDGES; i--;)
        good = 2 * good + (here + (double)packed_parts(words[i]) <= sums[packed_gap(words[i])]);
    for (; good; good &= good - 1) {
        int64_t word = words[__builtin_ctz(good)];
        uint32_t to = (uint32_t)(node + packed_gap(word));
        if (rows)
            __builtin_prefetch(&rows[to]);
        relax(search, node, to, here + (double)packed_parts(word), tiebreak + packed_tiebreak(word),
              ends);
    }
}

/* Leaves in the wave, once each, the nodes that have improved since they were last expanded. */
static void drop_stale(astar *search)
{
    uint32_t *wave = search->wave.items;
    size_t kept = 0;
    for (size_t i = 0; i < search->wave.count; i++) {
        uint32_t node = wave[i];
        float *estimate = &search->labels.items[node].estimate;
        wave[kept] = node;
        kept += !signbit(*estimate);
        *estimate = -fabsf(*estimate);
    }
    search->wave.count = kept;
}

static bool expand_wave(astar *search)
{
    uint32_t *wave = search->wave.items;
    size_t slow = 0;
    list_ends ends;
    drop_stale(search);
    if (!make_room(search, PACKED_EDGES * search->wave.count + 1, &ends))
        return false;
    for (const uint32_t *node = wave; node < wave + search->wave.count; node++)
        if (is_plain(search, *node))
            expand_packed(search, *node, &ends);
        else
            wave[slow++] = *node;
    close_lists(search, ends);
    for (size_t i = 0; i < slow; i++)
        if (!expand_slowly(search, wave[i]))
            return false;
    return true;
}

/* ---- Queueing ---- */

static inline float key_of(double cost)
{
    return (float)MIN(cost, FLT_MAX);
}

ALWAYS_INLINE double estimate_of(const astar *search, uint32_t node)
{
    const astar_query *query = &search->query;
    double estimate = query->landmarks.rows ? landmarks_estimate(&query->landmarks, node) : 0;
    if (query->estimate) {
        double other = query->estimate(query->context, search->graph, node);
        estimate = MAX(estimate, other);
    }
    return ESTIMATE_SCALE * estimate;
}

double astar_estimate(const astar *search, uint32_t node)
{
    return estimate_of(search, node);
}

/* For the nodes that are newly reached, whose edges it prefetches too. */
static void make_estimates(astar *search)
{
    for (size_t i = search->estimated; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        __builtin_prefetch(edges_of(search->graph, node));
        __builtin_prefetch(&search->graph->nodes.items[node]);
        search->labels.items[node].estimate = -key_of(estimate_of(search, node));
    }
    search->estimated = search->reached.count;
}

static bool queue_improved(astar *search)
{
    for (size_t i = 0; i < search->improved.count; i++) {
        uint32_t node = search->improved.items[i];
        astar_label *label = &search->labels.items[node];
        double cost = (search->sums.items[node] - ASTAR_ORIGIN) * COST_PART;
        label->estimate = fabsf(label->estimate);
        if (!open_list_put(&search->open, key_of(cost + label->estimate), node))
            return false;
    }
    search->improved.count = 0;
    return true;
}

/* ---- A search ---- */

bool astar_begin(astar *search, graph *graph, const astar_query *query)
{
    for (size_t i = 0; i < search->reached.count; i++)
        search->sums.items[search->reached.items[i]] = INFINITY;
    search->graph = graph;
    search->query = *query;
    search->reached.count = search->improved.count = search->estimated = 0;
    search->finished = false;
    open_list_clear(&search->open, query->bucket_width);
    if (!label_new_nodes(search) || !vec_push(&search->reached, query->start))
        return false;
    search->sums.items[query->start] = ASTAR_ORIGIN;
    search->labels.items[query->start] = (astar_label){.parent = query->start};
    return vec_push(&search->improved, query->start);
}

bool astar_advance(astar *search, size_t most)
{
    for (search->finished = false;;) {
        make_estimates(search);
        if (!queue_improved(search))
            return false;
        if (search->reached.count > most)
            return true;
        double limit = MIN(astar_cost(search, search->query.goal), search->query.limit);
        if (!open_list_take(&search->open, key_of(limit), &search->wave))
            return false;
        search->finished = !search->wave.count;
        if (search->finished)
            return true;
        if (!expand_wave(search))
            return false;
    }
}

void astar_free(astar *search)
{
    free(search->sums.items);
    free(search->labels.items);
    free(search->reached.items);
    free(search->wave.items);
    free(search->improved.items);
    free(search->edges.items);
    free(search->steps.items);
    open_list_free(&search->open);
    *search = (astar){0};
}
