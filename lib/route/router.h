/* A router's insides, and what the rest of the library may ask of one. */
#ifndef ROUTE_ROUTER_H
#define ROUTE_ROUTER_H

#include "base/arena.h"
#include "route/heuristic.h"
#include "route/precompute.h"
#include "route/subgoal_search.h"

struct cm_router {
    mover mover;
    cm_walker *given; /* the walker that it was made with, or NULL */
    arena settings;   /* what the mover points to */
    cm_route_options options;
    bool settled; /* the mover, the bound and the graph are up to date as of `revision` */
    uint64_t revision, units_revision; /* of the map */
    heuristic heuristic;
    graph graph; /* as far as it has been learnt; empty while the atlas is ready */
    precompute *precompute;
    astar search;
    size_t most_edges;           /* that a search for a route keeps in `graph` */
    subgoal_search *flat_ground; /* of the atlas's flat ground; or NULL */
    step_list steps;
    /* The last answer. */
    cm_route route;
    VEC(cm_waypoint) waypoints;
    VEC(cm_reach) places;
    fault at_start, at_goal; /* why it may not stop there; or CM_REASON_VALID */
    cm_route_details details;
    VEC(const char *) doors;
};

/* cm_router_new and cm_router_set_options at once. */
cm_status router_new(const cm_map *map, const cm_walker *walker, cm_route_options options,
                     cm_router **router, cm_error *error);

/* Brings the router up to date with its map. Every question starts with this. */
cm_status router_catch_up(cm_router *router, cm_error *error);

/* The graph to search: the atlas's if that is ready. */
graph *router_graph(cm_router *router);

/* What a step counts against a route: 0 or more, or NAN when memory runs out. */
typedef double step_penalty(void *context, cm_surface from, const step *step);

typedef struct objective {
    step_penalty *penalty;
    void *context;
    double limit; /* of cost; it may be INFINITY */
} objective;

/* As cm_router_find, but for the cheapest of the routes within the limit that have the least
 * penalty. With very many to weigh it is a good one, or may be missed. If none is found, there are
 * no waypoints. */
cm_status router_find_least(cm_router *router, cm_surface from, cm_surface to,
                            const objective *objective, const cm_route **route, cm_error *error);

#endif
