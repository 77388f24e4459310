/* The route that a subgoal search has found, as its `bends`: cells from the goal back to the start,
 * each in a straight or diagonal line from the last. These give false when memory runs out. */
#ifndef ROUTE_SUBGOAL_TRACE_H
#define ROUTE_SUBGOAL_TRACE_H

#include "route/subgoal_search.h"

bool trace_any_route(subgoal_search *search);
/* Of all the cheapest routes, the one that route/astar.h would choose. The search must have kept
 * all ties. */
bool trace_chosen_route(subgoal_search *search);

#endif
