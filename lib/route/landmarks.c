#include "route/landmarks.h"
#include "route/open_list.h"

#include <float.h>
#include <stdlib.h>

enum {
    MAX_DISTANCE = UINT16_MAX, /* stands for all greater costs too, and for no route */
    FINE = 16,                 /* parts of a unit, in which the solver counts */
    SEED_TRIES = 8,
    ARC_BATCH = 32
};

#define UNREACHED UINT32_MAX

/* ---- Dijkstra's search from one node to all, run many times over. It has its own copy of the
 * edges, as arcs in compressed rows with 16-bit weights, and expands a bucket at a time. ---- */

typedef struct distance_solver {
    const graph *graph;
    uint32_t *first; /* where each node's arcs start */
    VEC(uint32_t) ends;
    VEC(uint16_t) weights;
    double bucket_width;
    open_list open;
    node_list wave;
    bool *waiting;    /* by node */
    uint32_t *totals; /* by node, from the last run */
} distance_solver;

/* Free it even after a failure. */
static bool solver_init(distance_solver *solver, const graph *graph)
{
    *solver =
        (struct distance_solver){.graph = graph,
                                 .first = calloc(graph->nodes.count + 2, sizeof *solver->first),
                                 .waiting = calloc(graph->nodes.count, sizeof *solver->waiting),
                                 .totals = calloc(graph->nodes.count, sizeof *solver->totals)};
    return solver->first && solver->waiting && solver->totals;
}

static void solver_free(distance_solver *solver)
{
    free(solver->first);
    free(solver->ends.items);
    free(solver->weights.items);
    free(solver->totals);
    free(solver->waiting);
    free(solver->wave.items);
    open_list_free(&solver->open);
}

/* Counts an arc or, once there is room for all, places it. */
static inline void add_arc(distance_solver *solver, uint32_t from, uint32_t to, double cost,
                           double scale)
{
    if (!solver->ends.count) {
        solver->first[(size_t)from + 2]++;
        return;
    }
    uint32_t slot = solver->first[(size_t)from + 1]++;
    solver->ends.items[slot] = to;
    solver->weights.items[slot] = (uint16_t)(scale > 0 ? MIN(cost * scale, UINT16_MAX) : 1);
}

static void add_arcs(distance_solver *solver, arc_direction direction, double scale)
{
    const graph *graph = solver->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        for (uint32_t i = 0; i < graph->nodes.items[node].count; i++) {
            edge out = graph_edge(graph, node, i);
            add_arc(solver, direction == FORWARDS ? node : out.to,
                    direction == FORWARDS ? out.to : node, out.cost, scale);
        }
}

/* Each arc weighs its cost times `scale`, rounded down and capped; with a scale of 0, each
 * weighs 1. */
static bool solver_set_arcs(distance_solver *solver, arc_direction direction, double scale)
{
    size_t nodes = solver->graph->nodes.count, arcs = 0;
    memset(solver->first, 0, (nodes + 2) * sizeof *solver->first);
    solver->ends.count = 0;
    add_arcs(solver, direction, scale);
    for (size_t i = 2; i < nodes + 2; i++)
        solver->first[i] = (uint32_t)(arcs += solver->first[i]);
    solver->ends.count = solver->weights.count = arcs;
    if (arcs > UINT32_MAX || !vec_trim(&solver->ends) || !vec_trim(&solver->weights))
        return false;
    add_arcs(solver, direction, scale);
    double weight = 0;
    for (size_t arc = 0; arc < arcs; arc++)
        weight += solver->weights.items[arc];
    solver->bucket_width = weight / (double)(arcs + 1);
    return true;
}

/* Follows up to ARC_BATCH arcs. Which of them help is hard to foretell, so they are all tested
 * first, with no branch. */
static inline bool spread(distance_solver *solver, uint32_t here, size_t first, size_t count)
{
    const uint32_t *ends = solver->ends.items + first;
    const uint16_t *weights = solver->weights.items + first;
    uint32_t *totals = solver->totals, good = 0;
#pragma GCC unroll 8
    while (count--)
        good = 2 * good + (here + weights[count] < totals[ends[count]]);
    for (; good; good &= good - 1) {
        int arc = __builtin_ctz(good);
        uint32_t node = ends[arc], total = here + weights[arc];
        totals[node] = MIN(total, totals[node]);
        solver->waiting[node] = true;
        if (!open_list_put(&solver->open, (float)total, node))
            return false;
    }
    return true;
}

/* Leaves in the wave, once each, the nodes that are waiting, and prefetches their arcs. */
static void drop_stale(distance_solver *solver)
{
    uint32_t *wave = solver->wave.items;
    size_t kept = 0;
    for (size_t i = 0; i < solver->wave.count; i++) {
        uint32_t node = wave[kept] = wave[i];
        __builtin_prefetch(solver->ends.items + solver->first[node]);
        __builtin_prefetch(solver->weights.items + solver->first[node]);
        kept += solver->waiting[node];
        solver->waiting[node] = false;
    }
    solver->wave.count = kept;
}

/* Finds the least total to each node. One above 2^31 may be given as less, but not below that. */
static bool solver_run(distance_solver *solver, uint32_t origin)
{
    memset(solver->totals, 0xFF, solver->graph->nodes.count * sizeof *solver->totals);
    solver->totals[origin] = 0;
    solver->waiting[origin] = true;
    open_list_clear(&solver->open, solver->bucket_width);
    bool room = open_list_put(&solver->open, 0, origin);
    while (room && (room = open_list_take(&solver->open, FLT_MAX, &solver->wave)) &&
           solver->wave.count) {
        drop_stale(solver);
        for (size_t i = 0; i < solver->wave.count; i++) {
            uint32_t node = solver->wave.items[i], here = MIN(solver->totals[node], UINT32_MAX / 2);
            for (size_t arc = solver->first[node], end = solver->first[node + 1]; arc < end;
                 arc += ARC_BATCH)
                room &= spread(solver, here, arc, MIN(end - arc, ARC_BATCH));
        }
    }
    return room;
}

/* ---- Landmarks ---- */

/* A node's connections with the main component, which is strongly connected and has the landmarks.
 */
enum {
    FROM_MAIN = 1 << FORWARDS,
    TO_MAIN = 1 << BACKWARDS,
    IN_MAIN = FROM_MAIN | TO_MAIN
};

/* Takes a seed's component for the main one, and gives its size: 0 when memory runs out.
 * Leaves in `totals` the number of steps to the seed. */
static size_t mark_component(distance_solver *solver, uint32_t seed, uint8_t *connections)
{
    size_t count = solver->graph->nodes.count, size = 0;
    memset(connections, 0, count);
    for (arc_direction direction = FORWARDS; direction <= BACKWARDS; direction++) {
        if (!solver_set_arcs(solver, direction, 0) || !solver_run(solver, seed))
            return 0;
        for (size_t node = 0; node < count; node++) {
            connections[node] |= (uint8_t)((solver->totals[node] != UNREACHED) << direction);
            size += connections[node] == IN_MAIN;
        }
    }
    return size;
}

/* A seed may fall on a roof or an islet, so several are tried. */
static bool find_main_component(distance_solver *solver, uint8_t *connections)
{
    size_t count = solver->graph->nodes.count, most = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < SEED_TRIES; i++) {
        uint32_t seed = (uint32_t)((count / 2 + (uint64_t)i * 0x9E3779B9) % count);
        size_t size = mark_component(solver, seed, connections);
        if (size == 0 || size > count / 2)
            return size != 0;
        best = size > most ? seed : best;
        most = MAX(most, size);
    }
    return mark_component(solver, best, connections) != 0;
}

static double cheapest_step(const graph *graph, uint32_t node)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < graph->nodes.items[node].count; i++)
        least = MIN(least, graph_edge(graph, node, i).cost);
    return least < INFINITY ? least : 0;
}

/* So that a few times a typical route's cost just fits. */
static void choose_unit(const distance_solver *solver, landmarks *landmarks)
{
    double steps = 0, nodes = 0, cost = 0;
    for (uint32_t node = 0; node < solver->graph->nodes.count; node++)
        if (landmarks->connections[node] == IN_MAIN) {
            steps += solver->totals[node];
            cost += cheapest_step(solver->graph, node);
            nodes++;
        }
    landmarks->step = cost / nodes;
    double unit = 4 * steps / nodes * landmarks->step / MAX_DISTANCE;
    landmarks->unit = unit > 0x1p-100 && unit < 0x1p100 ? unit : 1;
}

static cm_region main_extent(const graph *graph, const uint8_t *connections)
{
    cm_region extent = {0};
    for (size_t node = 0; node < graph->nodes.count; node++) {
        const graph_node *at = &graph->nodes.items[node];
        if (connections[node] == IN_MAIN)
            extent = region_union(extent, (cm_region){at->x, at->z, 1, 1});
    }
    return extent;
}

/* The main component's nearest node to one of the points spaced evenly round its extent. */
static uint32_t place_landmark(const graph *graph, const uint8_t *connections, cm_region extent,
                               int index)
{
    enum {
        EACH_SIDE = LANDMARKS / 4
    };
    int along = index % EACH_SIDE, side = index / EACH_SIDE;
    const int shares[4] = {along, EACH_SIDE, EACH_SIDE - along, 0};
    int64_t x = extent.x + extent.width * shares[side] / EACH_SIDE,
            z = extent.z + extent.height * shares[(side + 3) & 3] / EACH_SIDE, least = INT64_MAX;
    uint32_t best = 0;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const graph_node *at = &graph->nodes.items[node];
        int64_t gap = (at->x - x) * (at->x - x) + (at->z - z) * (at->z - z);
        if (gap < least && connections[node] == IN_MAIN) {
            least = gap;
            best = node;
        }
    }
    return best;
}

/* Fills every other entry of each row. */
static bool fill_rows(distance_solver *solver, landmarks *landmarks, arc_direction direction)
{
    const graph *graph = solver->graph;
    cm_region extent = main_extent(graph, landmarks->connections);
    if (!solver_set_arcs(solver, direction, FINE / landmarks->unit))
        return false;
    for (int i = direction == FORWARDS; i < LANDMARKS; i += 2) {
        if (!solver_run(solver, place_landmark(graph, landmarks->connections, extent, i)))
            return false;
        for (size_t node = 0; node < graph->nodes.count; node++) {
            uint32_t units = MIN(solver->totals[node] / FINE, (uint32_t)MAX_DISTANCE);
            landmarks->rows[node].of[i] =
                (uint16_t)(direction == FORWARDS ? MAX_DISTANCE - units : units);
        }
    }
    return true;
}

bool landmarks_begin(landmarks *landmarks, const graph *graph)
{
    ASSERT(graph->nodes.count && !graph->source);
    char *block = landmarks->block = calloc(graph->nodes.count + 1, sizeof(landmark_row));
    landmarks->connections = malloc(graph->nodes.count);
    if (!block || !landmarks->connections)
        return false;
    landmarks->rows = (landmark_row *)(block + -(uintptr_t)block % sizeof(landmark_row));
    distance_solver solver;
    bool done = solver_init(&solver, graph) && find_main_component(&solver, landmarks->connections);
    if (done)
        choose_unit(&solver, landmarks);
    solver_free(&solver);
    return done;
}

bool landmarks_measure(landmarks *landmarks, const graph *graph, arc_direction direction)
{
    distance_solver solver;
    bool done = solver_init(&solver, graph) && fill_rows(&solver, landmarks, direction);
    solver_free(&solver);
    return done;
}

void landmarks_free(landmarks *landmarks)
{
    free(landmarks->block);
    free(landmarks->connections);
    *landmarks = (struct landmarks){0};
}

bool landmarks_rule_out(const landmarks *landmarks, uint32_t start, uint32_t goal)
{
    unsigned from = landmarks->connections[start], to = landmarks->connections[goal];
    return (~from & to & TO_MAIN) || (from & ~to & FROM_MAIN);
}
