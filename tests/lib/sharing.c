/* What a map has prepared is shared by its routers, its gate, its clones and their threads. */
#include "allocation.h"
#include "check.h"
#include "route_checks.h"
#include "scene.h"

#include <math.h>
#include <pthread.h>

static cm_error error;

static cm_router *router_for(const cm_map *map, const cm_walker *walker)
{
    cm_router *router;
    CHECK_OK(cm_router_new(map, walker, &router, &error));
    return router;
}

/* Two yards with a wall between, and a way round it in the south. */
static cm_map *walled_yards(void)
{
    cm_map *map = scene_empty(41, 40);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,41,40], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map,
                "{kind: set_layer, region: [20,0,1,39], layer: {type: brick, bottom: 1, top: 5}}");
    scene_apply(map, "{kind: set_link, name: stile, from: '0,39', to: '1,39', cost: 9}");
    return map;
}

#define BREACH "{kind: remove_layer, region: [20,0,1,1]}"
#define ROUND_THE_WALL (2 * (20 + 19 * sqrt(2)) + 2)

static cm_status cross_yards(cm_router *router, double *cost)
{
    const cm_route *route;
    TRY(cm_router_find(router, (cm_surface){0}, (cm_surface){40, 0, 0}, &route, &error));
    *cost = route->cost;
    return CM_OK;
}

static double cost_across(cm_router *router)
{
    double cost = 0;
    CHECK_OK(cross_yards(router, &cost));
    return cost;
}

static void walkers_with_the_same_steps_share_and_others_do_not(void)
{
    cm_map *map = walled_yards();
    cm_walker spy = *cm_map_walker(map), climber = spy;
    spy.eye = 0.5;
    spy.passes_team = true;
    climber.step_ceiling = climber.max_drop = 4;
    cm_router *routers[] = {router_for(map, NULL), router_for(map, &spy),
                            router_for(map, &climber)};
    CHECK(precompute_of(routers[0]) == precompute_of(routers[1]));
    CHECK(precompute_of(routers[0]) != precompute_of(routers[2]));
    CHECK_OK(cm_router_prepare(routers[0], NULL, &error));
    CHECK_NEAR(cost_across(routers[1]), ROUND_THE_WALL, 1e-8);
    CHECK_NEAR(cost_across(routers[2]), 44, 1e-8);
    for (size_t i = 0; i < COUNT_OF(routers); i++)
        cm_router_free(routers[i]);
    cm_map_free(map);
}

static void the_gate_earns_landmarks_for_all(void)
{
    cm_map *map = walled_yards();
    cm_move move;
    cm_move_init(&move, sizeof move);
    move.from = "0,0";
    move.to = "40,0";
    move.allowance = "unlimited";
    for (int i = 0; i < 100; i++) {
        cm_verdict *verdict;
        CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
        CHECK_NEAR(verdict->route.cost, ROUND_THE_WALL, 1e-8);
        cm_verdict_free(verdict);
    }
    cm_router *router = router_for(map, NULL);
    CHECK((check_landmarks(precompute_of(router)) > 0) == FAST_PATH(FAST_LANDMARKS));
    cm_router_free(router);
    cm_map_free(map);
}

static void a_clone_shares_until_its_terrain_differs(void)
{
    cm_map *map = walled_yards(), *clone;
    cm_router *router = router_for(map, NULL);
    CHECK_OK(cm_router_prepare(router, NULL, &error));
    CHECK_OK(cm_map_clone(map, &clone, &error));
    cm_router *other = router_for(clone, NULL);
    scene_apply(clone, "{kind: place_unit, unit: a, at: '5,30'}");
    CHECK(precompute_of(other) == precompute_of(router));
    scene_apply(clone, BREACH);
    CHECK((precompute_of(other) == NULL) == FAST_PATH(FAST_LANDMARKS));
    for (int i = 0; i < 20; i++) {
        CHECK_NEAR(cost_across(other), 40, 1e-8);
        CHECK_NEAR(cost_across(router), ROUND_THE_WALL, 1e-8);
    }
    CHECK(precompute_of(other) && precompute_of(other) != precompute_of(router));
    cm_router_free(router);
    cm_map_free(map);
    CHECK_INT(check_landmarks(precompute_of(other)), FAST_PATH(FAST_LANDMARKS) * LANDMARKS);
    cm_router_free(other);
    cm_map_free(clone);
}

static void many_kinds_of_walker_take_turns(void)
{
    cm_map *map = walled_yards();
    for (int i = 0; i < 100; i++) {
        cm_walker walker = *cm_map_walker(map);
        walker.step_ceiling = walker.max_drop = i % 50 * 0.125;
        cm_router *router = router_for(map, &walker);
        CHECK_NEAR(cost_across(router), walker.max_drop < 4 ? ROUND_THE_WALL : 44, 1e-8);
        cm_router_free(router);
    }
    cm_map_free(map);
}

static void a_long_link_and_wide_fog_leave_the_landmarks(void)
{
    cm_map *map = walled_yards();
    cm_router *router = router_for(map, NULL);
    CHECK_OK(cm_router_prepare(router, NULL, &error));
    scene_apply(map, "{kind: set_zone, name: fog, region: [0,0,41,40], opacity: 0.1}");
    scene_apply(map, "{kind: set_link, name: rope, from: '0,39', to: '40,0', cost: 2}");
    CHECK_NEAR(cost_across(router), 41, 1e-8);
    CHECK_INT(check_landmarks(precompute_of(router)), FAST_PATH(FAST_LANDMARKS) * LANDMARKS);
    cm_router_free(router);
    cm_map_free(map);
}

/* The nodes that all the searches for a route reach. */
static uint64_t effort(cm_router *router, cm_surface from, cm_surface to)
{
    const cm_route *route;
    uint64_t before = precompute_of(router)->reached;
    CHECK_OK(cm_router_find(router, from, to, &route, &error));
    return precompute_of(router)->reached - before;
}

/* With a very dear patch elsewhere; to the top of the wall, which has a place on either side; and
 * in a yard that has no landmarks. */
static void preparing_does_not_lengthen_a_short_search(void)
{
    cm_map *map = walled_yards();
    cm_router *router = router_for(map, NULL);
    scene_apply(map, "{kind: set_zone, name: tar, region: [30,20,8,8], cost: 1000}");
    CHECK_OK(cm_router_prepare(router, NULL, &error));
    CHECK(effort(router, (cm_surface){2, 9, 0}, (cm_surface){12, 9, 0}) < 120);
    CHECK(!FAST_PATH(FAST_EARLY_OUTS) ||
          effort(router, (cm_surface){17, 2, 0}, (cm_surface){20, 2, 1}) < 500);
    scene_apply(map,
                "{kind: set_layer, region: [15,0,1,40], layer: {type: brick, bottom: 1, top: 5}}");
    CHECK_OK(cm_router_prepare(router, NULL, &error));
    CHECK(effort(router, (cm_surface){2, 9, 0}, (cm_surface){12, 9, 0}) < 120);
    cm_router_free(router);
    cm_map_free(map);
}

static void ask_in_report(void *context, const cm_effect *effect)
{
    (void)effect;
    CHECK_NEAR(cost_across(context), 40, 1e-8);
}

static void a_report_that_asks_sees_the_change(void)
{
    cm_map *map = walled_yards();
    cm_router *router = router_for(map, NULL);
    cm_commit *commit;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.report = ask_in_report;
    options.report_context = router;
    CHECK_OK(cm_router_prepare(router, NULL, &error));
    CHECK_OK(cm_commit_parse(BREACH, &commit, &error));
    CHECK_OK(cm_map_apply(map, commit, &options, &error));
    CHECK(router->route.cost == 40);
    cm_commit_free(commit);
    cm_router_free(router);
    cm_map_free(map);
}

/* Each thread asks of the shared map, and thinks ahead on a clone of its own. */
static void *think(void *shared)
{
    cm_commit *breach;
    CHECK_OK(cm_commit_parse(BREACH, &breach, NULL));
    for (int i = 0; i < 12; i++) {
        cm_map *clone;
        cm_router *here, *ahead;
        const cm_route *route;
        cm_surface from = {0}, to = {40, 0, 0};
        CHECK_OK(cm_map_clone(shared, &clone, NULL));
        CHECK_OK(cm_router_new(shared, NULL, &here, NULL));
        CHECK_OK(cm_router_new(clone, NULL, &ahead, NULL));
        for (int turn = 0; turn < 12; turn++) {
            if (turn == 3)
                CHECK_OK(cm_map_apply(clone, breach, NULL, NULL));
            CHECK_OK(cm_router_find(here, from, to, &route, NULL));
            CHECK_NEAR(route->cost, ROUND_THE_WALL, 1e-8);
            CHECK_OK(cm_router_find(ahead, from, to, &route, NULL));
            CHECK_NEAR(route->cost, turn < 3 ? ROUND_THE_WALL : 40, 1e-8);
        }
        cm_router_free(here);
        cm_router_free(ahead);
        cm_map_free(clone);
    }
    cm_commit_free(breach);
    return NULL;
}

static void threads_and_their_clones_prepare_together(void)
{
    cm_map *map = walled_yards();
    for (int round = 0; round < 3; round++) {
        pthread_t threads[3];
        for (int i = 0; i < 3; i++)
            CHECK(pthread_create(&threads[i], NULL, think, map) == 0);
        for (int i = 0; i < 3; i++)
            CHECK(pthread_join(threads[i], NULL) == 0);
        scene_apply(map, "{kind: set_zone, name: ice, region: [%d,38,1,1], cost: 0.5}", round);
    }
    cm_map_free(map);
}

/* ---- Failed allocations ---- */

static cm_status prepare_and_cross(const cm_map *map, double *cost)
{
    cm_router *router;
    TRY(cm_router_new(map, NULL, &router, &error));
    cm_status status = cm_router_prepare(router, NULL, &error);
    if (status == CM_OK)
        status = cross_yards(router, cost);
    cm_router_free(router);
    return status;
}

/* A new map prepares from nothing, and then repairs in place. A clone copies what it shares. */
static void any_allocation_may_fail_in_preparing_repairing_or_copying(void)
{
    cm_map *yards = walled_yards();
    double cost = 0;
    CHECK_OK(prepare_and_cross(yards, &cost));
    for (int job = 0; job < 3; job++)
        for (size_t n = 0, failed = 1; failed; n += 1 + n / 100) {
            cm_map *map;
            check_context("job %d, allocation %zu", job, n);
            CHECK_OK((job == 2 ? cm_map_clone : map_copy)(yards, &map, &error));
            if (job == 1)
                CHECK_OK(prepare_and_cross(map, &cost));
            scene_apply(map, BREACH);
            allocation_fail_after(n);
            cm_status status = prepare_and_cross(map, &cost);
            failed = allocation_restore();
            CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
            CHECK_OK(prepare_and_cross(map, &cost));
            CHECK_NEAR(cost, 40, 1e-8);
            cm_map_free(map);
        }
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_map *clone;
        allocation_fail_after(n);
        cm_status status = cm_map_clone(yards, &clone, &error);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        cm_map_free(clone);
    }
    CHECK_OK(prepare_and_cross(yards, &cost));
    CHECK_NEAR(cost, ROUND_THE_WALL, 1e-8);
    cm_map_free(yards);
}

int main(void)
{
    return RUN_TESTS(
        TEST(walkers_with_the_same_steps_share_and_others_do_not),
        TEST(the_gate_earns_landmarks_for_all), TEST(a_clone_shares_until_its_terrain_differs),
        TEST(many_kinds_of_walker_take_turns), TEST(a_long_link_and_wide_fog_leave_the_landmarks),
        TEST(preparing_does_not_lengthen_a_short_search), TEST(a_report_that_asks_sees_the_change),
        TEST(threads_and_their_clones_prepare_together),
        TEST(any_allocation_may_fail_in_preparing_repairing_or_copying));
}
