/* The method for flat ground, against plain Dijkstra and against the router's general search. */
#include "allocation.h"
#include "check.h"
#include "plain_route.h"
#include "route/router.h"
#include "scene.h"

#include <math.h>

static cm_error error;

typedef struct pattern {
    dice *dice;
    double holes;
} pattern;

static size_t ground_or_hole(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const pattern *pattern = context;
    layers[0] = (cm_layer){.top = {1, 1, 1, 1}, .type = CM_MATERIAL_STONE, .integrity = 1};
    return x + z == 0 || !dice_chance(pattern->dice, pattern->holes);
}

static cm_map *random_grid(dice *d, int32_t width, int32_t height, double holes)
{
    cm_map *base = scene_empty(width, height), *map;
    CHECK_OK(cm_map_build(base, ground_or_hole, &(pattern){d, holes}, &map, &error));
    cm_map_free(base);
    return map;
}

/* The first three kinds leave the ground uniform. */
static void edit(dice *d, cm_map *map, int kinds)
{
    static const char *const layers[] = {"stone, bottom: 0, top: 6",   "stone, bottom: 0, top: 1",
                                         "stone, bottom: 2, top: 4",   "stone, bottom: 0, top: 2",
                                         "stone, bottom: 0, top: 1.1", "sand, bottom: 0, top: 1"};
    int32_t x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1);
    int32_t width = dice_int(d, 1, MIN(6, map->header.width - x));
    int32_t height = dice_int(d, 1, MIN(6, map->header.height - z));
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_layer, replace: true, region: [%d,%d,%d,%d], layer: {type: %s}}",
        x, z, width, height, layers[dice_int(d, 0, kinds - 1)]));
}

static const plain_place *any_place(dice *d, const plain_graph *graph)
{
    return &graph->places.items[dice_int(d, 0, (int32_t)graph->places.count - 1)];
}

static bool uses_flat_ground(cm_router *router)
{
    CHECK_OK(router_open(router, &error));
    bool used = router->work->subgoals != NULL;
    CHECK_OK(router_close(router, true, &error));
    return used;
}

/* A map's first question always goes to the general search. */
static void compare_waypoints(cm_router *router, cm_surface from, cm_surface to,
                              const cm_route *measured)
{
    const cm_route *route, *expected;
    cm_router *fresh;
    cm_map *copy;
    CHECK_OK(map_copy(router->map, &copy, &error));
    CHECK_OK(cm_router_new(copy, router->given, &fresh, &error));
    CHECK_OK(cm_router_find(fresh, from, to, &expected, &error));
    CHECK_OK(cm_router_find(router, from, to, &route, &error));
    CHECK(!uses_flat_ground(fresh) && route->count == expected->count);
    CHECK(expected->cost == measured->cost && expected->distance == measured->distance);
    CHECK(route->cost == measured->cost && route->distance == measured->distance);
    for (size_t i = 0; i < route->count; i++) {
        const cm_waypoint *a = &route->waypoints[i], *b = &expected->waypoints[i];
        CHECK(a->at.x == b->at.x && a->at.z == b->at.z && a->at.layer == b->at.layer);
        CHECK(a->y == b->y && a->cost == b->cost && a->distance == b->distance);
    }
    cm_router_free(fresh);
    cm_map_free(copy);
}

static void compare_route(cm_router *router, cm_surface from, const plain_place *goal,
                          bool to_the_bit)
{
    const cm_route *route;
    CHECK_OK(cm_router_measure(router, from, goal->at, &route, &error));
    cm_route measured = *route;
    CHECK_INT(measured.reason, goal->cost < INFINITY ? CM_REASON_VALID : CM_REASON_BLOCKED_PATH);
    if (measured.reason != CM_REASON_VALID)
        return;
    CHECK_NEAR(measured.cost, goal->cost, 1e-8);
    if (to_the_bit)
        compare_waypoints(router, from, goal->at, &measured);
}

static void compare_routes(dice *d, const cm_map *map, cm_router *router)
{
    plain_graph graph = plain_build(map, &router->walker, NULL);
    for (int starts = 0; starts < 4; starts++) {
        const plain_place *start = any_place(d, &graph);
        if (!start->stands)
            continue;
        plain_search(&graph, start->at);
        for (int goals = 0; goals < 30; goals++) {
            const plain_place *goal = any_place(d, &graph);
            if (goal->stands)
                compare_route(router, start->at, goal, goals % 3 == 2);
        }
    }
    plain_free(&graph);
}

/* Gives the share of states in which the method was in use. */
static double compare_maps(uint64_t seed, int kinds_of_edit)
{
    dice d = {seed};
    int served = 0, states = 0;
    for (int round = 0; round < 60; round++) {
        cm_map *map = random_grid(&d, dice_int(&d, 1, 36), dice_int(&d, 1, 36), round % 6 * 0.07);
        cm_walker walker = *cm_map_walker(map);
        cm_router *router;
        walker.size = round % 7 ? 1 : 2;
        CHECK_OK(cm_router_new(map, &walker, &router, &error));
        for (int edits = 0; edits < 4; edits++, states++) {
            check_context("round %d, after %d edits", round, edits);
            compare_routes(&d, map, router);
            served += uses_flat_ground(router);
            edit(&d, map, kinds_of_edit);
            edit(&d, map, kinds_of_edit);
        }
        cm_router_free(router);
        cm_map_free(map);
    }
    return (double)served / states;
}

static void routes_on_uniform_ground_are_the_cheapest(void)
{
    CHECK((compare_maps(1, 3) > 0.6) == FAST_PATH(FAST_SUBGOAL_GRAPH));
}

static void routes_stay_the_cheapest_when_the_ground_stops_being_uniform(void)
{
    CHECK(compare_maps(2, 6) < 0.6);
}

static double cost_across(cm_router *router, int32_t x, int32_t z)
{
    const cm_route *route;
    CHECK_OK(cm_router_measure(router, (cm_surface){0}, (cm_surface){x, z, 0}, &route, &error));
    return route->cost;
}

static void units_zones_and_links_are_heeded(void)
{
    static const struct {
        const char *commit;
        double cost;
        bool uniform;
    } cases[] = {
        {"{kind: place_unit, unit: a, at: '4,0'}", 6 + 2 * M_SQRT2, true},
        {"{kind: set_zone, name: bog, region: [4,0,1,3], cost: 3}", 10, false},
        {"{kind: set_link, name: rope, from: '1,0', to: '7,0', cost: 1}", 3, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_map *map = random_grid(&(dice){1}, 9, 3, 0);
        cm_router *router;
        CHECK_OK(cm_router_new(map, NULL, &router, &error));
        CHECK(cost_across(router, 8, 0) == 8 && cost_across(router, 8, 0) == 8);
        scene_apply(map, "%s", cases[i].commit);
        for (int again = 0; again < 3; again++)
            CHECK_NEAR(cost_across(router, 8, 0), cases[i].cost, 1e-9);
        CHECK_INT(uses_flat_ground(router), cases[i].uniform && FAST_PATH(FAST_SUBGOAL_GRAPH));
        cm_router_free(router);
        cm_map_free(map);
    }
}

static void short_routes_do_not_prepare_a_large_map(void)
{
    cm_map *map = random_grid(&(dice){1}, 256, 256, 0);
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    for (int i = 0; i < 10; i++)
        CHECK(cost_across(router, 9, 0) == 9);
    CHECK(!uses_flat_ground(router));
    cm_router_free(router);
    cm_map_free(map);
}

static void any_allocation_may_fail(void)
{
    cm_map *map = random_grid(&(dice){3}, 12, 12, 0.15);
    scene_apply(map, "{kind: set_layer, replace: true, region: [11,11,1,1], layer: {type: stone, "
                     "bottom: 0, top: 1}}");
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_router *router;
        const cm_route *route;
        cm_status status = CM_OK;
        CHECK_OK(cm_router_new(map, NULL, &router, &error));
        double cost = cost_across(router, 11, 11);
        allocation_fail_after(n);
        for (int i = 0; i < 9 && status == CM_OK; i++)
            status = (i % 2 ? cm_router_find : cm_router_measure)(
                router, (cm_surface){0}, (cm_surface){11, 11, 0}, &route, &error);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        CHECK(cost > 0 && cost_across(router, 11, 11) == cost);
        CHECK_INT(uses_flat_ground(router), FAST_PATH(FAST_SUBGOAL_GRAPH));
        cm_router_free(router);
        cm_map_drop_cache(map);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(routes_on_uniform_ground_are_the_cheapest),
                     TEST(routes_stay_the_cheapest_when_the_ground_stops_being_uniform),
                     TEST(units_zones_and_links_are_heeded),
                     TEST(short_routes_do_not_prepare_a_large_map), TEST(any_allocation_may_fail));
}
