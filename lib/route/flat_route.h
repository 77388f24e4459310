/* A router's answers on flat ground. If one is done, it is just what a search of the graph would
 * give. Otherwise the router's route is as it was. */
#ifndef ROUTE_FLAT_ROUTE_H
#define ROUTE_FLAT_ROUTE_H

#include "route/route_query.h"

/* Sets the route and makes it valid, unless there is none. A route that costs more than `limit` may
 * count as none. */
grid_status search_flat_ground(cm_router *router, cm_surface from, cm_surface to, double limit,
                               bool in_full);
/* Sets the route, but not its reason, to the place that search_for_nearest would choose. The goal
 * itself must be ruled out already. */
grid_status search_flat_nearest(cm_router *router, cm_surface from, cm_surface to, double limit);

#endif
