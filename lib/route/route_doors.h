/* The doors on a route, and what bars one. */
#ifndef ROUTE_ROUTE_DOORS_H
#define ROUTE_ROUTE_DOORS_H

#include "route/step.h"

/* Fills in a name, or NULL, for each waypoint. The names are the map's. The walker's size must not
 * be 0. */
void name_doors(const cm_map *map, const cm_walker *walker, const cm_route *route,
                const char **names);

/* What a fault's record is, in the words of cm_verdict. */
const char *name_record(const fault *fault, const char **name);

/* Names all that bars the way, if one thing does, for the route that `router` has just found. That
 * may take a second search. */
cm_status name_barrier(cm_router *router, cm_surface from, cm_surface to, const cm_route *found,
                       const char **what, const char **name, cm_error *error);

#endif
