/* A router's answer on flat ground. */
#ifndef ROUTE_FLAT_ROUTE_H
#define ROUTE_FLAT_ROUTE_H

#include "route/route_query.h"

/* If done, and there is a route, the answer is just what a search of the graph would give. */
grid_status search_flat_ground(cm_router *router, cm_surface from, cm_surface to, bool in_full);

#endif
