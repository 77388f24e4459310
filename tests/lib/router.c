/* A router's answers owe nothing to what it has prepared, cached or shared. */
#include "route/router.h"
#include "allocation.h"
#include "check.h"
#include "countryside.h"
#include "random_commit.h"
#include "route/constrained_search.h"
#include "route_checks.h"
#include "scene.h"
#include "town.h"

#include <math.h>
#include <pthread.h>

static cm_error error;

static cm_router *router_for(const cm_map *map)
{
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    return router;
}

static void prepare(cm_router *router)
{
    CHECK_OK(cm_router_prepare(router, NULL, &error));
}

static bool has_landmarks(cm_router *router)
{
    const precompute *precompute = precompute_of(router);
    return precompute && precompute->landmarks.measured == ALL_LANDMARKS;
}

static cm_surface random_surface(dice *d, const cm_map *map)
{
    int32_t x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1);
    return (cm_surface){x, z, dice_int(d, -1, (int32_t)map_column(map, x, z).count - 1)};
}

static uint64_t mix(uint64_t digest, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (digest ^ bits ^ bits >> 32) * 0x100000001B3;
}

static uint64_t mix_surface(uint64_t digest, cm_surface at)
{
    return mix(mix(mix(digest, at.x), at.z), at.layer);
}

/* Everything that a router says about two places, as one number. */
static uint64_t answers(cm_router *router, cm_surface from, cm_surface to)
{
    const cm_route *route;
    const cm_reach *places;
    size_t count;
    if (cm_router_measure(router, from, to, &route, NULL) != CM_OK)
        return 0;
    uint64_t digest = mix(mix(mix(1, route->reason), route->cost), route->distance);
    if (cm_router_find(router, from, to, &route, NULL) != CM_OK)
        return 0;
    for (size_t i = 0; i < route->count; i++)
        digest = mix(mix(mix_surface(digest, route->waypoints[i].at), route->waypoints[i].cost),
                     route->waypoints[i].distance);
    if (cm_router_range(router, from, 6, &places, &count, NULL) != CM_OK)
        return 0;
    for (size_t i = 0; i < count; i++)
        digest = mix(
            mix(mix_surface(mix_surface(digest, places[i].at), places[i].before), places[i].cost),
            places[i].can_stop);
    return digest;
}

/* What a router like this one says, on a copy of the map for which nothing is prepared. */
static uint64_t fresh_answers(const cm_router *like, cm_surface from, cm_surface to)
{
    cm_map *copy;
    cm_router *fresh;
    CHECK_OK(map_copy(like->map, &copy, &error));
    CHECK_OK(router_new(copy, like->given, like->options, &fresh, &error));
    uint64_t digest = answers(fresh, from, to);
    cm_router_free(fresh);
    cm_map_free(copy);
    return digest;
}

static void prepared_used_and_fresh_routers_agree_between_commits(void)
{
    dice d = {1};
    cm_map *map, *other;
    int answered = 0, prepared = 0;
    CHECK_OK(town_build(32, &map, &error));
    CHECK_OK(map_copy(map, &other, &error));
    cm_router *used = router_for(other), *eager = router_for(map);
    for (int round = 0; round < 40; round++) {
        prepared += has_landmarks(eager);
        prepare(eager);
        for (int i = 0; i < 6; i++) {
            cm_surface from = random_surface(&d, map), to = random_surface(&d, map);
            uint64_t expected = fresh_answers(eager, from, to);
            check_context("round %d, trip %d", round, i);
            CHECK(answers(used, from, to) == expected && answers(eager, from, to) == expected);
            answered += expected != 0;
        }
        for (int i = 0; i < 3; i++) {
            const char *commit = random_commit_text(&d, map, 4);
            (void)scene_try(map, &error, "%s", commit);
            (void)scene_try(other, &error, "%s", commit);
        }
    }
    CHECK(answered > 60 && (prepared > 20) == FAST_PATH(FAST_LANDMARKS));
    cm_router_free(used);
    cm_router_free(eager);
    cm_map_free(map);
    cm_map_free(other);
}

/* Moves, places or removes a unit, and leaves the terrain alone. */
static void change_occupancy(dice *d, cm_map *map)
{
    const cm_token *token = cm_map_token(map, (size_t)dice_int(d, 0, 5));
    cm_surface at = random_surface(d, map);
    if (token)
        (void)scene_try(
            map, &error, "{kind: move_unit, unit: %s, to: '%d,%d', allowance: unlimited}",
            token->label, token->at.x + dice_int(d, -1, 1), token->at.z + dice_int(d, -1, 1));
    int32_t number = dice_int(d, 0, 7), size = dice_int(d, 0, 4) ? 1 : 2;
    if (dice_int(d, 0, 2))
        (void)scene_try(
            map, &error,
            "{kind: place_unit, unit: w%d, at: '%d,%d:%d', team: %s, walker: {size: %d}}", number,
            at.x, at.z, at.layer, number % 2 ? "red" : "blue", size);
    else
        (void)scene_try(map, &error, "{kind: remove_token, token: w%d}", number);
}

static cm_router *router_like(const cm_map *map, const cm_walker *walker, cm_route_options options)
{
    cm_router *router;
    CHECK_OK(router_new(map, walker, options, &router, &error));
    return router;
}

static void landmarks_outlast_changes_of_occupancy_and_heed_the_units(void)
{
    int answered = 0;
    for (unsigned seed = 0; seed < 120; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 13, 11);
        cm_walker walker = countryside_walker(&d);
        cm_router *eager = router_like(map, &walker, countryside_options(&d, map));
        prepare(eager);
        uint64_t terrain = map->terrain_changes.revision;
        for (int i = 0; i < 60; i++) {
            cm_surface from = random_surface(&d, map), to = random_surface(&d, map);
            uint64_t expected = fresh_answers(eager, from, to);
            check_context("seed %u, trip %d", seed, i);
            CHECK(answers(eager, from, to) == expected);
            CHECK(has_landmarks(eager) == FAST_PATH(FAST_LANDMARKS));
            answered += expected != 0;
            change_occupancy(&d, map);
        }
        CHECK(map->terrain_changes.revision == terrain);
        cm_router_free(eager);
        cm_map_free(map);
    }
    CHECK(answered > 1000);
}

static void a_stranded_unit_leaves_by_steps_that_the_terrain_lacks(void)
{
    cm_map *map = scene_empty(7, 1);
    const cm_route *route;
    scene_apply(map,
                "{kind: set_layer, region: [0,0,7,1], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: set_layer, replace: true, region: [3,0,1,1], layer: {type: sand, "
                     "bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: a, at: '3,0'}");
    cm_walker walker = *cm_map_walker(map);
    walker.costs.items = &(cm_material_cost){"sand", 0};
    walker.costs.count = 1;
    cm_router *router = router_like(map, &walker, (cm_route_options){.unit = "a"});
    prepare(router);
    CHECK_OK(cm_router_find(router, (cm_surface){3, 0, 0}, (cm_surface){6, 0, 0}, &route, &error));
    CHECK(route->reason == CM_REASON_VALID && route->cost == 3);
    cm_router_free(router);
    cm_map_free(map);
}

/* Its box rises with the highest ground under it, here into the way of a bridge at its far side. */
static void ground_under_a_large_unit_changes_the_steps_all_over_it(void)
{
    cm_map *map = scene_empty(200, 8);
    cm_history *history;
    const cm_route *route;
    scene_apply(map,
                "{kind: set_layer, region: [0,0,200,8], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(
        map, "{kind: set_layer, region: [0,1,200,1], layer: {type: steel, bottom: 3, top: 3.25}}");
    scene_apply(map, "{kind: place_unit, unit: giant, at: '1,1:0', walker: {size: 6}}");
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    cm_router *router = router_for(map);
    static const char *const commits[] = {"{kind: resize_layer, region: [6,6,1,1], top: 1.75}",
                                          "{kind: undo}", "{kind: redo}", "{kind: undo}"};
    for (size_t i = 0; i < COUNT_OF(commits); i++) {
        cm_commit *commit;
        CHECK_OK(cm_commit_parse(commits[i], &commit, &error));
        CHECK_OK(cm_history_apply(history, commit, NULL, &error));
        cm_commit_free(commit);
        CHECK_OK(
            cm_router_find(router, (cm_surface){199, 1, 1}, (cm_surface){0, 1, 1}, &route, &error));
        CHECK_INT(route->reason, i % 2 ? CM_REASON_VALID : CM_REASON_BLOCKED_PATH);
    }
    cm_router_free(router);
    cm_history_free(history);
    cm_map_free(map);
}

static void a_new_link_does_not_lead_onto_a_unit(void)
{
    cm_map *map = scene_empty(20, 1);
    cm_router *router = router_for(map);
    const cm_reach *places;
    size_t count;
    scene_apply(map,
                "{kind: set_layer, region: [0,0,20,1], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: a, at: '19,0'}");
    prepare(router);
    scene_apply(map, "{kind: set_link, name: rope, from: '0,0', to: '19,0', cost: 1}");
    CHECK_OK(cm_router_range(router, (cm_surface){0}, 1, &places, &count, &error));
    CHECK_INT(count, 2);
    cm_router_free(router);
    cm_map_free(map);
}

static void landmarks_change_nothing_on_broken_ground(void)
{
    dice d = {2};
    int answered = 0;
    for (int round = 0; round < 150; round++) {
        cm_map *map = scene_random(&d, (scene_recipe){.furnished = round % 2, .max_layers = 2});
        cm_router *eager = router_for(map);
        prepare(eager);
        for (int i = 0; i < 100; i++) {
            cm_surface from = random_surface(&d, map), to = random_surface(&d, map);
            uint64_t expected = fresh_answers(eager, from, to);
            check_context("round %d, trip %d", round, i);
            CHECK(answers(eager, from, to) == expected);
            answered += expected != 0;
        }
        cm_router_free(eager);
        cm_map_free(map);
    }
    CHECK(answered > 300);
}

static void wide_searches_agree_on_a_large_map(void)
{
    dice d = {6};
    cm_map *map;
    CHECK_OK(town_build(160, &map, &error));
    cm_router *eager = router_for(map);
    for (int i = 0; i < 12; i++) {
        cm_surface from = random_surface(&d, map), to = random_surface(&d, map);
        if (i == 6) /* which leaves nodes for layers that are gone */
            scene_apply(map, "{kind: set_layer, replace: true, region: [40,40,60,60], layer: "
                             "{type: stone, bottom: 0, top: 11}}");
        else
            prepare(eager);
        CHECK(fresh_answers(eager, from, to) == answers(eager, from, to));
    }
    cm_router_free(eager);
    cm_map_free(map);
}

typedef struct worker {
    cm_router *router;
    uint64_t digest;
} worker;

static void *ask_many(void *context)
{
    worker *worker = context;
    const cm_map *map = worker->router->map;
    dice d = {3};
    for (int i = 0; i < 200; i++) {
        cm_surface from = random_surface(&d, map), to = random_surface(&d, map);
        worker->digest = worker->digest * 31 + answers(worker->router, from, to);
    }
    return NULL;
}

/* Gives the first of the routers, which have all agreed with one that worked alone. */
static cm_router *ask_on_threads(const cm_map *map)
{
    pthread_t threads[3];
    cm_map *copy;
    CHECK_OK(map_copy(map, &copy, &error));
    worker alone = {router_for(copy), 0}, team[3] = {{router_for(map), 0}};
    ask_many(&alone);
    for (int i = 1; i < 3; i++)
        CHECK_OK(cm_router_clone(team[0].router, &team[i].router, &error));
    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, ask_many, &team[i]) == 0);
    for (int i = 0; i < 3; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
        CHECK(team[i].digest == alone.digest);
    }
    cm_router_free(team[1].router);
    cm_router_free(team[2].router);
    cm_router_free(alone.router);
    cm_map_free(copy);
    return team[0].router;
}

static void clones_on_threads_prepare_unasked_and_agree(void)
{
    cm_map *map;
    CHECK_OK(town_build(48, &map, &error));
    cm_router *router = ask_on_threads(map);
    CHECK(has_landmarks(router) == FAST_PATH(FAST_LANDMARKS));
    cm_router_free(router);
    cm_map_free(map);
}

static void clones_share_flat_ground(void)
{
    cm_map *map = scene_empty(64, 64);
    dice d = {5};
    scene_apply(map,
                "{kind: set_layer, region: [0,0,64,64], layer: {type: stone, bottom: 0, top: 1}}");
    for (int i = 0; i < 300; i++) {
        int32_t x = dice_int(&d, 0, 63), z = dice_int(&d, 0, 63);
        (void)scene_try(map, &error, "{kind: remove_layer, region: [%d,%d,1,1]}", x, z);
    }
    cm_router *router = ask_on_threads(map);
    const flat_ground *ground = precompute_of(router)->flat_ground;
    CHECK((ground && ground->landmarks.count > 0) == FAST_PATH(FAST_SUBGOAL_GRAPH));
    cm_router_free(router);
    cm_map_free(map);
}

static double cost_along_top(cm_router *router)
{
    const cm_route *route;
    CHECK_OK(cm_router_find(router, (cm_surface){0}, (cm_surface){40, 0, 0}, &route, &error));
    return route->cost;
}

static heuristic heuristic_of(cm_router *router)
{
    CHECK_OK(router_open(router, &error));
    heuristic heuristic = router->work->heuristic;
    CHECK_OK(router_close(router, true, &error));
    return heuristic;
}

static void a_new_shortcut_is_seen_without_reading_every_record_again(void)
{
    cm_map *map = scene_empty(41, 40);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,41,40], layer: {type: stone, bottom: 0, top: 1}}");
    for (int i = 0; i < 40; i++)
        scene_apply(map, "{kind: set_link, name: l%d, from: '%d,38', to: '%d,39', cost: 9}", i, i,
                    i);
    cm_router *router = router_for(map);
    CHECK(cost_along_top(router) == 40);
    size_t credit = heuristic_of(router).credit;
    scene_apply(map, "{kind: set_link, name: rope, from: '0,15', to: '40,15', cost: 1}");
    CHECK(cost_along_top(router) == 31);
    scene_apply(map, "{kind: set_zone, name: west, region: [0,0,1,16], cost: 0.25}");
    scene_apply(map, "{kind: set_zone, name: east, region: [40,0,1,16], cost: 0.25}");
    CHECK(cost_along_top(router) == 8.5);
    CHECK(heuristic_of(router).straight <= 0.25 && heuristic_of(router).credit < credit);
    cm_router_free(router);
    cm_map_free(map);
}

static double shun_middle(void *context, cm_surface from, const step *step)
{
    (void)context;
    (void)from;
    return step->to.x == 2 && step->to.z < 2;
}

static cm_status ask_everything(cm_router *router, const cm_route **route)
{
    cm_surface from = {0, 0, 0}, to = {4, 0, 0};
    const cm_reach *places;
    size_t count;
    TRY(cm_router_range(router, from, INFINITY, &places, &count, &error));
    TRY(cm_router_prepare(router, NULL, &error));
    TRY(cm_router_find(router, from, to, route, &error));
    return router_find_least(router, from, to, &(objective){shun_middle, NULL, INFINITY}, route,
                             &error);
}

static void a_penalty_comes_before_cost_even_after_a_failed_allocation(void)
{
    cm_map *map = scene_empty(5, 4);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,5,4], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: set_zone, name: bog, region: [0,3,1,1], cost: 2}"); /* so not flat */
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_router *router = NULL, *clone = NULL;
        const cm_route *route;
        allocation_fail_after(n);
        cm_status status = cm_router_new(map, cm_map_walker(map), &router, &error);
        if (status == CM_OK)
            status = cm_router_clone(router, &clone, &error);
        if (status == CM_OK)
            status = ask_everything(clone, &route);
        failed = allocation_restore();
        check_context("allocation %zu", n);
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        if (clone) {
            CHECK_OK(ask_everything(clone, &route));
            CHECK_NEAR(route->cost, 4 * sqrt(2), 1e-9); /* by way of 2,2 */
        }
        cm_router_free(router);
        cm_router_free(clone);
        cm_map_drop_cache(map);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(prepared_used_and_fresh_routers_agree_between_commits),
                     TEST(landmarks_outlast_changes_of_occupancy_and_heed_the_units),
                     TEST(a_stranded_unit_leaves_by_steps_that_the_terrain_lacks),
                     TEST(ground_under_a_large_unit_changes_the_steps_all_over_it),
                     TEST(a_new_link_does_not_lead_onto_a_unit),
                     TEST(landmarks_change_nothing_on_broken_ground),
                     TEST(clones_on_threads_prepare_unasked_and_agree),
                     TEST(wide_searches_agree_on_a_large_map), TEST(clones_share_flat_ground),
                     TEST(a_new_shortcut_is_seen_without_reading_every_record_again),
                     TEST(a_penalty_comes_before_cost_even_after_a_failed_allocation));
}
