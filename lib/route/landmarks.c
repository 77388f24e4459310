#include "route/landmarks.h"
#include "route/open_list.h"

enum {
    STEP_SHIFT = 14,             /* a usual step is about 2^14 units */
    MOST_WEIGHT = UNREACHED / 4, /* of an edge */
    MOST_COST = UNREACHED / 2,   /* that is passed on */
    LEAST_SHIFT = 14,            /* so that no packed edge weighs more than the most */
    WAITING = 1                  /* a bit of a cost, which is otherwise even */
};

_Static_assert(sizeof(landmark_row) == CACHE_LINE, "a row is one cache line");

static landmark_row *rows_of(const landmarks *landmarks)
{
    return landmarks->rows.items;
}

/* ---- Dijkstra's search, which lowers one landmark's costs until they are feasible. Weights are
 * rounded down. It expands a bucket at a time. ---- */

typedef struct cost_lowering {
    const landmarks *landmarks;
    graph *graph;
    const mover *terrain;
    bool undirected;
    int32_t *costs;
    size_t stride;  /* from one node's cost to the next's */
    int64_t budget; /* of nodes to expand */
    open_list open;
    node_list wave, sources;
    edge_list edges;
} cost_lowering;

static void lowering_free(cost_lowering *job)
{
    open_list_free(&job->open);
    cm_free(job->wave.items);
    cm_free(job->sources.items);
    cm_free(job->edges.items);
}

static void lowering_begin(cost_lowering *job, int index, int32_t *costs)
{
    job->undirected = index < UNDIRECTED;
    job->costs = costs;
    open_list_clear(&job->open, job->landmarks->step / job->landmarks->unit);
}

/* `cost` is odd. */
static inline bool offer(cost_lowering *job, uint32_t node, int32_t cost)
{
    int32_t *held = &job->costs[node * job->stride];
    if (cost >= *held)
        return true;
    *held = cost;
    return open_list_put(&job->open, cost, node);
}

static bool offer_by_edge(cost_lowering *job, uint32_t from, double cost, uint32_t to)
{
    int32_t here = job->costs[from * job->stride];
    if (here == UNREACHED || cost == INFINITY)
        return true;
    int32_t weight = (int32_t)MIN(cost / job->landmarks->unit, MOST_WEIGHT);
    return offer(job, to, (MIN(here, MOST_COST) + (weight & ~WAITING)) | WAITING);
}

static bool spread_slowly(cost_lowering *job, uint32_t node)
{
    node_list *sources = &job->sources;
    bool room = graph_edges_from(job->graph, node, &job->edges);
    for (const edge *out = job->edges.items; room && out < vec_end(&job->edges); out++)
        room = offer_by_edge(job, node, out->cost, out->to);
    if (!room || !job->undirected || !job->graph->nodes.items[node].asymmetric)
        return room;
    room = terrain_graph_sources(job->graph, job->terrain, node, sources);
    for (const uint32_t *from = sources->items; room && from < vec_end(sources); from++)
        room = job->costs[*from * job->stride] <= job->costs[node * job->stride] ||
               offer_by_edge(job, node, graph_cost(job->graph, *from, node), *from);
    return room;
}

/* Which edges help is hard to foretell, so they are all tested first, with no branch. */
ALWAYS_INLINE bool spread_line(cost_lowering *job, size_t stride, uint32_t node,
                               const int64_t *words)
{
    const int32_t *costs = job->costs + node * stride;
    int32_t here = MIN(*costs, MOST_COST), totals[PACKED_EDGES];
    int shift = job->landmarks->shift;
    unsigned good = 0;
    UNROLL(8)
    for (int i = PACKED_EDGES; i--;) {
        totals[i] = (here + (int32_t)(packed_parts(words[i]) >> shift)) | WAITING;
        good = 2 * good + (totals[i] < costs[packed_gap(words[i]) * (int64_t)stride]);
    }
    for (; good; good &= good - 1) {
        int i = lowest_bit(good);
        if (words[i] != NO_EDGE && !offer(job, (uint32_t)(node + packed_gap(words[i])), totals[i]))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool spread(cost_lowering *job, size_t stride, uint32_t node)
{
    const graph_node *at = &job->graph->nodes.items[node];
    if (at->spilled | (job->undirected & at->asymmetric))
        return spread_slowly(job, node);
    bool room = true;
    for (size_t line = 0; room && line <= at->leap_lines; line++)
        room = spread_line(job, stride, node, packed_line(job->graph, node, line));
    return room;
}

/* Leaves in the wave, once each, the nodes that are waiting, and prefetches their edges. */
static void drop_stale(cost_lowering *job)
{
    uint32_t *wave = job->wave.items;
    size_t kept = 0;
    for (size_t i = 0; i < job->wave.count; i++) {
        uint32_t node = wave[kept] = wave[i];
        int32_t *cost = &job->costs[node * job->stride];
        PREFETCH(edges_of(job->graph, node));
        PREFETCH(&job->graph->nodes.items[node]);
        kept += *cost & WAITING;
        *cost &= ~WAITING;
    }
    job->wave.count = kept;
}

/* It is unfinished if the budget has gone below 0. */
ALWAYS_INLINE bool lower_costs(cost_lowering *job, size_t stride)
{
    while (job->budget >= 0) {
        if (!open_list_take(&job->open, INFINITY, &job->wave))
            return false;
        if (!job->wave.count)
            break;
        drop_stale(job);
        job->budget -= (int64_t)job->wave.count;
        for (size_t i = 0; i < job->wave.count; i++)
            if (!spread(job, stride, job->wave.items[i]))
                return false;
    }
    return true;
}

int32_t *landmarks_measure(const landmarks *landmarks, graph *graph, const mover *terrain,
                           int index)
{
    cost_lowering job = {landmarks, graph, terrain, .stride = 1, .budget = INT64_MAX};
    int32_t *costs = cm_malloc(graph->nodes.count * sizeof *costs);
    for (size_t node = 0; costs && node < graph->nodes.count; node++)
        costs[node] = UNREACHED;
    lowering_begin(&job, index, costs);
    if (costs && !(offer(&job, landmarks->nodes[index], WAITING) && lower_costs(&job, 1))) {
        cm_free(costs);
        costs = NULL;
    }
    lowering_free(&job);
    return costs;
}

static bool add_rows(landmarks *landmarks, const graph *graph)
{
    if (!(landmarks->rows.block ? cache_lines_reserve : cache_lines_new)(&landmarks->rows,
                                                                         graph->nodes.count))
        return false;
    for (; landmarks->row_count < graph->nodes.count; landmarks->row_count++)
        for (int i = 0; i < LANDMARKS; i++)
            rows_of(landmarks)[landmarks->row_count].of[i] = UNREACHED;
    return true;
}

bool landmarks_store(landmarks *landmarks, const graph *graph, int index, const int32_t *costs)
{
    if (!add_rows(landmarks, graph))
        return false;
    for (size_t node = 0; node < graph->nodes.count; node++)
        rows_of(landmarks)[node].of[index] = costs[node];
    landmarks->measured |= 1U << index;
    return true;
}

/* Leaves those from `first` on as not measured. */
static void forget_costs(landmarks *landmarks, int first)
{
    landmarks->measured &= (1U << first) - 1;
    for (size_t node = 0; node < landmarks->row_count; node++)
        for (int i = first; i < LANDMARKS; i++)
            rows_of(landmarks)[node].of[i] = UNREACHED;
}

bool landmarks_repair(landmarks *landmarks, graph *graph, const mover *terrain,
                      const change_list *changed)
{
    cost_lowering job = {landmarks, graph, terrain, .stride = LANDMARKS,
                         .budget = 2 * (int64_t)graph->nodes.count + (1 << 15)};
    bool room = !landmarks->row_count || add_rows(landmarks, graph);
    for (int index = 0; room && changed->count && landmarks->measured >> index; index++) {
        lowering_begin(&job, index, rows_of(landmarks)->of + index);
        for (const edge_change *edge = changed->items; room && edge < vec_end(changed); edge++)
            room = offer_by_edge(&job, edge->from, edge->cost, edge->to) &&
                   (!job.undirected || offer_by_edge(&job, edge->to, edge->cost, edge->from));
        room = room && lower_costs(&job, LANDMARKS);
        if (job.budget < 0)
            forget_costs(landmarks, index);
    }
    lowering_free(&job);
    return room;
}

/* ---- Placing them ---- */

/* Appends to `order` the unseen nodes that steps which go both ways join to its last. */
static bool flood_component(const graph *graph, bool *seen, node_list *order, edge_list *edges)
{
    for (size_t i = order->count - 1; i < order->count; i++) {
        uint32_t node = order->items[i];
        if (!graph_edges_from(graph, node, edges))
            return false;
        for (const edge *out = edges->items; out < vec_end(edges); out++)
            if (!seen[out->to] && (!graph->nodes.items[node].asymmetric ||
                                   graph_cost(graph, out->to, node) < INFINITY))
                seen[order->items[order->count++] = out->to] = true;
    }
    return true;
}

/* Leaves in `main` the nodes of the largest component. */
static bool find_main_component(const graph *graph, node_list *main)
{
    bool *seen = cm_calloc(graph->nodes.count, sizeof *seen);
    bool room = seen && vec_reserve(main, graph->nodes.count);
    edge_list edges = {0};
    for (uint32_t node = 0; room && node < graph->nodes.count; node++) {
        size_t best = main->count;
        if (seen[node])
            continue;
        seen[main->items[main->count++] = node] = true;
        room = flood_component(graph, seen, main, &edges);
        size_t size = main->count - best;
        if (size > best)
            memmove(main->items, main->items + best, size * sizeof *main->items);
        main->count = MAX(best, size);
    }
    cm_free(seen);
    cm_free(edges.items);
    return room;
}

/* Each is the nearest node to a point on the border of the component's extent. */
static void place_round(landmarks *landmarks, const graph *graph, const node_list *main)
{
    static const int64_t quarters[LANDMARKS][2] = {{0, 0}, {4, 4}, {4, 0}, {0, 4}, {2, 0}, {2, 4},
                                                   {0, 2}, {4, 2}, {1, 0}, {3, 4}, {4, 1}, {0, 3},
                                                   {3, 0}, {1, 4}, {4, 3}, {0, 1}};
    const graph_node *nodes = graph->nodes.items;
    cm_region extent = {0};
    for (const uint32_t *node = main->items; node < vec_end(main); node++)
        extent = region_union(extent, (cm_region){nodes[*node].x, nodes[*node].z, 1, 1});
    for (int i = 0; i < LANDMARKS; i++) {
        int64_t x = extent.x + extent.width * quarters[i][0] / 4,
                z = extent.z + extent.height * quarters[i][1] / 4, least = INT64_MAX;
        for (const uint32_t *node = main->items; node < vec_end(main); node++) {
            int64_t east = nodes[*node].x - x, south = nodes[*node].z - z;
            if (east * east + south * south < least) {
                least = east * east + south * south;
                landmarks->nodes[i] = *node;
            }
        }
    }
}

static int compare_costs(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* By a sample of the nodes. A mean would follow a few very dear ones. */
static bool find_median_step(const graph *graph, const node_list *main, double *step)
{
    enum {
        SAMPLES = 63
    };
    double cheapest[SAMPLES];
    edge_list edges = {0};
    bool room = true;
    for (size_t i = 0; i < SAMPLES; i++) {
        room = room && graph_edges_from(graph, main->items[main->count * i / SAMPLES], &edges);
        cheapest[i] = 0;
        for (const edge *out = edges.items; room && out < vec_end(&edges); out++)
            cheapest[i] = out == edges.items ? out->cost : MIN(cheapest[i], out->cost);
    }
    cm_free(edges.items);
    stable_sort(cheapest, SAMPLES, sizeof *cheapest, compare_costs);
    *step = cheapest[SAMPLES / 2];
    return room;
}

static void choose_unit(landmarks *landmarks)
{
    landmarks->shift = LEAST_SHIFT;
    landmarks->unit = COST_PART * (1 << LEAST_SHIFT);
    for (; landmarks->shift < COST_BITS && landmarks->unit * (1 << STEP_SHIFT) < landmarks->step;
         landmarks->shift++)
        landmarks->unit *= 2;
}

bool landmarks_place(landmarks *landmarks, const graph *graph)
{
    node_list main = {0};
    bool room =
        find_main_component(graph, &main) && find_median_step(graph, &main, &landmarks->step);
    if (room)
        place_round(landmarks, graph, &main);
    if (room && !landmarks->shift) /* all rows, old and new, must share it */
        choose_unit(landmarks);
    cm_free(main.items);
    return room;
}

/* ---- Using them ---- */

bool landmarks_copy(landmarks *copy, const landmarks *original)
{
    *copy = *original;
    return cache_lines_copy(&copy->rows, &original->rows, original->row_count);
}

void landmarks_free(landmarks *landmarks)
{
    cm_free(landmarks->rows.block);
    *landmarks = (struct landmarks){0};
}

landmark_bounds landmarks_towards(const landmarks *landmarks, uint32_t goal)
{
    return (landmark_bounds){rows_of(landmarks), rows_of(landmarks)[goal], (float)landmarks->unit};
}

bool landmarks_rule_out(const landmarks *landmarks, uint32_t start, uint32_t goal)
{
    for (int i = 0; landmarks->measured && i < LANDMARKS; i++) {
        bool from = rows_of(landmarks)[start].of[i] != UNREACHED,
             to = rows_of(landmarks)[goal].of[i] != UNREACHED;
        if (from != to && (from || i < UNDIRECTED))
            return true;
    }
    return false;
}
