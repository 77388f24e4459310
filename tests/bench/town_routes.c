/* Routes in a still town, against Boost.Graph's A* over the very same steps. Both must agree on
 * every cost. Times are CPU times, but for threads. */
#include "../peers/town_trips.h"
#include "town.h"

#include <pthread.h>

enum {
    ROUTES = 10000,
    SAMPLED = 25,
    FRESH = 20,
    ROUNDS = 2000
};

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
    share first = {router_for(scene->map), scene->trips.items, &next}, second = first;
    pthread_t thread;
    need(cm_router_clone(first.router, &second.router, NULL) == CM_OK);
    need(pthread_create(&thread, NULL, travel, &second) == 0);
    travel(&first);
    need(pthread_join(thread, NULL) == 0);
    cm_router_free(first.router);
    cm_router_free(second.router);
    cm_map_drop_cache(scene->map);
    return milliseconds(CLOCK_MONOTONIC) - start;
}

static void race_many(const scene *scene)
{
    double wall = milliseconds(CLOCK_MONOTONIC), start = cpu_time();
    _Atomic size_t next = 0;
    share all = {router_for(scene->map), scene->trips.items, &next};
    travel(&all);
    cm_router_free(all.router);
    cm_map_drop_cache(scene->map);
    double ours = cpu_time() - start;
    wall = milliseconds(CLOCK_MONOTONIC) - wall;
    printf("10,000 town routes : Boost A* (sampled)\t%f\t%f\tms\t%f\n", ours,
           peer_time(scene, SAMPLED), 1.0 / 15);
    printf("town routes on two threads : on one\t%f\t%f\tms\t%f\n", two_threads(scene), wall,
           1 / 1.7);
}

static void weigh_router(const scene *scene)
{
    bool prepared;
    watch_memory();
    cm_router *router = router_for(scene->map);
    for (const trip *trip = scene->trips.items; trip < scene->trips.items + ROUTES / 10; trip++)
        need(cost_of(router, trip->start, trip->goal) == trip->cost);
    printf("router's peak memory a surface : 200 bytes\t%f\t200\tB\t1\n",
           peak_memory() / (double)scene->places.count);
    need(cm_router_prepare(router, &prepared, NULL) == CM_OK && prepared);
    cm_router_free(router);
    cm_map_drop_cache(scene->map);
}

/* The peer's graph cannot be built without deciding every step, so that is counted. */
static void decide_steps(const cm_map *map)
{
    mover mover;
    step_list steps = {0};
    need(mover_init(&mover, map, NULL, NULL) == CM_OK);
    for (store_cursor w = cursor_over(&map->store, map_region(map)); cursor_next(&w);)
        for (int32_t layer = 0; (size_t)layer < w.stack.count; layer++)
            need(steps_from(&mover, (cm_surface){w.x, w.z, layer}, &steps));
    free(steps.items);
    mover_free(&mover);
}

static void race_fresh(const scene *scene)
{
    double ours = 0, theirs = 0;
    for (const trip *trip = scene->trips.items; trip < scene->trips.items + FRESH; trip++) {
        double start = cpu_time();
        cm_router *router = router_for(scene->map);
        need(cost_of(router, trip->start, trip->goal) == trip->cost);
        cm_router_free(router);
        cm_map_drop_cache(scene->map);
        double middle = cpu_time();
        decide_steps(scene->map);
        boost_graph *peer = peer_for(scene);
        peer_travels(peer, trip);
        boost_graph_free(peer);
        ours += middle - start;
        theirs += cpu_time() - middle;
    }
    printf("first route : Boost's graph and A*\t%f\t%f\tms\t1\n", ours / FRESH, theirs / FRESH);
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
        need(try_commit(map, "%s", moves[i % 2]));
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
    need(town_build(side, &map, NULL) == CM_OK);
    for (int z = 0; z < side; z += 32)
        for (int x = 0; x < side; x += 32) {
            need(try_commit(map,
                            "{kind: set_link, name: l%d_%d, from: '%d,%d', to: '%d,%d', cost: 9}",
                            x, z, x, z, x + 2, z));
            need(try_commit(map, "{kind: set_zone, name: z%d_%d, region: [%d,%d,1,1], cost: 2}", x,
                            z, x, z));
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
    scene town = scene_of_town(256, ROUTES);
    race_many(&town);
    weigh_router(&town);
    race_fresh(&town);
    scene_free(&town);
    race_sizes();
    return 0;
}
