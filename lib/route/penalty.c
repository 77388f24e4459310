/* Routes that put a penalty before cost: A* in order of penalty, cost and tiebreak. Since cost has
 * a limit, it keeps each way to a place that has more penalty than those before it, for less cost.
 */
#include "route/answer.h"

#include <math.h>
#include <stdlib.h>

#define NO_WAY UINT32_MAX

/* The size of the map does not bound such ways. So once there are more than EXACT_WAYS, and
 * WAYS_PER_SITE for each site, another must save 1/GRAINS of the room for detours to be kept. */
enum {
    EXACT_WAYS = 1 << 17,
    WAYS_PER_SITE = 4,
    GRAINS = 32
};

typedef struct way {
    uint32_t node, before;
    double penalty, cost;
    uint64_t tiebreak;
    double promise; /* the least that it can cost in all, to the goal */
} way;

typedef struct lane {
    uint32_t to;
    double penalty, cost;
    uint64_t tiebreak;
} lane;

typedef struct site {
    size_t first, end; /* of its lanes; `end` is 0 until they are listed */
    uint32_t best;     /* a way here, that may rule out others before they are queued */
    double to_beat;    /* what another way must cost less than, to go on from here */
    double rest;       /* the least cost to the goal */
} site;

typedef struct ranking {
    cm_router *router;
    const aim *aim;
    double grain; /* the saving in cost that is worth more penalty */
    graph graph;  /* only numbers the sites */
    VEC(site) sites;
    VEC(lane) lanes;
    VEC(way) ways;
    VEC(uint32_t) heap;
} ranking;

static bool goes_first(const ranking *ranking, uint32_t first, uint32_t second)
{
    const way *a = &ranking->ways.items[first], *b = &ranking->ways.items[second];
    if (a->penalty != b->penalty)
        return a->penalty < b->penalty;
    if (a->promise != b->promise)
        return a->promise < b->promise;
    return a->tiebreak != b->tiebreak ? a->tiebreak < b->tiebreak : first > second;
}

static void rise(ranking *ranking, size_t hole, uint32_t way)
{
    uint32_t *heap = ranking->heap.items;
    for (; hole && goes_first(ranking, way, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = way;
}

static uint32_t take_first(ranking *ranking)
{
    uint32_t *heap = ranking->heap.items, first = heap[0];
    size_t count = --ranking->heap.count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += goes_first(ranking, heap[child + 1], heap[child]);
        heap[hole] = heap[child];
    }
    rise(ranking, hole, heap[count]);
    return first;
}

/* NO_NODE when memory runs out. */
static uint32_t site_at(ranking *ranking, cm_surface at)
{
    uint32_t node = graph_add(&ranking->graph, at);
    if (node != ranking->sites.count)
        return node;
    double rest = ASTAR_CAUTION * bound_estimate(&ranking->router->bound, &ranking->graph, node);
    return vec_push(&ranking->sites, (site){.best = NO_WAY, .to_beat = INFINITY, .rest = rest})
               ? node
               : NO_NODE;
}

static cm_surface surface_of(const ranking *ranking, uint32_t node)
{
    return node_surface(&ranking->graph.nodes.items[node]);
}

static bool list_lanes(ranking *ranking, uint32_t node)
{
    cm_surface at = surface_of(ranking, node);
    step_list *steps = &ranking->router->steps;
    ranking->sites.items[node].first = ranking->lanes.count;
    if (!steps_from(&ranking->router->mover, at, steps))
        return false;
    for (size_t i = 0; i < steps->count; i++) {
        const step *step = &steps->items[i];
        double penalty = ranking->aim->penalty(ranking->aim->context, at, step);
        lane lane = {site_at(ranking, step->to), summable(penalty), step->cost, step->tiebreak};
        if (isnan(penalty) || lane.to == NO_NODE || !vec_push(&ranking->lanes, lane))
            return false;
    }
    ranking->sites.items[node].end = ranking->lanes.count;
    return true;
}

/* Queues a way, unless it is of no use. */
static bool offer(ranking *ranking, way way)
{
    site *site = &ranking->sites.items[way.node];
    way.promise = way.cost + site->rest;
    if (way.promise > ranking->aim->limit || way.cost >= site->to_beat)
        return true;
    const struct way *best = site->best == NO_WAY ? NULL : &ranking->ways.items[site->best];
    if (best && way.penalty >= best->penalty &&
        (way.cost != best->cost ? way.cost > best->cost : way.tiebreak >= best->tiebreak))
        return true;
    uint32_t number = (uint32_t)ranking->ways.count;
    if (!best || way.penalty <= best->penalty || best->cost >= site->to_beat)
        site->best = number;
    if (number == NO_WAY || !vec_push(&ranking->ways, way) || !vec_reserve(&ranking->heap, 1))
        return false;
    rise(ranking, ranking->heap.count++, number);
    return true;
}

static bool go_on(ranking *ranking, uint32_t number)
{
    way from = ranking->ways.items[number];
    site *site = &ranking->sites.items[from.node];
    if (from.cost >= site->to_beat)
        return true;
    if (ranking->ways.count > EXACT_WAYS + WAYS_PER_SITE * ranking->sites.count)
        ranking->grain = (ranking->aim->limit - ranking->ways.items[0].promise) / GRAINS;
    site->to_beat = from.cost - ranking->grain;
    if (!site->end && !list_lanes(ranking, from.node))
        return false;
    site = &ranking->sites.items[from.node];
    for (size_t i = site->first; i < site->end; i++) {
        lane lane = ranking->lanes.items[i];
        if (!offer(ranking,
                   (way){lane.to, number, .penalty = from.penalty + lane.penalty,
                         .cost = from.cost + lane.cost, .tiebreak = from.tiebreak + lane.tiebreak}))
            return false;
    }
    return true;
}

static double cheapest_lane(const ranking *ranking, uint32_t from, uint32_t to)
{
    double cost = INFINITY;
    for (size_t i = ranking->sites.items[from].first; i < ranking->sites.items[from].end; i++)
        if (ranking->lanes.items[i].to == to)
            cost = MIN(cost, ranking->lanes.items[i].cost);
    return cost;
}

static bool trace_back(const ranking *ranking, uint32_t end)
{
    cm_router *router = ranking->router;
    const way *ways = ranking->ways.items;
    size_t count = 0;
    for (uint32_t way = end; way != NO_WAY; way = ways[way].before)
        count++;
    router->waypoints.count = 0;
    if (!vec_reserve(&router->waypoints, count))
        return false;
    router->waypoints.count = count;
    for (uint32_t way = end; count--; way = ways[way].before)
        router->waypoints.items[count] = (cm_waypoint){
            .at = surface_of(ranking, ways[way].node),
            .cost =
                count ? cheapest_lane(ranking, ways[ways[way].before].node, ways[way].node) : 0};
    router->route.reason = CM_REASON_VALID;
    return answer_spell(router);
}

static bool rank_routes(ranking *ranking, cm_surface from, cm_surface to)
{
    bound_aim(&ranking->router->bound, to);
    uint32_t start = site_at(ranking, from);
    uint32_t goal = start == NO_NODE ? NO_NODE : site_at(ranking, to);
    if (goal == NO_NODE || !offer(ranking, (way){.node = start, .before = NO_WAY}))
        return false;
    while (ranking->heap.count) {
        uint32_t first = take_first(ranking);
        if (ranking->ways.items[first].node == goal)
            return trace_back(ranking, first);
        if (!go_on(ranking, first))
            return false;
    }
    return true;
}

cm_status router_find_least(cm_router *router, cm_surface from, cm_surface to, const aim *aim,
                            const cm_route **route, cm_error *error)
{
    *route = NULL;
    TRY(answer_begin(router, &from, &to, error));
    ranking ranking = {.router = router, .aim = aim};
    bool done = router->at_goal.reason != CM_REASON_VALID || rank_routes(&ranking, from, to);
    graph_clear(&ranking.graph);
    free(ranking.sites.items);
    free(ranking.lanes.items);
    free(ranking.ways.items);
    free(ranking.heap.items);
    if (!done)
        return fail_memory(error);
    *route = &router->route;
    return CM_OK;
}
