/* A router: its settings, its caches, and keeping those up to date with the map. */
#ifndef ROUTE_ROUTER_H
#define ROUTE_ROUTER_H

#include "base/arena.h"
#include "route/heuristic.h"
#include "route/occupancy.h"
#include "route/precompute.h"
#include "route/subgoal_search.h"

struct cm_router {
    mover mover;
    cm_walker *given; /* the walker that it was made with, or NULL */
    arena settings;   /* what the mover points to */
    cm_route_options options;
    bool current;                                  /* what follows agrees with these revisions */
    uint64_t terrain_revision, occupancy_revision; /* of the map */
    heuristic heuristic;
    graph lazy_graph;  /* of the mover's own steps, as far as searches have listed them */
    size_t most_edges; /* that a search for a route keeps in it */
    precompute *precompute;
    occupancy occupancy; /* of the precomputed graph */
    graph *graph;        /* whichever of those two is in use */
    astar search;
    subgoal_search *subgoals; /* of the precomputed flat ground; or NULL */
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

/* These give false when memory runs out. */

/* Chooses the graph, and starts a query from a surface where the walker stands. */
bool router_start_search(cm_router *router, cm_surface from, astar_query *query);
/* The cheapest of the steps between two surfaces, of which there must be one. */
bool router_cheapest_step(cm_router *router, cm_surface from, cm_surface to, const step **cheapest);
/* About nodes that the last search reached: the cost of the step from a node's parent, and whether
 * the walker may stop on one that is not the start. */
bool router_cost_from_parent(cm_router *router, uint32_t node, double *cost);
bool router_can_stop(cm_router *router, uint32_t node, bool *can_stop);

#endif
