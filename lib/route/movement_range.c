/* Every place within an allowance, by Dijkstra's search. */
#include "route/route_query.h"
#include "route/totals.h"

#include <math.h>

/* Turns a sum into the cost that a route there reports, negated to show that this is done. Its
 * ancestors are done first. */
static bool add_up(astar *search, uint32_t node)
{
    node_list *pending = &search->wave;
    for (pending->count = 0; search->sums.items[node].parts > 0;
         node = search->labels.items[node].parent)
        if (!vec_push(pending, node))
            return false;
    while (pending->count) {
        uint32_t next = pending->items[--pending->count],
                 parent = search->labels.items[next].parent;
        double cost;
        if (!astar_edge_cost(search, parent, next, &cost))
            return false;
        search->sums.items[next].parts = search->sums.items[parent].parts - cost;
    }
    return true;
}

/* A node's own flag is set by listing the terrain's steps to it or, in the air, from it. */
static bool can_stop_on(workspace *work, uint32_t number, uint32_t before, bool *can_stop)
{
    const graph_node *node = &work->graph->nodes.items[number],
                     *parent = &work->graph->nodes.items[before];
    *can_stop = !node->no_stop;
    return (!is_near_unit(&work->occupancy, parent->x, parent->z) &&
            !is_near_unit(&work->occupancy, node->x, node->z)) ||
           workspace_can_stop(work, node_surface(work->graph, number), can_stop);
}

/* A stable counting sort, by x or by z. False when memory runs out. */
static bool sort_along(bool by_z, const cm_reach *from, size_t count, cm_reach *to)
{
    int32_t least = by_z ? from->at.z : from->at.x, most = least;
    for (const cm_reach *place = from; place < from + count; place++) {
        least = MIN(least, by_z ? place->at.z : place->at.x);
        most = MAX(most, by_z ? place->at.z : place->at.x);
    }
    size_t *starts = cm_calloc((size_t)(most - least) + 2, sizeof *starts);
    if (!starts)
        return false;
    for (const cm_reach *place = from; place < from + count; place++)
        starts[(by_z ? place->at.z : place->at.x) - least + 1]++;
    for (int32_t i = 0; i < most - least; i++)
        starts[i + 1] += starts[i];
    for (const cm_reach *place = from; place < from + count; place++)
        to[starts[(by_z ? place->at.z : place->at.x) - least]++] = *place;
    cm_free(starts);
    return true;
}

/* By insertion, unless they are many, as under a high ceiling. */
static void sort_column(cm_reach *places, size_t count)
{
    if (count > 32) {
        stable_sort(places, count, sizeof *places, compare_reaches);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        cm_reach moved = places[i];
        size_t hole = i;
        for (; hole && moved.at.layer < places[hole - 1].at.layer; hole--)
            places[hole] = places[hole - 1];
        places[hole] = moved;
    }
}

/* As compare_reaches orders them. */
static bool sort_places(cm_reach *places, size_t count)
{
    ASSERT(count); /* the start is one */
    cm_reach *spare = cm_calloc(count, sizeof *spare);
    bool room =
        spare && sort_along(false, places, count, spare) && sort_along(true, spare, count, places);
    for (size_t first = 0, end = 1; room && first < count; end++)
        if (end == count || places[end].at.x != places[first].at.x ||
            places[end].at.z != places[first].at.z) {
            sort_column(places + first, end - first);
            first = end;
        }
    cm_free(spare);
    return room;
}

/* The search's own sum will do, unless a link's cost has been rounded into it. */
static bool find_cost(workspace *work, uint32_t node, bool exact, double *cost)
{
    if (!exact && !add_up(&work->search, node))
        return false;
    *cost = total_of_sum(&work->mover, exact ? astar_cost(&work->search, node)
                                             : fabs(work->search.sums.items[node].parts));
    return true;
}

static bool list_places(cm_router *router, double limit)
{
    astar *search = &router->work->search;
    uint32_t start = search->query.start;
    bool exact = FAST_PATH(FAST_EARLY_OUTS) && !has_links(&router->work->mover) &&
                 search->query.limit < EXACT_SUMS;
    if (!exact)
        search->sums.items[start].parts = 0;
    router->places.count = 0;
    if (!vec_reserve(&router->places, search->reached.count))
        return false;
    for (size_t i = 0; i < search->reached.count; i++) {
        uint32_t node = search->reached.items[i];
        double cost;
        if (!find_cost(router->work, node, exact, &cost))
            return false;
        uint32_t before = search->labels.items[node].parent;
        bool can_stop = router->at_start.reason == CM_REASON_VALID;
        if (cost > limit)
            continue;
        if (node != start && !can_stop_on(router->work, node, before, &can_stop))
            return false;
        router->places.items[router->places.count++] = (cm_reach){
            node_surface(search->graph, node), node_surface(search->graph, before), cost, can_stop};
    }
    return sort_places(router->places.items, router->places.count);
}

cm_status cm_router_range(cm_router *router, cm_surface from, double allowance,
                          const cm_reach **places, size_t *count, cm_error *error)
{
    *places = NULL;
    *count = 0;
    TRY(check_allowance_given(allowance, error));
    TRY(router_begin_query(router, &from, NULL, error));
    workspace *work = router->work;
    astar_query query;
    bool room = workspace_query(work, from, &query);
    /* The search's sums are rounded, so it goes a little further. */
    query.limit = greatest_sum(&work->mover, allowance + SLACK) + SLACK;
    room = room && astar_begin(&work->search, work->graph, &query) &&
           astar_advance(&work->search, SIZE_MAX) && list_places(router, allowance + SLACK);
    TRY(router_close(router, room, error));
    *places = router->places.items;
    *count = router->places.count;
    return CM_OK;
}
