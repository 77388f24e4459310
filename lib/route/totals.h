/* The total of a route, which the alternating metric rounds down to whole tiles. Searches add up
 * steps that are not rounded: the least sum has the least total. */
#ifndef ROUTE_TOTALS_H
#define ROUTE_TOTALS_H

#include "route/step.h"

/* What a sum of steps' costs, or of their distances, counts as. */
double total_of_sum(const mover *mover, double sum);
/* The greatest sum whose total is within a limit, which may be INFINITY. */
double greatest_sum(const mover *mover, double limit);
/* Gives each waypoint what its step adds to the totals, in place of that step's own figures. */
void round_waypoints(const mover *mover, cm_waypoint *waypoints, size_t count);

#endif
