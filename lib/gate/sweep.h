/* Takes a walker along straight segments, until something stops it. */
#ifndef GATE_SWEEP_H
#define GATE_SWEEP_H

#include "gate/line.h"

/* A surface that the segment in hand can reach, by its cheapest way. */
typedef struct trail {
    cm_waypoint waypoint;
    double total;
    size_t before;
} trail;

/* Start from {0}, and mover_init. */
typedef struct sweep {
    mover mover;
    VEC(cm_waypoint) route;
    fault fault;
    bool arrived;   /* so that any fault is one of stopping */
    bool diagonals; /* whether the walker's searches take them */
    step_list steps, flank_steps;
    VEC(trail) trails;
} sweep;

/* Each gives false when memory runs out. They add to the route as far as it is legal, and set the
 * fault if it goes no further. A goal's layer of -1 is whichever floor the segment arrives on. */
bool sweep_start(sweep *sweep, cm_surface start);
bool sweep_to(sweep *sweep, cm_surface goal);
/* Checks that the walker may stop where it is. */
bool sweep_stop(sweep *sweep);
void sweep_free(sweep *sweep);

/* Names what keeps a walker at `at` from the next column of a line, or from the goal in it. */
bool diagnose(mover *mover, cm_surface at, line line, cm_surface goal, fault *fault);

#endif
