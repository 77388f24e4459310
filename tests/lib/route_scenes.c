/* Small scenes with answers worked by hand. Ground is stone from 0 to 1. */
#include "check.h"
#include "scene.h"

#include <math.h>

#define NO_ROUTE (-1.0)

static cm_error error;

static void lay(cm_map *map, const char *region, const char *type, double bottom, const char *top)
{
    CHECK_OK(scene_try_afloat(
        map, &error, "{kind: set_layer, region: [%s], layer: {type: %s, bottom: %g, top: %s}}",
        region, type, bottom, top));
}

static cm_map *ground(int32_t width, int32_t height)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                width, height);
    return map;
}

static double cost_by(cm_router *router, const cm_map *map, const char *from, const char *to)
{
    const cm_route *route;
    cm_surface start, goal;
    CHECK_OK(cm_map_locate(map, from, &start, &error));
    CHECK_OK(cm_map_locate(map, to, &goal, &error));
    CHECK_OK(cm_router_find(router, start, goal, &route, &error));
    return route->reason == CM_REASON_VALID ? route->cost : NO_ROUTE;
}

static double cost_of(const cm_map *map, const char *from, const char *to)
{
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    double cost = cost_by(router, map, from, to);
    cm_router_free(router);
    return cost;
}

static void floors_are_not_confused(void)
{
    cm_map *map = ground(3, 1);
    cm_router *router;
    const cm_route *route;
    lay(map, "1,0,2,1", "steel", 4, "4.25");
    CHECK(cost_of(map, "0,0", "2,0:0") == 2);
    CHECK(cost_of(map, "0,0", "2,0:1") == NO_ROUTE);
    cm_walker tall = *cm_map_walker(map);
    tall.height = 3.5;
    CHECK_OK(cm_router_new(map, &tall, &router, &error));
    CHECK(cost_by(router, map, "0,0", "2,0:1") == NO_ROUTE);
    CHECK_INT(cm_router_find(router, (cm_surface){0}, (cm_surface){2, 0, 0}, &route, &error),
              CM_INVALID);
    CHECK_INT(error.reason, CM_REASON_INSUFFICIENT_CLEARANCE);
    cm_router_free(router);
    cm_map_free(map);
}

static void a_unit_below_leaves_the_floor_above_free(void)
{
    cm_map *map = ground(3, 1);
    lay(map, "0,0,3,1", "steel", 4, "4.25");
    CHECK_OK(scene_try_afloat(map, &error, "{kind: place_unit, unit: u, at: '1,0:0'}"));
    CHECK(cost_of(map, "0,0:1", "2,0:1") == 2);
    CHECK(cost_of(map, "0,0:0", "2,0:0") == NO_ROUTE);
    cm_map_free(map);
}

static void a_ramp_is_not_entered_from_its_high_end(void)
{
    cm_map *map = ground(5, 1);
    lay(map, "1,0,1,1", "stone", 1, "[1,2,2,1]");
    lay(map, "2,0,1,1", "stone", 1, "[2,3,3,2]");
    lay(map, "3,0,1,1", "stone", 1, "[3,4,4,3]");
    CHECK_NEAR(cost_of(map, "0,0", "3,0"), 0.5 + 2.5 * sqrt(2), 1e-9);
    CHECK(cost_of(map, "4,0", "3,0") == NO_ROUTE);
    CHECK(cost_of(map, "3,0", "4,0") == NO_ROUTE);
    cm_map_free(map);
}

static void clearance_follows_an_edit_and_its_undo(void)
{
    cm_map *map = ground(6, 5);
    cm_walker wide = *cm_map_walker(map);
    cm_router *router;
    cm_history *history;
    cm_commit *fill;
    wide.size = 2;
    lay(map, "0,2,2,1", "brick", 1, "5");
    lay(map, "4,2,2,1", "brick", 1, "5");
    CHECK_OK(cm_router_new(map, &wide, &router, &error));
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    CHECK_OK(cm_commit_parse(
        "{kind: set_layer, region: [3,2,1,1], layer: {type: brick, bottom: 1, top: 5}}", &fill,
        &error));
    CHECK(cost_by(router, map, "2,0", "2,3") == 3);
    CHECK_OK(cm_history_apply(history, fill, NULL, &error));
    CHECK(cost_by(router, map, "2,0", "2,3") == NO_ROUTE);
    CHECK(cost_of(map, "2,0", "2,3") == 3);
    CHECK_OK(cm_history_undo(history, NULL, &error));
    CHECK(cost_by(router, map, "2,0", "2,3") == 3);
    cm_commit_free(fill);
    cm_history_free(history);
    cm_router_free(router);
    cm_map_free(map);
}

static void a_cheap_road_is_taken(void)
{
    cm_map *map = ground(40, 3);
    scene_apply(map, "{kind: retype_layer, region: [0,2,40,1], type: asphalt}");
    /* At each end two diagonals, the last half of them on the road; between, 35 along it. */
    CHECK_NEAR(cost_of(map, "0,0", "39,0"), 2 * 1.875 * sqrt(2) + 35 * 0.75, 1e-9);
    cm_map_free(map);
}

static void no_step_leaks_through_a_diagonal_seam(void)
{
    cm_map *map = ground(2, 2);
    CHECK_NEAR(cost_of(map, "0,0", "1,1"), sqrt(2), 1e-9);
    lay(map, "1,0,1,1", "brick", 1, "5");
    CHECK(cost_of(map, "0,0", "1,1") == 2);
    lay(map, "0,1,1,1", "brick", 1, "5");
    CHECK(cost_of(map, "0,0", "1,1") == NO_ROUTE);
    cm_map_free(map);
}

static void a_rise_of_just_the_ceiling_is_climbed_and_paid_for(void)
{
    cm_map *map = ground(3, 1);
    lay(map, "0,0,1,1", "stone", 1, "1.4");
    lay(map, "1,0,1,1", "stone", 1, "2.4");
    lay(map, "2,0,1,1", "stone", 1, "3.41");
    CHECK_NEAR(cost_of(map, "0,0", "1,0"), 2, 1e-6);
    CHECK(cost_of(map, "1,0", "2,0") == NO_ROUTE);
    CHECK(cost_of(map, "2,0", "0,0") == 2);
    cm_map_free(map);
}

/* Ground that rises under one corner of a unit lifts its box into a deck over the far side. */
static void a_router_follows_the_whole_of_a_large_unit(void)
{
    cm_map *map = ground(12, 9);
    cm_router *router;
    lay(map, "0,0,12,3", "skystone", 2.8, "3");
    scene_apply(map, "{kind: place_unit, unit: u, at: '1,0:0', size: 8}");
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK(cost_by(router, map, "0,0:1", "11,0:1") == 11);
    scene_apply(map, "{kind: resize_layer, region: [8,7,1,1], top: 1.9}");
    CHECK(cost_of(map, "0,0:1", "11,0:1") == NO_ROUTE);
    CHECK(cost_by(router, map, "0,0:1", "11,0:1") == NO_ROUTE);
    cm_router_free(router);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(floors_are_not_confused), TEST(a_unit_below_leaves_the_floor_above_free),
                     TEST(a_ramp_is_not_entered_from_its_high_end),
                     TEST(clearance_follows_an_edit_and_its_undo), TEST(a_cheap_road_is_taken),
                     TEST(no_step_leaks_through_a_diagonal_seam),
                     TEST(a_rise_of_just_the_ceiling_is_climbed_and_paid_for),
                     TEST(a_router_follows_the_whole_of_a_large_unit));
}
