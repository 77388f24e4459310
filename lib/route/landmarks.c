#include "route/landmarks.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_DISTANCE = UINT16_MAX, /* stands for all greater costs too, and for no route */
    FINE = 16,                 /* parts of a unit, in which floods count */
    SEED_TRIES = 8
};

/* Ties. The mainland is all that has a route both to and from the landmarks. */
enum {
    FROM_MAIN = 1 << FORWARDS,
    TO_MAIN = 1 << BACKWARDS,
    IN_MAIN = FROM_MAIN | TO_MAIN
};

/* Takes a seed's ties for the mainland's, and gives the size of that: 0 when memory runs out.
 * Leaves in `totals` the number of steps to the seed. */
static size_t mark_component(distance_solver *distance_solver, uint32_t seed, uint8_t *connections)
{
    size_t count = distance_solver->graph->nodes.count, size = 0;
    memset(connections, 0, count);
    for (arc_direction arc_direction = FORWARDS; arc_direction <= BACKWARDS; arc_direction++) {
        if (!solver_set_arcs(distance_solver, arc_direction, 0) ||
            !solver_run(distance_solver, seed))
            return 0;
        for (size_t node = 0; node < count; node++) {
            connections[node] |=
                (uint8_t)((distance_solver->totals[node] != UNREACHED) << arc_direction);
            size += connections[node] == IN_MAIN;
        }
    }
    return size;
}

/* A seed may fall on a roof or an islet, so several are tried. */
static bool find_main_component(distance_solver *distance_solver, uint8_t *connections)
{
    size_t count = distance_solver->graph->nodes.count, most = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < SEED_TRIES; i++) {
        uint32_t seed = (uint32_t)((count / 2 + (uint64_t)i * 0x9E3779B9) % count);
        size_t size = mark_component(distance_solver, seed, connections);
        if (size == 0 || size > count / 2)
            return size != 0;
        best = size > most ? seed : best;
        most = MAX(most, size);
    }
    return mark_component(distance_solver, best, connections) != 0;
}

static double cheapest_step(const graph *graph, uint32_t node)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < graph->nodes.items[node].count; i++)
        least = MIN(least, graph_edge(graph, node, i).cost);
    return least < INFINITY ? least : 0;
}

/* So that a few times a typical route's cost just fits. */
static void choose_unit(const distance_solver *distance_solver, landmarks *landmarks)
{
    double steps = 0, nodes = 0, cost = 0;
    for (uint32_t node = 0; node < distance_solver->graph->nodes.count; node++)
        if (landmarks->connections[node] == IN_MAIN) {
            steps += distance_solver->totals[node];
            cost += cheapest_step(distance_solver->graph, node);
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

/* The mainland's nearest node to one of the points spaced evenly round its extent. */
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
static bool fill_rows(distance_solver *distance_solver, landmarks *landmarks,
                      arc_direction arc_direction)
{
    const graph *graph = distance_solver->graph;
    cm_region extent = main_extent(graph, landmarks->connections);
    if (!solver_set_arcs(distance_solver, arc_direction, FINE / landmarks->unit))
        return false;
    for (int i = arc_direction == FORWARDS; i < LANDMARKS; i += 2) {
        if (!solver_run(distance_solver, place_landmark(graph, landmarks->connections, extent, i)))
            return false;
        for (size_t node = 0; node < graph->nodes.count; node++) {
            uint32_t units = MIN(distance_solver->totals[node] / FINE, (uint32_t)MAX_DISTANCE);
            landmarks->rows[node].of[i] =
                (uint16_t)(arc_direction == FORWARDS ? MAX_DISTANCE - units : units);
        }
    }
    return true;
}

bool landmarks_begin(landmarks *landmarks, const graph *graph)
{
    char *block = landmarks->block = calloc(graph->nodes.count + 1, sizeof(landmark_row));
    landmarks->connections = malloc(graph->nodes.count);
    if (!block || !landmarks->connections)
        return false;
    landmarks->rows = (landmark_row *)(block + -(uintptr_t)block % sizeof(landmark_row));
    distance_solver distance_solver;
    bool done = solver_init(&distance_solver, graph) &&
                find_main_component(&distance_solver, landmarks->connections);
    if (done)
        choose_unit(&distance_solver, landmarks);
    solver_free(&distance_solver);
    return done;
}

bool landmarks_measure(landmarks *landmarks, const graph *graph, arc_direction arc_direction)
{
    distance_solver distance_solver;
    bool done = solver_init(&distance_solver, graph) &&
                fill_rows(&distance_solver, landmarks, arc_direction);
    solver_free(&distance_solver);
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
