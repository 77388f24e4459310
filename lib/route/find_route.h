/* The cheapest route, or the nearest place when there is none: by the subgoal graph on flat ground,
 * and otherwise by A*. */
#ifndef ROUTE_FIND_ROUTE_H
#define ROUTE_FIND_ROUTE_H

#include "route/router.h"

typedef enum route_detail {
    DETAIL_COST,       /* as cm_router_measure */
    DETAIL_IF_ALLOWED, /* a route that is not CM_REASON_VALID tells nothing more */
    DETAIL_ALL         /* as cm_router_find */
} route_detail;

cm_status router_find(cm_router *router, cm_surface from, cm_surface to, route_detail detail,
                      const cm_route **route, cm_error *error);

/* The most that a route may cost and still be sought. It lies past the allowance, so that a caller
 * can be told how much too dear a route is. */
static inline double router_horizon(const cm_router *router)
{
    return 2 * router->allowance + 100;
}

#endif
