#include "route/route_doors.h"
#include "map/fixture_fit.h"
#include "map/obstacles.h"
#include "route/find_route.h"
#include "route/goal_search.h"

#include <math.h>

/* A closed one before an open one. An aperture with neither a closed door nor hit points is only
 * an opening. */
static const cm_aperture *door_in(const cm_map *map, body_box body)
{
    const cm_aperture *door = closed_door_in(map, body);
    for (nearby near = nearby_start(map, RECORD_APERTURE, body.region);
         !door && (door = nearby_next(&near));)
        door = door->hp && boxes_overlap(body, door_box(door)) ? door : NULL;
    return door;
}

static cm_position position_of(const cm_waypoint *point)
{
    return (cm_position){point->at.x, point->at.z, point->y};
}

/* The door that a waypoint is in, or else a closed one that the step to it goes through or cuts the
 * corner of. */
static const cm_aperture *door_passed(const cm_map *map, const cm_walker *walker,
                                      const cm_route *route, size_t index)
{
    const cm_waypoint *point = &route->waypoints[index];
    body_box body = box_at(map, walker, position_of(point));
    const cm_aperture *door = door_in(map, body);
    if (door || !index)
        return door;
    if (point->link)
        return closed_door_across(map, cm_map_find_link(map, point->link),
                                  &(cm_walker){.height = walker->height}, NULL);
    body_box before = box_at(map, walker, position_of(point - 1));
    body.region = region_union(body.region, before.region);
    return closed_door_in(map, before) ? NULL : closed_door_in(map, body);
}

void name_doors(const cm_map *map, const cm_walker *walker, const cm_route *route,
                const char **names)
{
    for (size_t i = 0; i < route->count; i++) {
        const cm_aperture *door =
            map->tables.of[RECORD_APERTURE] ? door_passed(map, walker, route, i) : NULL;
        names[i] = door ? door->name : NULL;
    }
}

const char *name_record(const fault *fault, const char **name)
{
    *name = record_key_of(fault->record).name;
    switch (record_kind_of(fault->record)) {
    case RECORD_TOKEN:
        return "unit";
    case RECORD_ZONE:
        return "zone";
    default:
        return fault->reason == CM_REASON_BLOCKED_PATH ? "door" : "aperture";
    }
}

/* ---- The door that defeats a search ---- */

static bool has_closed_door(const cm_map *map)
{
    const cm_aperture *door;
    for (size_t i = 0; (door = cm_map_aperture(map, i)) && !door->closed; i++)
        continue;
    return door != NULL;
}

/* On a route that opens doors, the last closed one that the router's own walker can come to. */
static cm_status find_last_door(cm_router *router, const cm_route *opened, fault *bar,
                                cm_error *error)
{
    bool room = true;
    uint32_t end = NO_NODE;
    TRY(router_open(router, error));
    for (size_t next = opened->count; room && end == NO_NODE && --next;) {
        const cm_aperture *door = door_passed(router->map, &router->walker, opened, next);
        if (door && door->closed)
            room = search_for_goal(router->work, opened->waypoints[0].at,
                                   opened->waypoints[next - 1].at, router_horizon(router), &end);
        if (end != NO_NODE)
            *bar = (fault){CM_REASON_BLOCKED_PATH, .record = door};
    }
    return router_close(router, room, error);
}

static cm_status find_barring_door(cm_router *router, cm_surface from, cm_surface to, fault *bar,
                                   cm_error *error)
{
    cm_walker opener = router->walker;
    cm_router *other;
    const cm_route *opened;
    if (opener.opens_doors || !has_closed_door(router->map))
        return CM_OK;
    opener.struct_size = sizeof opener;
    opener.opens_doors = true;
    TRY(router_new(router->map, &opener, router->options, &other, error));
    other->allowance = router_horizon(router);
    cm_status status = router_find(other, from, to, DETAIL_IF_ALLOWED, &opened, error);
    if (status == CM_OK && opened->reason == CM_REASON_VALID)
        status = find_last_door(router, opened, bar, error);
    cm_router_free(other);
    return status;
}

cm_status name_barrier(cm_router *router, cm_surface from, cm_surface to, const cm_route *found,
                       const char **what, const char **name, cm_error *error)
{
    fault bar = router->at_goal;
    if (found->reason == CM_REASON_BLOCKED_PATH && bar.reason == CM_REASON_VALID)
        TRY(find_barring_door(router, from, to, &bar, error));
    if (bar.reason == CM_REASON_BLOCKED_PATH && bar.record)
        *what = name_record(&bar, name);
    return CM_OK;
}

cm_status cm_router_explain(cm_router *router, cm_surface from, cm_surface to,
                            const cm_route **route, const cm_route_details **details,
                            cm_error *error)
{
    const cm_route *found;
    *route = NULL;
    *details = NULL;
    TRY(cm_router_find(router, from, to, &found, error));
    if (!vec_reserve(&router->doors, found->count))
        return fail_memory(error);
    name_doors(router->map, &router->walker, found, router->doors.items);
    router->details = (cm_route_details){.doors = {router->doors.items, found->count}};
    TRY(name_barrier(router, from, to, found, &router->details.what, &router->details.name, error));
    *route = found;
    *details = &router->details;
    return CM_OK;
}
