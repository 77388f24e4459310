#include "route/find_route.h"
#include "route/flat_route.h"
#include "route/goal_search.h"
#include "route/totals.h"

/* The most that the way to the nearest place may cost. If the goal is past the horizon even in a
 * straight line, a place out there would be of no use. */
static double nearest_limit(const cm_router *router, cm_surface from, cm_surface to)
{
    double horizon = router_horizon(router);
    bool far = squared_distance(router->map, surface_position(router->map, from),
                                surface_position(router->map, to)) > horizon * horizon;
    return far || router->route.reason == CM_REASON_INSUFFICIENT_MOVEMENT
               ? router->allowance + SLACK
               : horizon;
}

static bool end_nearest(cm_router *router, cm_surface from, cm_surface to)
{
    double limit = nearest_limit(router, from, to);
    uint32_t end;
    grid_status flat = search_flat_nearest(router, from, to, limit);
    if (flat != GRID_UNSUITED)
        return flat == GRID_DONE;
    return search_for_nearest(router->work, from, to, greatest_sum(&router->work->mover, limit),
                              &end) &&
           waypoints_from_search(router, end);
}

/* Flat ground can tell much sooner than a flood that a route exists. */
static bool is_enclosed(cm_router *router, cm_surface from, cm_surface to, bool *enclosed)
{
    router->route.reason = CM_REASON_BLOCKED_PATH;
    return search_flat_ground(router, from, to, INFINITY, false) != GRID_NO_MEMORY &&
           (router->route.reason == CM_REASON_VALID ||
            search_for_enclosure(router->work, from, to, enclosed));
}

/* There is no route within the horizon. */
static bool give_up(cm_router *router, cm_surface from, cm_surface to, route_detail detail)
{
    bool blocked = router->allowance == INFINITY;
    cm_route *route = &router->route;
    if (!blocked && !is_enclosed(router, from, to, &blocked))
        return false;
    *route =
        (cm_route){.reason = blocked ? CM_REASON_BLOCKED_PATH : CM_REASON_INSUFFICIENT_MOVEMENT};
    bool room = detail != DETAIL_ALL || end_nearest(router, from, to);
    if (!blocked)
        route->cost = route->distance = INFINITY;
    return room;
}

static bool search_graph(cm_router *router, cm_surface from, cm_surface to, double limit)
{
    uint32_t end;
    if (!workspace_prepare(router->work, false) ||
        !search_for_goal(router->work, from, to, greatest_sum(&router->work->mover, limit), &end))
        return false;
    if (end == NO_NODE)
        return true;
    router->route.reason = CM_REASON_VALID;
    return waypoints_from_search(router, end);
}

static bool search(cm_router *router, cm_surface from, cm_surface to, route_detail detail)
{
    cm_route *route = &router->route;
    double horizon = router_horizon(router);
    if (router->at_goal.reason != CM_REASON_VALID)
        return detail != DETAIL_ALL ||
               (workspace_prepare(router->work, false) && end_nearest(router, from, to));
    double limit = detail == DETAIL_IF_ALLOWED ? router->allowance + 2 * SLACK : horizon;
    grid_status flat = search_flat_ground(router, from, to, limit, detail != DETAIL_COST);
    if (flat == GRID_NO_MEMORY || (flat == GRID_UNSUITED && !search_graph(router, from, to, limit)))
        return false;
    if (route->reason != CM_REASON_VALID || (flat == GRID_DONE && route->cost > horizon)) {
        if (detail != DETAIL_IF_ALLOWED)
            return give_up(router, from, to, detail);
        route->reason = CM_REASON_BLOCKED_PATH;
    } else if (route->cost > router->allowance + SLACK) {
        route->reason = CM_REASON_INSUFFICIENT_MOVEMENT;
    }
    return true;
}

cm_status router_find(cm_router *router, cm_surface from, cm_surface to, route_detail detail,
                      const cm_route **route, cm_error *error)
{
    *route = NULL;
    TRY(router_begin_query(router, &from, &to, error));
    TRY(router_close(router, search(router, from, to, detail), error));
    cm_route *found = &router->route;
    if (detail == DETAIL_COST)
        *found = (cm_route){found->reason, found->cost, found->distance, NULL, 0};
    *route = found;
    return CM_OK;
}

cm_status cm_router_find(cm_router *router, cm_surface from, cm_surface to, const cm_route **route,
                         cm_error *error)
{
    return router_find(router, from, to, DETAIL_ALL, route, error);
}

cm_status cm_router_measure(cm_router *router, cm_surface from, cm_surface to,
                            const cm_route **route, cm_error *error)
{
    return router_find(router, from, to, DETAIL_COST, route, error);
}
