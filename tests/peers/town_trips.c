#include "town_trips.h"
#include "random.h"
#include "town.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

double milliseconds(clockid_t clock)
{
    struct timespec now;
    need(clock_gettime(clock, &now) == 0);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double cpu_time(void)
{
    return milliseconds(CLOCK_PROCESS_CPUTIME_ID);
}

cm_map *fresh_map(const cm_map *map)
{
    cm_map *copy;
    need(map_copy(map, &copy, NULL) == CM_OK);
    return copy;
}

cm_router *router_for(const cm_map *map)
{
    cm_router *router;
    need(cm_router_new(map, NULL, &router, NULL) == CM_OK);
    return router;
}

double cost_of(cm_router *router, cm_surface from, cm_surface to)
{
    const cm_route *route;
    need(cm_router_find(router, from, to, &route, NULL) == CM_OK &&
         route->reason == CM_REASON_VALID);
    return route->cost;
}

/* ---- Memory ---- */

static double before, most; /* 0 unless it is being watched */

static double bytes_held(void)
{
    struct mallinfo2 held = mallinfo2();
    return (double)(held.uordblks + held.hblkhd);
}

void *cm_malloc(size_t size)
{
    return malloc(size);
}

void *cm_calloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void *cm_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

/* Memory is at its peak just before some is freed. */
void cm_free(void *block)
{
    if (most > 0 && block && malloc_usable_size(block) >= 4096)
        most = fmax(most, bytes_held());
    free(block);
}

void watch_memory(void)
{
    most = before = bytes_held();
}

double peak_memory(void)
{
    double peak = fmax(most, bytes_held()) - before;
    most = 0;
    return peak;
}

/* ---- The scene ---- */

typedef VEC(cm_surface) surface_list;

/* A graph of the library's is the quickest way to every step. The peer is given only the places
 * that have some, in the order of the map's chunks. */
static void export_steps(scene *scene, const graph *graph, surface_list *surfaces)
{
    uint32_t *numbers = calloc(graph->nodes.count, sizeof *numbers);
    edge_list edges = {0};
    need(numbers);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        edges.count = 0;
        need(!graph->nodes.items[node].listed || graph_edges_from(graph, node, &edges));
        for (const edge *out = edges.items; out < vec_end(&edges); out++) {
            need(vec_push(&scene->edges, (boost_edge){node, out->to, out->cost}));
            numbers[node] = numbers[out->to] = 1;
        }
    }
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        cm_surface at = node_surface(graph, node);
        if (!numbers[node])
            continue;
        numbers[node] = (uint32_t)surfaces->count;
        need(vec_push(surfaces, at) && vec_push(&scene->places, (boost_place){at.x, at.z}));
    }
    for (boost_edge *edge = scene->edges.items; edge < vec_end(&scene->edges); edge++)
        *edge = (boost_edge){numbers[edge->from], numbers[edge->to], edge->cost};
    free(edges.items);
    free(numbers);
}

static void choose_trips(scene *scene, cm_router *router, const surface_list *surfaces,
                         size_t count, int32_t least_apart)
{
    dice d = {4};
    need(surfaces->items);
    while (scene->trips.count < count) {
        const cm_route *route;
        trip next = {.from = (uint32_t)dice_int(&d, 0, (int32_t)surfaces->count - 1)};
        next.to = (uint32_t)dice_int(&d, 0, (int32_t)surfaces->count - 1);
        next.start = surfaces->items[next.from];
        next.goal = surfaces->items[next.to];
        if (is_air(next.start) || is_air(next.goal) ||
            MAX(abs(next.goal.x - next.start.x), abs(next.goal.z - next.start.z)) < least_apart)
            continue;
        need(cm_router_measure(router, next.start, next.goal, &route, NULL) == CM_OK);
        next.cost = route->cost;
        need(route->reason != CM_REASON_VALID || vec_push(&scene->trips, next));
    }
}

scene scene_of_map(cm_map *map, size_t trips, int32_t least_apart)
{
    scene made = {.map = map};
    surface_list surfaces = {0};
    cm_router *router = router_for(made.map);
    bool flies = cm_map_walker(map)->fly.enabled;
    need(!flies || cm_router_range(router, (cm_surface){0}, INFINITY, &(const cm_reach *){0},
                                   &(size_t){0}, NULL) == CM_OK);
    need(cm_router_prepare(router, NULL, NULL) == CM_OK && router_open(router, NULL) == CM_OK);
    workspace *work = router->work;
    need(!flies || heuristic_narrow(&work->heuristic, &work->terrain));
    made.least = work->heuristic.straight;
    export_steps(&made, flies ? &work->lazy_graph : &work->precompute->graph, &surfaces);
    need(router_close(router, true, NULL) == CM_OK);
    choose_trips(&made, router, &surfaces, trips, least_apart);
    free(surfaces.items);
    cm_router_free(router);
    cm_map_drop_cache(made.map);
    return made;
}

scene scene_of_town(int32_t side, size_t trips)
{
    cm_map *map;
    need(town_build(side, &map, NULL) == CM_OK);
    return scene_of_map(map, trips, 0);
}

scene scene_of_panel_town(int32_t side, size_t trips)
{
    cm_map *map;
    need(town_build_of_panels(side, &map, NULL) == CM_OK);
    return scene_of_map(map, trips, 0);
}

void scene_free(scene *scene)
{
    cm_map_free(scene->map);
    free(scene->places.items);
    free(scene->edges.items);
    free(scene->trips.items);
}

boost_graph *peer_for(const scene *scene)
{
    return boost_graph_new(scene->places.items, scene->places.count, scene->edges.items,
                           scene->edges.count, scene->least);
}

void peer_travels(boost_graph *peer, const trip *trip)
{
    need(fabs(boost_graph_cost(peer, trip->from, trip->to) - trip->cost) < 1e-7);
}

double peer_time(const scene *scene, size_t every)
{
    boost_graph *peer = peer_for(scene);
    double start = cpu_time();
    for (size_t i = 0; i < scene->trips.count; i += every)
        peer_travels(peer, &scene->trips.items[i]);
    double time = (cpu_time() - start) * (double)every;
    boost_graph_free(peer);
    return time;
}
