/* The resource-constrained shortest path, by label setting: the route of least penalty, such as
 * metres seen by enemies, whose cost is within a limit. It is A* in order of penalty, cost and
 * tiebreak, and each node keeps its Pareto labels: those with more penalty than the ones before,
 * for less cost. */
#ifndef ROUTE_CONSTRAINED_SEARCH_H
#define ROUTE_CONSTRAINED_SEARCH_H

#include "route/step.h"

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
