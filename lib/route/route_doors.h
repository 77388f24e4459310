/* The doors on a route, and what bars one. */
#ifndef ROUTE_ROUTE_DOORS_H
#define ROUTE_ROUTE_DOORS_H

#include "route/step.h"

typedef struct route_to_name {
    const cm_map *map;
    const cm_walker *walker; /* its size must not be 0 */
    const char *team;        /* that is told of no secret door; or NULL */
    const cm_route *route;
    const clipped_line *lines; /* followed to each waypoint; NULL if from centre to centre */
} route_to_name;

/* Fills in a name, or NULL, for each waypoint. The names are the map's. */
void name_doors(const route_to_name *job, const char **names);

/* Names all that bars the way, if one thing does, for the route that `router` has just found. That
 * may take a second search. */
cm_status name_barrier(cm_router *router, cm_surface from, cm_surface to, const cm_route *found,
                       const char **what, const char **name, cm_error *error);

#endif
