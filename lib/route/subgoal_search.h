/* Routes on flat ground, by A* over its subgoal graph. */
#ifndef ROUTE_SUBGOAL_SEARCH_H
#define ROUTE_SUBGOAL_SEARCH_H

#include "route/flat_ground.h"

/* One thread's room to search in. */
typedef struct subgoal_search subgoal_search;

typedef struct subgoal_route {
    bool found;
    int64_t steps[2]; /* straight and diagonal; all cheapest routes have the same */
} subgoal_route;

/* NULL when memory runs out. It may be freed after the ground is. */
subgoal_search *subgoal_search_new(flat_ground *ground);
void subgoal_search_free(subgoal_search *search);

/* These give false when memory runs out. */

/* The ground must hold both surfaces. */
bool subgoal_search_run(subgoal_search *search, cm_surface from, cm_surface to, bool to_trace,
                        subgoal_route *route);
/* After a route has been found `to_trace`, sets the x and z of each waypoint, both ends included.
 * Of all the cheapest routes it is the one that route/astar.h would choose. */
bool subgoal_search_trace(subgoal_search *search, cm_waypoint *waypoints, size_t count);

#endif
