#include "route/route_query.h"
#include "map/place.h"
#include "route/fault_names.h"
#include "route/totals.h"

#include <stdlib.h>

static const char *fault_words(const mover *mover, const fault *fault)
{
    if (fault->trouble)
        return fault->trouble;
    switch (fault->reason) {
    case CM_REASON_UNSUPPORTED_MOVEMENT_MODE:
        return mover->walker.fly.enabled ? "its mode is not fly" : "the walker cannot fly";
    case CM_REASON_OUT_OF_BOUNDS:
        return "the footprint would leave the map";
    case CM_REASON_COLLISION:
        if (fault->layer)
            return "it is inside ";
        return mover->unit ? "a unit is there"
                           : "a unit is there, and is not named as the one that moves";
    case CM_REASON_INSUFFICIENT_CLEARANCE:
        return fault->layer ? "there is too little room under " : "there is too little room";
    case CM_REASON_BLOCKED_PATH:
        if (fault->panel)
            return "a panel is across it: ";
        if (fault->record)
            return "it is in the closed door ";
        return meets_requirement(mover, fault->at)
                   ? "it is not the topmost layer"
                   : "the required improvement is missing or pillaged";
    default:
        return fault->layer ? "it is in " : "the ground is impassable, too deep or too steep";
    }
}

/* Notes why the walker may not stop there. That is an error only at a goal which it
 * could not step onto, were no unit there. */
static cm_status check_end(cm_router *router, cm_surface *at, bool is_goal, cm_error *error)
{
    mover *mover = &router->work->mover;
    const char *role = is_goal ? "goal" : "start";
    place place = place_of(*at);
    cm_status status = place_locate_or_air(mover->map, &place, CM_INVALID, at, error);
    if (status != CM_OK) {
        error_prefix(error, "the %s", role);
        error_give_reason(error, map_contains(mover->map, place.x, place.z)
                                     ? CM_REASON_IMPASSABLE_TERRAIN
                                     : CM_REASON_OUT_OF_BOUNDS);
        return status;
    }
    stance stance;
    fault fault;
    if (!mover_gather_round(mover, at->x, at->z))
        return fail_memory(error);
    *at = mover->modes & FLYING ? grounded(mover, *at) : *at;
    if (!stance_take_anywhere(mover, *at, &stance, &fault))
        return fail_memory(error);
    bool stands = fault.reason == CM_REASON_VALID;
    fault = fault_known_to(mover->map, stands ? stance.stop : fault, mover->as_team);
    if (fault.disguise) /* as in any wall */
        fault.reason = CM_REASON_INSUFFICIENT_CLEARANCE;
    *(is_goal ? &router->at_goal : &router->at_start) = fault;
    if (stands && !is_goal)
        router->starts_on_hazard = stance.hazard;
    if (is_goal ? fault.reason == CM_REASON_VALID ||
                      (fault.reason == CM_REASON_COLLISION && !fault.layer) ||
                      (stands && fault.reason == CM_REASON_BLOCKED_PATH)
                : stands)
        return CM_OK;
    const cm_aperture *door = fault.reason == CM_REASON_BLOCKED_PATH ? fault.record : NULL;
    error_set(error, CM_INVALID, "the %s, %s, cannot be %s: %s%s", role, PLACE_TEXT(*at),
              is_air(*at) ? "flown in" : "stood on", fault_words(mover, &fault),
              door          ? door->name
              : fault.panel ? fault.panel
              : fault.layer ? fault.layer
                            : "");
    error_give_reason(error, fault.reason);
    return CM_INVALID;
}

cm_status router_begin_query(cm_router *router, cm_surface *from, cm_surface *to, cm_error *error)
{
    router->at_goal.reason = CM_REASON_VALID;
    TRY(router_open(router, error));
    cm_status status = check_end(router, from, false, error);
    if (status == CM_OK && to)
        status = check_end(router, to, true, error);
    if (status != CM_OK) {
        (void)router_close(router, status != CM_NO_MEMORY, NULL);
        return status;
    }
    bool taken = router->at_goal.reason == CM_REASON_COLLISION;
    router->route = (cm_route){.reason = taken ? CM_REASON_COLLISION : CM_REASON_BLOCKED_PATH};
    return CM_OK;
}

/* All at once, which is quicker than waiting for each in turn. */
ALWAYS_INLINE void prefetch_layers(const cm_router *router)
{
    for (size_t i = 0; i < router->waypoints.count; i++) {
        cm_surface at = router->waypoints.items[i].at;
        if (!is_air(at))
            PREFETCH(map_column(router->map, at.x, at.z).layers + at.layer);
    }
}

static bool take_footing(mover *mover, cm_surface at, stance *stance)
{
    return ((mover->walker.size == 1 && !has_links(mover)) ||
            mover_gather_round(mover, at.x, at.z)) &&
           (is_air(at) || stance_footing(mover, at, stance));
}

/* Listing every step from each waypoint would outlast a quick search. So where only a walk can be
 * meant, two stances tell the rest. */
bool waypoints_complete(cm_router *router)
{
    mover *mover = &router->work->mover;
    cm_route *route = &router->route;
    bool walks_on = true;
    stance stances[2];
    route->cost = route->distance = 0;
    prefetch_layers(router);
    for (size_t i = 0; i < router->waypoints.count; i++) {
        cm_waypoint *point = &router->waypoints.items[i];
        stance *here = &stances[i & 1], *before = &stances[~i & 1];
        bool walked = walks_on && point->mode == CM_MODE_WALK;
        if (!take_footing(mover, point->at, here))
            return false;
        double y = is_air(point->at) ? air_height(point->at) : face_centre(here->under[0]->top);
        walks_on = !has_links(mover) || !may_take_link(mover, point->at);
        if (i == 0) {
            *point = (cm_waypoint){.at = point->at, .hazard = router->starts_on_hazard};
        } else if (!walked) {
            const step *step;
            if (!workspace_cheapest_step(router->work, point[-1].at, point->at, &step))
                return false;
            *point = step_waypoint(mover->map, step);
        } else {
            int direction = direction_of(point->at.x - before->at.x, point->at.z - before->at.z);
            point->distance =
                step_distance(stance_half_length(mover, before, direction),
                              stance_half_length(mover, here, direction_opposite(direction)));
            point->mode = (uint8_t)mode_of_walk(mover, before, here);
        }
        point->y = y;
    }
    round_waypoints(mover, router->waypoints.items, router->waypoints.count);
    for (size_t i = 0; i < router->waypoints.count; i++) {
        route->cost += router->waypoints.items[i].cost;
        route->distance += router->waypoints.items[i].distance;
    }
    route->waypoints = router->waypoints.items;
    route->count = router->waypoints.count;
    return true;
}

bool waypoints_from_search(cm_router *router, uint32_t end)
{
    astar *search = &router->work->search;
    size_t count = 1;
    for (uint32_t node = end; search->labels.items[node].parent != node;
         node = search->labels.items[node].parent)
        count++;
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count))
        return false;
    router->waypoints.count = count;
    for (uint32_t node = end; count--; node = search->labels.items[node].parent) {
        cm_waypoint *point = &router->waypoints.items[count];
        edge last = {.tiebreak = TIEBREAK_SIDE};
        if (count && !astar_last_edge(search, node, &last))
            return false;
        *point = (cm_waypoint){node_surface(search->graph, node), .cost = last.cost,
                               .hazard = last.tiebreak >= TIEBREAK_HAZARD,
                               .mode = is_tiebreak_of_walk(last.tiebreak) ? CM_MODE_WALK
                                                                          : SOME_OTHER_MODE};
    }
    return waypoints_complete(router);
}
