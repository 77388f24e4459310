/* Routes on weighted ground, against Boost.Graph's A* over the very same steps. Both must agree on
 * every cost. Times are CPU times, but for threads. */
#include "boost_graph.h"
#include "random.h"
#include "route/router.h"
#include "town.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUTES = 10000,
    SAMPLED =
        25, /* the peer has no state to carry over, so it is timed on one route in this many */
    FRESH = 20,
    ROUNDS = 2000
};

typedef struct trip {
    uint32_t from, to; /* as the peer numbers them */
    cm_surface start, goal;
    double cost;
} trip;

typedef struct scene {
    cm_map *map;
    VEC(boost_place) places;
    VEC(boost_edge) edges;
    double least;
    trip trips[ROUTES];
} scene;

static void need(bool done)
{
    if (!done) {
        (void)fprintf(stderr, "town_routes: a call failed, or two answers differ\n");
        exit(1);
    }
}

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    need(clock_gettime(clock, &now) == 0);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double cpu_time(void)
{
    return milliseconds(CLOCK_PROCESS_CPUTIME_ID);
}

static double bytes_held(void)
{
    struct mallinfo2 held = mallinfo2();
    return (double)(held.uordblks + held.hblkhd);
}

/* The linker's --wrap option fixes these names. Memory is at its peak just before some is freed. */
void real_free(void *memory) __asm__("__real_free");
void wrap_free(void *memory) __asm__("__wrap_free");
static double *peak; /* while it is being watched */

void wrap_free(void *memory)
{
    if (peak)
        *peak = fmax(*peak, bytes_held());
    real_free(memory);
}

static cm_router *router_for(const cm_map *map)
{
    cm_router *router;
    need(cm_router_new(map, NULL, &router, NULL) == CM_OK);
    return router;
}

static double cost_of(cm_router *router, cm_surface from, cm_surface to)
{
    const cm_route *route;
    need(cm_router_find(router, from, to, &route, NULL) == CM_OK &&
         route->reason == CM_REASON_VALID);
    return route->cost;
}

/* Lists the steps of the whole map for the peer. The router's precomputed graph is the quickest way
 * there. */
static void export_steps(scene *scene, cm_router *router)
{
    need(router_catch_up(router, NULL) == CM_OK &&
         precompute_landmarks(router->precompute, &router->mover));
    const graph *graph = &router->precompute->graph;
    scene->least = router->heuristic.straight;
    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        const graph_node *node = &graph->nodes.items[id];
        need(vec_push(&scene->places, (boost_place){node->x, node->z}));
        for (uint32_t i = 0; i < node->count; i++) {
            edge edge = graph_edge(graph, id, i);
            need(vec_push(&scene->edges, (boost_edge){id, edge.to, edge.cost}));
        }
    }
}

/* Between any two surfaces, on any floor, that a route joins. */
static void choose_trips(scene *scene, cm_router *router)
{
    const graph *graph = &router->precompute->graph;
    int32_t last = (int32_t)graph->nodes.count - 1;
    dice d = {4};
    for (trip *next = scene->trips; next < scene->trips + ROUTES;) {
        const cm_route *route;
        next->from = (uint32_t)dice_int(&d, 0, last);
        next->to = (uint32_t)dice_int(&d, 0, last);
        next->start = node_surface(&graph->nodes.items[next->from]);
        next->goal = node_surface(&graph->nodes.items[next->to]);
        need(cm_router_measure(router, next->start, next->goal, &route, NULL) == CM_OK);
        next->cost = route->cost;
        next += route->reason == CM_REASON_VALID;
    }
}

static boost_graph *peer_for(const scene *scene)
{
    return boost_graph_new(scene->places.items, scene->places.count, scene->edges.items,
                           scene->edges.count, scene->least);
}

static void peer_travels(boost_graph *peer, const trip *trip)
{
    need(fabs(boost_graph_cost(peer, trip->from, trip->to) - trip->cost) < 1e-7);
}

typedef struct share {
    cm_router *router;
    const trip *trips;
    _Atomic size_t *next;
} share;

static void *travel(void *context)
{
    share *share = context;
    for (size_t i; (i = (*share->next)++) < ROUTES;) {
        const trip *trip = &share->trips[i];
        need(cost_of(share->router, trip->start, trip->goal) == trip->cost);
    }
    return NULL;
}

static double two_threads(const scene *scene)
{
    double start = milliseconds(CLOCK_MONOTONIC);
    _Atomic size_t next = 0;
    share first = {router_for(scene->map), scene->trips, &next}, second = first;
    pthread_t thread;
    need(cm_router_clone(first.router, &second.router, NULL) == CM_OK);
    need(pthread_create(&thread, NULL, travel, &second) == 0);
    travel(&first);
    need(pthread_join(thread, NULL) == 0);
    cm_router_free(first.router);
    cm_router_free(second.router);
    return milliseconds(CLOCK_MONOTONIC) - start;
}

static void race_many(const scene *scene)
{
    double wall = milliseconds(CLOCK_MONOTONIC), start = cpu_time();
    _Atomic size_t next = 0;
    share all = {router_for(scene->map), scene->trips, &next};
    travel(&all);
    double ours = cpu_time() - start;
    wall = milliseconds(CLOCK_MONOTONIC) - wall;
    cm_router_free(all.router);
    boost_graph *peer = peer_for(scene);
    start = cpu_time();
    for (size_t i = 0; i < ROUTES; i += SAMPLED)
        peer_travels(peer, &scene->trips[i]);
    printf("10,000 town routes : Boost A* (sampled)\t%f\t%f\tms\t%f\n", ours,
           (cpu_time() - start) * SAMPLED, 1.0 / 15);
    boost_graph_free(peer);
    printf("town routes on two threads : on one\t%f\t%f\tms\t%f\n", two_threads(scene), wall,
           1 / 1.7);
}

static void weigh_router(const scene *scene)
{
    static double most;
    double before = bytes_held();
    cm_router *router = router_for(scene->map);
    peak = &most;
    for (const trip *trip = scene->trips; trip < scene->trips + ROUTES / 10; trip++)
        need(cost_of(router, trip->start, trip->goal) == trip->cost);
    need(router->precompute->ready);
    cm_router_free(router);
    peak = NULL;
    printf("router's peak memory a surface : 200 bytes\t%f\t200\tB\t1\n",
           (most - before) / (double)scene->places.count);
}

/* The peer's graph cannot be built without deciding every step, so that is counted. */
static void decide_steps(const scene *scene)
{
    cm_router *router = router_for(scene->map);
    for (store_cursor w = cursor_over(&scene->map->store, map_region(scene->map)); cursor_next(&w);)
        for (int32_t layer = 0; (size_t)layer < w.stack.count; layer++)
            need(steps_from(&router->mover, (cm_surface){w.x, w.z, layer}, &router->steps));
    cm_router_free(router);
}

static void race_fresh(const scene *scene)
{
    double ours = 0, theirs = 0;
    for (const trip *trip = scene->trips; trip < scene->trips + FRESH; trip++) {
        double start = cpu_time();
        cm_router *router = router_for(scene->map);
        need(cost_of(router, trip->start, trip->goal) == trip->cost);
        cm_router_free(router);
        double middle = cpu_time();
        decide_steps(scene);
        boost_graph *peer = peer_for(scene);
        peer_travels(peer, trip);
        boost_graph_free(peer);
        ours += middle - start;
        theirs += cpu_time() - middle;
    }
    printf("first route : Boost's graph and A*\t%f\t%f\tms\t1\n", ours / FRESH, theirs / FRESH);
}

static void apply(cm_map *map, const char *text)
{
    cm_commit *commit;
    need(cm_commit_parse(text, &commit, NULL) == CM_OK &&
         cm_map_apply(map, commit, NULL, NULL) == CM_OK);
    cm_commit_free(commit);
}

/* Microseconds to hang or remove a stone over the road, and then ask about the way past it. */
static double commit_and_ask(cm_map *map, bool range)
{
    static const char *const moves[] = {
        "{kind: set_layer, region: [33,33,1,1], layer: {type: skystone, bottom: 30, top: 31}}",
        "{kind: remove_layer, region: [33,33,1,1]}"};
    cm_surface from = {27, 33, 0}, to = {40, 33, 0};
    cm_router *router = router_for(map);
    double start = cpu_time();
    for (int i = 0; i < ROUNDS; i++) {
        const cm_reach *places;
        size_t count;
        apply(map, moves[i % 2]);
        need(range ? cm_router_range(router, from, 12, &places, &count, NULL) == CM_OK
                   : cost_of(router, from, to) > 0);
    }
    cm_router_free(router);
    return (cpu_time() - start) * 1e3 / ROUNDS;
}

/* With a link and a zone at every crossroads. */
static cm_map *furnished_town(int side)
{
    cm_map *map;
    char text[128];
    need(town_build(side, &map, NULL) == CM_OK);
    for (int z = 0; z < side; z += 32)
        for (int x = 0; x < side; x += 32) {
            (void)snprintf(text, sizeof text,
                           "{kind: set_link, name: l%d_%d, from: '%d,%d', to: '%d,%d', cost: 9}", x,
                           z, x, z, x + 2, z);
            apply(map, text);
            (void)snprintf(text, sizeof text,
                           "{kind: set_zone, name: z%d_%d, region: [%d,%d,1,1], cost: 2}", x, z, x,
                           z);
            apply(map, text);
        }
    return map;
}

static void race_sizes(void)
{
    cm_map *small = furnished_town(64), *large = furnished_town(2048);
    for (int range = 0; range < 2; range++)
        printf("commit and %s, 2048x2048 : 64x64\t%f\t%f\tus\t2\n",
               range ? "12 m range" : "short route", commit_and_ask(large, range),
               commit_and_ask(small, range));
    cm_map_free(small);
    cm_map_free(large);
}

int main(void)
{
    static scene town;
    need(town_build(256, &town.map, NULL) == CM_OK);
    cm_router *router = router_for(town.map);
    export_steps(&town, router);
    choose_trips(&town, router);
    cm_router_free(router);
    race_many(&town);
    weigh_router(&town);
    race_fresh(&town);
    race_sizes();
    return 0;
}
