#include "route/flat_route.h"
#include "route/flat_search.h"

enum {
    NEAREST_RADIUS = 16,  /* columns round a goal in which its nearest place is sought */
    NEAREST_SWEEPS = 4,   /* expansions of every subgoal that seeking it may take, */
    FEW_EXPANSIONS = 1024 /* and so many more */
};

typedef struct flat_query {
    cm_router *router;
    flat_search search;
    grid_point from, to;
    double limit;
    bool in_full;
} flat_query;

/* ---- A route ---- */

/* All but its place. */
static cm_waypoint level_step(const flat_level *level, bool diagonal)
{
    double half = level->halves[diagonal];
    float top[4];
    face_fill(top, level->y);
    return (cm_waypoint){.y = face_centre(top),
                         .cost = step_cost(0, level->multiplier, half, level->multiplier, half),
                         .distance = step_distance(half, half)};
}

/* `steps` are a straight and a diagonal one. */
static bool list_waypoints(const flat_query *query, const cm_waypoint *steps, size_t count)
{
    cm_router *router = query->router;
    const grid_point_list *bends = &query->search.subgoals->bends;
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count))
        return false;
    router->route.waypoints = router->waypoints.items;
    router->route.count = router->waypoints.count = count;
    cm_waypoint *point = router->waypoints.items + count;
    grid_point at = bends->items[0];
    for (const grid_point *bend = bends->items; bend < vec_end(bends); bend++) {
        int32_t dx = ORDER(bend->x, at.x), dz = ORDER(bend->z, at.z);
        for (; !same_point(at, *bend); at.x += dx, at.z += dz) {
            *--point = steps[dx && dz];
            point->at = floor_surface(query->search.level, at);
        }
    }
    ASSERT(point == router->waypoints.items + 1);
    *--point = (cm_waypoint){.at = floor_surface(query->search.level, at), .y = steps[0].y};
    return true;
}

/* Unsuited if it costs more than `most`. */
static grid_status write_route(const flat_query *query, double most)
{
    const flat_level *level = query->search.level;
    const cm_waypoint steps[2] = {level_step(level, false), level_step(level, true)};
    /* Modulo STRAIGHT, DIAGONAL is its own inverse. */
    int64_t length = query->search.subgoals->length, diagonal = length * DIAGONAL % STRAIGHT;
    int64_t straight = (length - diagonal * DIAGONAL) / STRAIGHT, count = straight + diagonal;
    double cost = (double)straight * steps[0].cost + (double)diagonal * steps[1].cost;
    double distance = (double)straight * steps[0].distance + (double)diagonal * steps[1].distance;
    /* Past these bounds a search's rounding could show, and its answer must stand. */
    if (cost > most || MAX(cost, distance) >= EXACT_SUMS ||
        (double)(count * count) * 0x1p-31 > level->multiplier * level->halves[0])
        return GRID_UNSUITED;
    query->router->route.cost = cost;
    query->router->route.distance = distance;
    return !query->in_full || list_waypoints(query, steps, (size_t)count + 1) ? GRID_DONE
                                                                              : GRID_NO_MEMORY;
}

/* A little more than the length of any route within the limit. */
static int32_t length_within(const flat_query *query)
{
    double steps = query->limit / level_step(query->search.level, false).cost;
    return (int32_t)MIN((1.001 * steps + 1) * STRAIGHT, FAR);
}

static grid_status answer_route(const flat_query *query)
{
    grid_status status = flat_search_run(&query->search, query->from, query->to,
                                         length_within(query), query->in_full);
    if (status != GRID_DONE || query->search.subgoals->length == FAR)
        return status;
    status = write_route(query, INFINITY);
    if (status == GRID_DONE)
        query->router->route.reason = CM_REASON_VALID;
    return status;
}

/* ---- The nearest place to a goal that cannot be reached ---- */

typedef struct nearest_place {
    grid_point at;
    double gap;     /* the squared distance from the goal */
    int32_t length; /* of its route; FAR until one is found */
} nearest_place;

/* It searches from the place, since that is more often shut in than the start is. */
static grid_status consider_place(const flat_query *query, grid_point at, nearest_place *best)
{
    const cm_map *map = query->router->map;
    const subgoal_search *subgoals = query->search.subgoals;
    if (!map_contains(map, at.x, at.z))
        return GRID_DONE;
    cm_surface floor = floor_surface(query->search.level, at);
    if (floor.layer == FLOOR_CLOSED)
        return GRID_DONE;
    if (floor.layer == FLOOR_ROUGH ||
        subgoals->expansions > FEW_EXPANSIONS + NEAREST_SWEEPS * subgoals->graph->subgoals.count)
        return GRID_UNSUITED;
    bool may_end = same_point(at, query->from);
    if (!may_end && !workspace_can_stop(query->router->work, floor, &may_end))
        return GRID_NO_MEMORY;
    if (!may_end)
        return GRID_DONE;
    grid_status status = flat_search_run(&query->search, at, query->from, FAR, false);
    double gap = squared_distance(map, (cm_position){query->to.x, query->to.z, 0},
                                  (cm_position){at.x, at.z, 0});
    if (subgoals->length < FAR &&
        (gap < best->gap || (gap == best->gap && subgoals->length < best->length)))
        *best = (nearest_place){at, gap, subgoals->length};
    return status;
}

/* By z and x, those whose offsets from the goal have squares that sum to `squared`. */
static grid_status consider_circle(const flat_query *query, int32_t squared, nearest_place *best)
{
    int32_t radius = (int32_t)sqrt(squared);
    grid_status status = GRID_DONE;
    for (int32_t dz = -radius; dz <= radius; dz++) {
        int32_t half = (int32_t)sqrt(squared - dz * dz);
        for (int32_t dx = -half; status == GRID_DONE && dx <= half; dx += MAX(2 * half, 1))
            if (dx * dx + dz * dz == squared)
                status =
                    consider_place(query, (grid_point){query->to.x + dx, query->to.z + dz}, best);
    }
    return status;
}

/* The nearest, then the cheapest, then the first. */
static grid_status answer_nearest(const flat_query *query)
{
    nearest_place best = {.gap = INFINITY, .length = FAR};
    grid_status status = GRID_DONE;
    if (octile_length(query->from, query->to) > length_within(query))
        return GRID_UNSUITED; /* and the limit keeps a search of the graph short */
    for (int32_t squared = !same_point(query->from, query->to);
         status == GRID_DONE && best.length == FAR; squared++)
        status = squared > NEAREST_RADIUS * NEAREST_RADIUS ? GRID_UNSUITED
                                                           : consider_circle(query, squared, &best);
    if (status == GRID_DONE)
        status = flat_search_run(&query->search, query->from, best.at, FAR, true);
    return status == GRID_DONE ? write_route(query, query->limit) : status;
}

/* ---- Either ---- */

typedef grid_status flat_answer(const flat_query *query);

static grid_status ask(flat_query query, cm_surface from, cm_surface to, flat_answer *answer)
{
    workspace *work = query.router->work;
    if (work->mover.walker.stops_near_enemies && work->mover.map->tables.of[RECORD_TOKEN])
        return GRID_UNSUITED; /* a cell is open or closed, and cannot only end a route */
    if (work->precompute && !precompute_flat_ground(work->precompute, &work->terrain, from))
        return GRID_NO_MEMORY;
    flat_ground *ground = work->precompute ? work->precompute->flat_ground : NULL;
    if (!ground || work->stranded || !flat_level_holds(&ground->level, from) ||
        !flat_level_holds(&ground->level, to))
        return GRID_UNSUITED;
    query.from = (grid_point){from.x, from.z};
    query.to = (grid_point){to.x, to.z};
    query.search = (flat_search){&work->mover, &ground->level, flat_ground_lend(ground)};
    if (!query.search.subgoals)
        return GRID_NO_MEMORY;
    grid_status status = answer(&query);
    flat_ground_take_back(ground, query.search.subgoals);
    return status;
}

grid_status search_flat_ground(cm_router *router, cm_surface from, cm_surface to, double limit,
                               bool in_full)
{
    return ask((flat_query){router, .limit = limit, .in_full = in_full}, from, to, answer_route);
}

grid_status search_flat_nearest(cm_router *router, cm_surface from, cm_surface to, double limit)
{
    return ask((flat_query){router, .limit = limit, .in_full = true}, from, to, answer_nearest);
}
