/* Routes as a game asks for them. 24 units take turns: each is moved to the start of a trip and
 * asks for the route, and every fourth turn a blast goes off over the goal. In the town of panels,
 * every other such change moves a fence there instead. The commits are timed too, and so is all
 * that the library prepares. */
#include "../peers/town_trips.h"
#include "town.h"

#include <math.h>

enum {
    UNITS = 24
};

typedef struct game {
    cm_map *map;
    cm_router *routers[UNITS]; /* one for each unit, or all the same */
    size_t router_count;
    bool placed[UNITS];
    size_t asked, found;
} game;

static void change_terrain(cm_map *map, size_t number, cm_surface at)
{
    const cm_layer *floor = cm_map_layer(map, at);
    if (floor && number % 2 && map_has_pieces(map))
        (void)try_commit(map,
                         "{kind: set_panel, name: fence-%zu, line: [[%d,%d], [%d,%d]], clip: true, "
                         "type: planks, bottom: %g, height: 2}",
                         number % 32, at.x, at.z, at.x + 3, at.z + (int)(number % 3),
                         floor->top[0]);
    else if (floor)
        (void)try_commit(map,
                         "{kind: apply_damage, at: [%d.5, %g, %d.5], radius: 1.5, amount: 80, "
                         "element: blast}",
                         at.x, floor->top[0] + 2.5, at.z);
}

/* A start or a goal may have been blown away, or have a unit on it. */
static void take_turn(game *game, size_t turn, const trip *trip)
{
    cm_surface from = trip->start, to = trip->goal;
    cm_router *router = game->routers[turn % UNITS % game->router_count];
    const cm_route *route;
    char unit[8];
    (void)snprintf(unit, sizeof unit, "u%zu", turn % UNITS);
    if (!try_commit(game->map,
                    "{kind: place_unit, unit: %s, at: '%d,%d:%d', hp: 999, relocate: %s}", unit,
                    from.x, from.z, from.layer, game->placed[turn % UNITS] ? "true" : "false"))
        return;
    game->placed[turn % UNITS] = true;
    need(cm_router_set_options(router, &(cm_route_options){sizeof(cm_route_options), .unit = unit},
                               NULL) == CM_OK);
    if (cm_router_find(router, from, to, &route, NULL) == CM_OK) {
        game->asked++;
        game->found += route->reason == CM_REASON_VALID;
    }
    if (turn % 4 == 3)
        change_terrain(game->map, turn / 4, to);
}

/* Gives the milliseconds for each route that was asked, and the most that a turn took. */
static double play(const scene *scene, size_t routers, size_t turns, double *slowest)
{
    game game = {fresh_map(scene->map), .router_count = routers};
    double start = cpu_time(), last = start;
    for (size_t i = 0; i < routers; i++)
        game.routers[i] = router_for(game.map);
    for (size_t turn = 0; turn < turns; turn++) {
        take_turn(&game, turn, &scene->trips.items[turn]);
        if (slowest) {
            double now = cpu_time();
            *slowest = fmax(*slowest, now - last);
            last = now;
        }
    }
    double time = cpu_time() - start;
    need(game.found > turns / 2);
    for (size_t i = 0; i < routers; i++)
        cm_router_free(game.routers[i]);
    cm_map_free(game.map);
    return time / (double)game.asked;
}

static void race_boost(const scene *scene, size_t sampled, int times)
{
    size_t turns = scene->trips.count;
    int32_t side = scene->map->header.width;
    double ours = play(scene, 1, turns, NULL), peer = peer_time(scene, sampled) / (double)turns;
    printf("route in play, %dx%d town%s : Boost A*\t%f\t%f\tus\t%f\n", side, side,
           map_has_pieces(scene->map) ? " of panels" : "", ours * 1e3, peer * 1e3, 1.0 / times);
}

static void weigh_routers(const scene *scene)
{
    double peaks[2];
    for (int i = 0; i < 2; i++) {
        watch_memory();
        (void)play(scene, i ? UNITS : 1, 1000, NULL);
        peaks[i] = peak_memory() / (1 << 20);
    }
    printf("memory in play, 24 routers : one\t%f\t%f\tMiB\t1.25\n", peaks[1], peaks[0]);
}

/* From corner to corner, by the roads' first crossing and their last. */
static double far_route_unprepared(cm_map *map)
{
    int32_t last = map->header.width - 32;
    double least = INFINITY;
    cm_router *router = router_for(map);
    for (int i = 0; i < 2; i++) {
        double start = cpu_time();
        need(cost_of(router, (cm_surface){0}, (cm_surface){last, last, 0}) > 0);
        least = fmin(least, cpu_time() - start);
        cm_map_drop_cache(map);
    }
    cm_router_free(router);
    return least;
}

/* The goal is walled in, or else on a plateau that covers a quarter of the map. */
static double refuse_with_allowance(cm_map *map, bool walled)
{
    int32_t half = map->header.width / 2;
    cm_map *changed = fresh_map(map);
    const cm_route *route;
    need(try_commit(changed,
                    "{kind: set_layer, replace: true, region: [%d,%d,%d,%d], "
                    "layer: {type: stone, bottom: 0, top: 40}}",
                    half + 4, half, walled ? 3 : half - 4, walled ? 3 : half));
    cm_router *router = router_for(changed);
    double start = cpu_time();
    need(cm_router_set_allowance(router, 10, NULL) == CM_OK &&
         cm_router_find(router, (cm_surface){half, half, 0}, (cm_surface){half + 5, half + 1, 0},
                        &route, NULL) == CM_OK &&
         route->reason != CM_REASON_VALID);
    double time = cpu_time() - start;
    cm_router_free(router);
    cm_map_free(changed);
    return time;
}

static void race_large_maps(void)
{
    cm_map *small, *large;
    double slowest = 0;
    scene town = scene_of_town(1024, 600);
    (void)play(&town, 1, town.trips.count, &slowest);
    double unprepared = far_route_unprepared(town.map);
    printf("slowest turn, 1024x1024 : unprepared route\t%f\t%f\tms\t3\n", slowest, unprepared);
    scene_free(&town);
    need(town_build(2048, &large, NULL) == CM_OK);
    need(town_build(256, &small, NULL) == CM_OK);
    printf("unprepared far route, 2048x2048 : 1024x1024\t%f\t%f\tms\t6\n",
           far_route_unprepared(large), unprepared);
    for (int walled = 0; walled < 2; walled++)
        printf("10 m to a %s, 2048x2048 : 256x256\t%f\t%f\tms\t2\n", walled ? "pillar" : "plateau",
               refuse_with_allowance(large, walled), refuse_with_allowance(small, walled));
    cm_map_free(small);
    cm_map_free(large);
}

int main(void)
{
    scene town = scene_of_town(256, 10000), village = scene_of_town(64, 2000);
    race_boost(&town, 25, 10);
    race_boost(&village, 1, 3);
    weigh_routers(&town);
    scene_free(&town);
    scene_free(&village);
    town = scene_of_panel_town(256, 10000);
    race_boost(&town, 25, 10);
    scene_free(&town);
    race_large_maps();
    return 0;
}
