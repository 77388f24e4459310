/* Units, laid over a graph that was listed from the terrain alone. Units only take steps away or
 * make them dearer, so it is enough to mark the nodes near them: a search lists the steps from
 * those anew, and the graph's landmarks stay admissible. */
#ifndef ROUTE_OCCUPANCY_H
#define ROUTE_OCCUPANCY_H

#include "route/graph.h"

/* Start from {0}. */
typedef struct occupancy {
    const graph *graph;  /* NULL until it is marked */
    bool *near_unit;     /* by node, and true too where units have been; NULL if there are none */
    size_t changes_left; /* to follow, before marking afresh */
} occupancy;

/* Marks a complete graph, unless that is done. False when memory runs out. */
bool occupancy_mark(occupancy *occupancy, const graph *graph, const mover *mover);
/* Allows for the units that are now in a changed region. */
void occupancy_follow(occupancy *occupancy, const mover *mover, cm_region changed);
void occupancy_clear(occupancy *occupancy);

#endif
