/* Floods a complete graph, many times over, with its costs cut down to small whole numbers. */
#ifndef ROUTE_LANDMARK_DISTANCES_H
#define ROUTE_LANDMARK_DISTANCES_H

#include "route/graph.h"
#include "route/open_list.h"

#define UNREACHED UINT32_MAX

typedef enum arc_direction {
    FORWARDS,
    BACKWARDS
} arc_direction;

typedef struct distance_solver {
    const graph *graph;
    uint32_t *first; /* where each node's arcs start */
    VEC(uint32_t) ends;
    VEC(uint16_t) weights;
    double grain;
    open_list open;
    node_list wave;
    bool *waiting;    /* by node */
    uint32_t *totals; /* by node, from the last flood */
} distance_solver;

/* These give false when memory runs out. Close a survey even then. */
bool solver_init(distance_solver *distance_solver, const graph *graph);
void solver_free(distance_solver *distance_solver);
/* Sets how floods follow edges. Each weighs its cost times `scale`, rounded down and capped; with a
 * scale of 0, each weighs 1. */
bool solver_set_arcs(distance_solver *distance_solver, arc_direction arc_direction, double scale);
/* Finds the least total to each node. One above 2^31 may be given as less, but not below that. */
bool solver_run(distance_solver *distance_solver, uint32_t origin);

#endif
