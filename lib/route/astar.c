/* A search spends much of its time waiting for memory. So it expands a whole bucket of the open
 * list (a wave) at once, in stages, each of which prefetches what the next will read. */
#include "route/astar.h"
#include "route/engagement.h"

#include <float.h>
#include <math.h>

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
        search->sums.items[search->sums.count++].parts = INFINITY;
    return true;
}

/* ---- A node's edges ---- */

/* Of the gathered ones. Far from the ground, only those within a level of the body matter. */
static bool has_unit_near(const mover *mover, const graph_node *node, cm_surface at)
{
    if (!FAST_PATH(FAST_EARLY_OUTS) || !node->in_air || !node->listed || node->spilled)
        return mover->units.count;
    double y = air_height(at), level = mover->cell + 4 * SLACK;
    for (const nearby_unit *unit = mover->units.items; unit < vec_end(&mover->units); unit++)
        if (unit->box.high > y - level && unit->box.low < y + mover->walker.height + level)
            return true;
    return false;
}

static int direction_between(const graph_node *from, const graph_node *to)
{
    return direction_of(ORDER(to->x, from->x), ORDER(to->z, from->z));
}

static bool passes_unit(const mover *mover, const graph_node *from, const graph_node *to)
{
    cm_region way = region_union(mover_footprint(mover, (cm_surface){from->x, from->z, 0}),
                                 mover_footprint(mover, (cm_surface){to->x, to->z, 0}));
    for (const nearby_unit *unit = mover->units.items; unit < vec_end(&mover->units); unit++)
        if (regions_meet(unit->box.region, way))
            return true;
    return false;
}

/* Leaps are slow to list. So this leaves in `edges` those of the graph that no unit can bear on,
 * and sets `*others` to the directions of the rest. */
static bool keep_clear_leaps(astar *search, uint32_t node, unsigned *others)
{
    const graph_node *nodes = search->graph->nodes.items;
    edge_list *edges = &search->edges;
    size_t leaps = 0;
    if (!graph_edges_from(search->graph, node, edges))
        return false;
    *others = 0;
    for (const edge *out = edges->items; out < vec_end(edges); out++)
        if (!is_tiebreak_of_walk(out->tiebreak)) {
            edges->items[leaps++] = *out;
            if (passes_unit(search->query.mover, &nodes[node], &nodes[out->to]))
                *others |= 1U << direction_between(&nodes[node], &nodes[out->to]);
        }
    edges->count = 0;
    for (const edge *out = edges->items; leaps--; out++)
        if (!(*others >> direction_between(&nodes[node], &nodes[out->to]) & 1))
            edges->items[edges->count++] = *out;
    return true;
}

/* Replaces `edges` with the mover's steps, unless no unit can have changed them. They are among the
 * graph's edges, though they may cost more. */
static bool list_among_units(astar *search, uint32_t node, bool *listed)
{
    graph *graph = search->graph;
    mover *mover = search->query.mover;
    cm_surface at = node_surface(graph, node);
    unsigned directions = ALL_DIRECTIONS;
    if (!mover_gather_round(mover, at.x, at.z))
        return false;
    bool unusual = search->query.stranded || may_take_link(mover, at);
    if (!(*listed = unusual || has_unit_near(mover, &graph->nodes.items[node], at)))
        return true;
    search->edges.count = 0;
    if (FAST_PATH(FAST_EARLY_OUTS) && graph->leap_lines && !unusual && !halting_enemy(mover, at) &&
        !keep_clear_leaps(search, node, &directions))
        return false;
    return steps_leaping(mover, at, directions, &search->steps) &&
           graph_add_edges(graph, at, &search->steps, &search->edges);
}

static inline bool may_meet_unit(const astar *search, const graph_node *node)
{
    return search->query.occupancy && is_near_unit(search->query.occupancy, node->x, node->z);
}

/* Whether a node's edges are just those that the graph has listed. */
static inline bool is_plain(const astar *search, uint32_t node)
{
    const graph_node *at = &search->graph->nodes.items[node];
    return at->listed && !may_meet_unit(search, at);
}

/* Lists a node in the graph and, if the mover's own edges may differ, those in `edges`. */
static bool list_node(astar *search, uint32_t node, bool *differ)
{
    graph *graph = search->graph;
    *differ = false;
    return (graph->nodes.items[node].listed || graph_list_tile(graph, node)) &&
           (!may_meet_unit(search, &graph->nodes.items[node]) ||
            list_among_units(search, node, differ)) &&
           label_new_nodes(search);
}

/* Sets `edges` to the mover's own from a node. */
static bool list_own_edges(astar *search, uint32_t node)
{
    bool differ;
    return list_node(search, node, &differ) &&
           (differ || graph_edges_from(search->graph, node, &search->edges));
}

static edge cheapest_listed(const astar *search, uint32_t to)
{
    edge least = {to, INFINITY, 0};
    for (const edge *out = search->edges.items; out < vec_end(&search->edges); out++)
        if (out->to == to &&
            (out->cost < least.cost || (out->cost == least.cost && out->tiebreak < least.tiebreak)))
            least = *out;
    return least;
}

bool astar_edge_cost(astar *search, uint32_t from, uint32_t to, double *cost)
{
    if (is_plain(search, from)) {
        *cost = graph_cost(search->graph, from, to);
        return true;
    }
    if (!list_own_edges(search, from))
        return false;
    *cost = cheapest_listed(search, to).cost;
    return true;
}

bool astar_last_edge(astar *search, uint32_t node, edge *last)
{
    const astar_label *label = &search->labels.items[node];
    uint32_t parent = label->parent;
    *last = (edge){node, astar_cost(search, node) - astar_cost(search, parent),
                   label->tiebreak - search->labels.items[parent].tiebreak};
    if (is_plain(search, parent) && !search->graph->nodes.items[parent].spilled &&
        astar_cost(search, node) < EXACT_SUMS)
        return true;
    if (!list_own_edges(search, parent))
        return false;
    *last = cheapest_listed(search, node);
    return true;
}

/* ---- Expanding ---- */

/* Of two ways in that tie on all else, the longer last step wins, and then the first place. */
static bool is_better_parent(const astar *search, uint32_t a, uint32_t b)
{
    double a_sum = search->sums.items[a].parts, b_sum = search->sums.items[b].parts;
    return a_sum != b_sum ? a_sum < b_sum
                          : node_rank(search->graph, a) < node_rank(search->graph, b);
}

/* What expanding writes to. The lists are known by their ends, and have room. */
typedef struct expansion {
    astar_sum *sums;
    astar_label *labels;
    uint32_t *reached, *improved;
    const landmark_row *rows; /* to prefetch */
} expansion;

static inline bool begin_expansion(astar *search, size_t edges, expansion *out)
{
    if (!vec_reserve(&search->reached, edges + 1) || !vec_reserve(&search->improved, edges))
        return false;
    *out = (expansion){
        search->sums.items, search->labels.items, search->reached.items + search->reached.count,
        search->improved.items + search->improved.count,
        search->query.landmarks.rows ? search->query.landmarks.rows : search->graph->edges.items};
    return true;
}

static inline void end_expansion(astar *search, const expansion *out)
{
    search->reached.count = (size_t)(out->reached - search->reached.items);
    search->improved.count = (size_t)(out->improved - search->improved.items);
}

/* `sum` is the bits of no more than the node has. */
ALWAYS_INLINE void relax(const astar *search, expansion *out, uint32_t from, size_t to,
                         uint64_t sum, uint64_t tiebreak)
{
    astar_label *label = &out->labels[to];
    uint64_t held = out->sums[to].bits;
    if (LIKELY(sum < held) || tiebreak < label->tiebreak) {
        *out->reached = *out->improved++ = (uint32_t)to;
        out->reached += held == (astar_sum){INFINITY}.bits;
        out->sums[to].bits = sum;
        label->tiebreak = tiebreak;
        label->parent = from;
    } else if (tiebreak == label->tiebreak && is_better_parent(search, from, label->parent)) {
        label->parent = from;
    }
}

static inline void expand_listed(const astar *search, expansion *out, uint32_t node,
                                 spilled_edges edges)
{
    double here = out->sums[node].parts;
    uint64_t tiebreak = out->labels[node].tiebreak;
    for (const edge *edge = edges.items; edges.count--; edge++) {
        astar_sum sum = {here + edge->cost / COST_PART};
        if (sum.bits <= out->sums[edge->to].bits)
            relax(search, out, node, edge->to, sum.bits, tiebreak + edge->tiebreak);
    }
}

/* As expand_packed does, it tests all first. */
static void expand_in_air(const astar *search, expansion *out, uint32_t node)
{
    const graph_node *from = &search->graph->nodes.items[node];
    const air_brick *brick = brick_of(search->graph, from);
    const air_lattice *air = search->graph->air.lattice;
    brick_moves moves = moves_in_brick(from->layer);
    double here = out->sums[node].parts;
    uint32_t ends[AIR_MOVES], good = 0;
    UNROLL(27)
    for (int move = AIR_MOVES; move--;) {
        ends[move] = node_after(brick, &moves, move);
        good = 2 * good + (here + air->costs[move] / COST_PART <= out->sums[ends[move]].parts);
    }
    for (good &= brick->open[from->layer]; good; good &= good - 1) {
        int move = lowest_bit(good);
        relax(search, out, node, ends[move], (astar_sum){here + air->costs[move] / COST_PART}.bits,
              out->labels[node].tiebreak + air->tiebreaks[move]);
    }
}

static bool expand_slowly(astar *search, uint32_t node)
{
    graph *graph = search->graph;
    expansion out;
    bool differ = false;
    if (!is_plain(search, node) && !list_node(search, node, &differ))
        return false;
    graph_node from = graph->nodes.items[node];
    bool in_place = !differ && (from.spilled || from.in_air);
    if (!differ && !in_place && !graph_edges_from(graph, node, &search->edges))
        return false;
    spilled_edges edges = !in_place      ? (spilled_edges){search->edges.items, search->edges.count}
                          : from.spilled ? *spill_of(graph, node)
                                         : (spilled_edges){0};
    if (!begin_expansion(search, edges.count + AIR_MOVES, &out))
        return false;
    expand_listed(search, &out, node, edges);
    if (in_place && from.in_air)
        expand_in_air(search, &out, node);
    end_expansion(search, &out);
    return true;
}

/* Which edges are as good as any way yet is hard to foretell, so they are all tested first, with no
 * branch. No two edges of a line have the same end. */
ALWAYS_INLINE void expand_packed(const astar *search, expansion *out, size_t node, size_t line,
                                 bool leaps)
{
    const int64_t *words = packed_line(search->graph, node, line);
    const astar_sum *sums = out->sums + node;
    uint64_t here = sums->bits, tiebreak = out->labels[node].tiebreak, good = 0;
    UNROLL(8)
    for (int i = PACKED_EDGES; i--;)
        good =
            2 * good +
            ((here - 1 + (uint64_t)packed_parts(words[i]) - sums[packed_gap(words[i])].bits) >> 63);
    for (; good; good &= good - 1) {
        int64_t word = words[(unsigned)lowest_bit64(good)];
        size_t to = node + (size_t)packed_gap(word);
        PREFETCH(out->rows + to);
        PREFETCH(edges_of(search->graph, (uint32_t)to));
        PREFETCH(search->graph->nodes.items + to);
        if (leaps)
            PREFETCH(packed_line(search->graph, to, 1));
        relax(search, out, (uint32_t)node, to, here + (uint64_t)packed_parts(word),
              tiebreak +
                  (line ? packed_leap_tiebreak(search->graph, node, word) : packed_tiebreak(word)));
    }
}

/* Leaves in the wave, once each, the nodes that have improved since they were last expanded. */
static void drop_stale(astar *search)
{
    uint32_t *wave = search->wave.items, *kept = wave;
    astar_label *labels = search->labels.items;
    for (const uint32_t *end = wave + search->wave.count; wave < end; wave++) {
        uint32_t node = *kept = *wave;
        kept += signbit(labels[node].estimate) != 0;
        labels[node].estimate = fabsf(labels[node].estimate);
    }
    search->wave.count = (size_t)(kept - search->wave.items);
}

/* Gives the end of the nodes that are not packed, which it leaves at the start of the wave. `leaps`
 * is a parameter so that the compiler can make a version for graphs without. */
ALWAYS_INLINE uint32_t *expand_all_packed(astar *search, expansion *out, bool leaps)
{
    const uint64_t most = (astar_sum){2 * ASTAR_ORIGIN - COST_MASK}.bits;
    uint32_t *slow = search->wave.items;
    for (const uint32_t *node = slow, *end = node + search->wave.count; node < end; node++) {
        const graph_node *from = &search->graph->nodes.items[*node];
        if (!is_plain(search, *node) || from->spilled || out->sums[*node].bits >= most) {
            *slow++ = *node;
            continue;
        }
        expand_packed(search, out, *node, 0, leaps);
        for (size_t line = 1; leaps && line <= from->leap_lines; line++)
            expand_packed(search, out, *node, line, true);
    }
    return slow;
}

/* Once in a search. */
static void prefetch_bricks_round(const astar *search, air_brick *brick)
{
    const graph_node *nodes = search->graph->nodes.items;
    for (int move = 0; brick->entered != search->number && move < AIR_MOVES; move++) {
        uint32_t first = brick->beside[move];
        air_brick *other = brick_of(search->graph, &nodes[first]);
        for (size_t slot = 0; other->fetched != search->number && slot < BRICK_NODES;
             slot += CACHE_LINE / sizeof(astar_label)) {
            PREFETCH(search->labels.items + first + slot);
            PREFETCH(search->sums.items + first + slot);
            PREFETCH(nodes + first + slot);
            PREFETCH(other->open + slot);
        }
        other->fetched = search->number;
    }
    brick->entered = search->number;
}

/* A flyer's nodes are none of them packed. Each pass fetches what the next one reads. */
static void prefetch_flights(const astar *search)
{
    const graph *graph = search->graph;
    const uint32_t *wave = search->wave.items, *end = wave + search->wave.count;
    for (const uint32_t *node = wave; node < end; node++)
        PREFETCH(&graph->nodes.items[*node]);
    for (const uint32_t *node = wave; node < end; node++) {
        const graph_node *from = &graph->nodes.items[*node];
        if (from->spilled)
            PREFETCH(spill_of(graph, *node));
        if (from->in_air)
            prefetch_bricks_round(search, brick_of(graph, from));
    }
    for (const uint32_t *node = wave; node < end; node++) {
        spilled_edges edges =
            graph->nodes.items[*node].spilled ? *spill_of(graph, *node) : (spilled_edges){0};
        for (size_t i = 0; i < edges.count; i += CACHE_LINE / sizeof(edge))
            PREFETCH(edges.items + i);
    }
}

NEVER_INLINE static bool expand_wave(astar *search)
{
    const graph *graph = search->graph;
    drop_stale(search);
    uint32_t *wave = search->wave.items;
    expansion out;
    if (graph->air.lattice)
        prefetch_flights(search);
    if (!begin_expansion(search, (1 + graph->leap_lines) * PACKED_EDGES * search->wave.count, &out))
        return false;
    uint32_t *slow = graph->air.lattice  ? wave + search->wave.count
                     : graph->leap_lines ? expand_all_packed(search, &out, true)
                                         : expand_all_packed(search, &out, false);
    end_expansion(search, &out);
    while (slow > wave)
        if (!expand_slowly(search, *--slow))
            return false;
    return true;
}

/* ---- Queueing ---- */

static float estimate_by_function(const astar *search, uint32_t node)
{
    double estimate = search->query.estimate(search->query.context, search->graph, node);
    return (float)MIN(estimate, FLT_MAX);
}

static double estimate_of(const astar *search, uint32_t node)
{
    const astar_query *query = &search->query;
    float estimate = query->landmarks.rows ? landmarks_estimate(&query->landmarks, node) : 0;
    float other = query->estimate ? estimate_by_function(search, node) : 0;
    return MAX(estimate, other) * ESTIMATE_SCALE;
}

/* For the nodes that are newly reached. */
NEVER_INLINE static void make_estimates(astar *search)
{
    const uint32_t *node = search->reached.items + search->estimated,
                   *end = search->reached.items + search->reached.count;
    const landmark_bounds *bounds = &search->query.landmarks;
    astar_label *labels = search->labels.items;
    search->estimated = search->reached.count;
    if (bounds->rows && !search->query.estimate)
        for (; node < end; node++)
            labels[*node].estimate = landmarks_estimate(bounds, *node) * (float)ESTIMATE_SCALE;
    for (; node < end; node++)
        labels[*node].estimate = (float)estimate_of(search, *node);
}

NEVER_INLINE static bool queue_improved(astar *search)
{
    const astar_sum *sums = search->sums.items;
    astar_label *labels = search->labels.items;
    for (const uint32_t *node = search->improved.items, *end = node + search->improved.count;
         node < end; node++) {
        astar_label *label = &labels[*node];
        label->estimate = -fabsf(label->estimate);
        double key = (sums[*node].parts - ASTAR_ORIGIN) * COST_PART - label->estimate;
        if (!open_list_put(&search->open, key, *node))
            return false;
    }
    search->improved.count = 0;
    return true;
}

/* ---- A search ---- */

bool astar_begin(astar *search, graph *graph, const astar_query *query)
{
    for (size_t i = 0; i < search->reached.count; i++)
        search->sums.items[search->reached.items[i]].parts = INFINITY;
    search->graph = graph;
    search->number++;
    search->query = *query;
    search->reached.count = search->improved.count = search->estimated = 0;
    search->finished = false;
    open_list_clear(&search->open, query->bucket_width);
    if (!label_new_nodes(search) || !vec_push(&search->reached, query->start))
        return false;
    search->sums.items[query->start].parts = ASTAR_ORIGIN;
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
        if (!open_list_take(&search->open, limit, &search->wave))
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
    cm_free(search->sums.items);
    cm_free(search->labels.items);
    cm_free(search->reached.items);
    cm_free(search->wave.items);
    cm_free(search->improved.items);
    cm_free(search->edges.items);
    cm_free(search->steps.items);
    open_list_free(&search->open);
    *search = (astar){0};
}
