/* Answers a router's questions by the method for flat ground, where that suits. */
#ifndef ROUTE_GRID_ROUTE_H
#define ROUTE_GRID_ROUTE_H

#include "route/router.h"

/* Between two surfaces that the walker can stop on. If done, and there is a route, the router's
 * answer is just what a search of the graph would give, with waypoints only if `in_full`. */
grid_status find_grid_route(cm_router *router, cm_surface from, cm_surface to, bool in_full);

#endif
