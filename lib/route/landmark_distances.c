#include "route/landmark_distances.h"

#include <float.h>
#include <stdlib.h>

enum {
    EDGE_BATCH = 32
};

bool solver_init(distance_solver *distance_solver, const graph *graph)
{
    *distance_solver = (struct distance_solver){
        .graph = graph,
        .first = calloc(graph->nodes.count + 2, sizeof *distance_solver->first),
        .waiting = calloc(graph->nodes.count, sizeof *distance_solver->waiting),
        .totals = calloc(graph->nodes.count, sizeof *distance_solver->totals)};
    return distance_solver->first && distance_solver->waiting && distance_solver->totals;
}

void solver_free(distance_solver *distance_solver)
{
    free(distance_solver->first);
    free(distance_solver->ends.items);
    free(distance_solver->weights.items);
    free(distance_solver->totals);
    free(distance_solver->waiting);
    free(distance_solver->wave.items);
    open_list_free(&distance_solver->open);
}

/* Counts an arc or, once there is room for all, places it. */
static inline void add_arc(distance_solver *distance_solver, uint32_t from, uint32_t to,
                           double cost, double scale)
{
    if (!distance_solver->ends.count) {
        distance_solver->first[(size_t)from + 2]++;
        return;
    }
    uint32_t slot = distance_solver->first[(size_t)from + 1]++;
    distance_solver->ends.items[slot] = to;
    distance_solver->weights.items[slot] =
        (uint16_t)(scale > 0 ? MIN(cost * scale, UINT16_MAX) : 1);
}

static void add_arcs(distance_solver *distance_solver, arc_direction arc_direction, double scale)
{
    const graph *graph = distance_solver->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        for (uint32_t i = 0; i < graph->nodes.items[node].count; i++) {
            edge out = graph_edge(graph, node, i);
            add_arc(distance_solver, arc_direction == FORWARDS ? node : out.to,
                    arc_direction == FORWARDS ? out.to : node, out.cost, scale);
        }
}

bool solver_set_arcs(distance_solver *distance_solver, arc_direction arc_direction, double scale)
{
    size_t nodes = distance_solver->graph->nodes.count, arcs = 0;
    memset(distance_solver->first, 0, (nodes + 2) * sizeof *distance_solver->first);
    distance_solver->ends.count = 0;
    add_arcs(distance_solver, arc_direction, scale);
    for (size_t i = 2; i < nodes + 2; i++)
        distance_solver->first[i] = (uint32_t)(arcs += distance_solver->first[i]);
    distance_solver->ends.count = distance_solver->weights.count = arcs;
    if (arcs > UINT32_MAX || !vec_trim(&distance_solver->ends) ||
        !vec_trim(&distance_solver->weights))
        return false;
    add_arcs(distance_solver, arc_direction, scale);
    double weight = 0;
    for (size_t arc = 0; arc < arcs; arc++)
        weight += distance_solver->weights.items[arc];
    distance_solver->grain = weight / (double)(arcs + 1);
    return true;
}

/* Follows up to EDGE_BATCH arcs. Which of them help is hard to foretell, so they are sifted first,
 * with no branch. */
static inline bool spread(distance_solver *distance_solver, uint32_t here, size_t first,
                          size_t count)
{
    const uint32_t *ends = distance_solver->ends.items + first;
    const uint16_t *weights = distance_solver->weights.items + first;
    uint32_t *totals = distance_solver->totals, good = 0;
#pragma GCC unroll 8
    while (count--)
        good = 2 * good + (here + weights[count] < totals[ends[count]]);
    for (; good; good &= good - 1) {
        int arc = __builtin_ctz(good);
        uint32_t node = ends[arc], total = here + weights[arc];
        totals[node] = MIN(total, totals[node]);
        distance_solver->waiting[node] = true;
        if (!open_list_put(&distance_solver->open, (float)total, node))
            return false;
    }
    return true;
}

/* Leaves in the wave, once each, the nodes that are waiting, and asks early for their arcs. */
static void drop_stale(distance_solver *distance_solver)
{
    uint32_t *wave = distance_solver->wave.items;
    size_t kept = 0;
    for (size_t i = 0; i < distance_solver->wave.count; i++) {
        uint32_t node = wave[kept] = wave[i];
        __builtin_prefetch(distance_solver->ends.items + distance_solver->first[node]);
        __builtin_prefetch(distance_solver->weights.items + distance_solver->first[node]);
        kept += distance_solver->waiting[node];
        distance_solver->waiting[node] = false;
    }
    distance_solver->wave.count = kept;
}

bool solver_run(distance_solver *distance_solver, uint32_t origin)
{
    memset(distance_solver->totals, 0xFF,
           distance_solver->graph->nodes.count * sizeof *distance_solver->totals);
    distance_solver->totals[origin] = 0;
    distance_solver->waiting[origin] = true;
    open_list_clear(&distance_solver->open, distance_solver->grain);
    bool room = open_list_put(&distance_solver->open, 0, origin);
    while (room &&
           (room = open_list_take(&distance_solver->open, FLT_MAX, &distance_solver->wave)) &&
           distance_solver->wave.count) {
        drop_stale(distance_solver);
        for (size_t i = 0; i < distance_solver->wave.count; i++) {
            uint32_t node = distance_solver->wave.items[i],
                     here = MIN(distance_solver->totals[node], UINT32_MAX / 2);
            for (size_t arc = distance_solver->first[node], end = distance_solver->first[node + 1];
                 arc < end; arc += EDGE_BATCH)
                room &= spread(distance_solver, here, arc, MIN(end - arc, EDGE_BATCH));
        }
    }
    return room;
}
