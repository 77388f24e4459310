/* The dungeon's promises, judged on finished maps. */
#include "check.h"
#include "crags.h"
#include "playable.h"
#include "scene.h"

#include <math.h>

static cm_error error;

/* How many columns have a surface that can be reached from the entrance. */
static size_t count_reached(const cm_map *map, size_t *sloping)
{
    cm_router *router;
    const cm_reach *places;
    size_t count;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK_OK(cm_router_range(router, cm_map_spawn(map, 0)->at, INFINITY, &places, &count, &error));
    for (size_t i = 0; sloping && i < count; i++)
        *sloping += !face_is_level(cm_map_layer(map, places[i].at)->top);
    cm_router_free(router);
    return count;
}

static void all_the_floor_is_reached_by_ramps_and_open_doors(void)
{
    for (uint32_t seed = 1; seed <= effort(20); seed++) {
        cm_map *map = playable_make("dungeon", seed, 0, 0);
        size_t floor = 0, sloping = 0;
        for (int32_t i = 0; i < map->header.width * map->header.height; i++) {
            const cm_layer *top =
                cm_map_layer(map, (cm_surface){i % map->header.width, i / map->header.width, -1});
            floor += top && top->type != CM_MATERIAL_MASONRY;
        }
        const cm_aperture *door;
        for (size_t i = 0; (door = cm_map_aperture(map, i)); i++)
            floor -= door->closed * (size_t)(door->region.width * door->region.height);
        CHECK_INT(count_reached(map, &sloping), floor);
        CHECK(sloping > 0 && cm_map_aperture(map, 3));
        CHECK_TEXT(cm_map_spawn(map, 0)->label, "entrance");
        CHECK_TEXT(cm_map_spawn(map, 1)->label, "goal");
        CHECK(playable_cost(map, cm_map_spawn(map, 0)->at, cm_map_spawn(map, 1)->at) > 30);
        cm_map_free(map);
    }
}

/* The doors that can be walled up, one at a time, at the loss of nothing but their own columns. */
static size_t count_spare_doors(const char *recipe, uint32_t seed)
{
    cm_map *map = playable_make(recipe, seed, 40, 40), *walled;
    size_t spare = 0, whole = count_reached(map, NULL);
    const cm_aperture *door;
    for (size_t i = 0; (door = cm_map_aperture(map, i)); i++) {
        cm_region way = door->region;
        CHECK_OK(cm_map_clone(map, &walled, &error));
        scene_apply(walled,
                    "{kind: set_layer, region: [%d, %d, %d, %d], replace: true,"
                    " layer: {type: steel, bottom: 0, top: 50}}",
                    way.x, way.z, way.width, way.height);
        spare += count_reached(walled, NULL) == whole - (size_t)(way.width * way.height);
        cm_map_free(walled);
    }
    cm_map_free(map);
    return spare;
}

static void only_loops_give_a_way_round_a_door(void)
{
    for (uint32_t seed = 1; seed <= effort(2); seed++) {
        CHECK_INT(count_spare_doors("dungeon: {doors: 1, closed: 0, loops: 0}", seed), 0);
        CHECK(count_spare_doors("dungeon: {doors: 1, closed: 0, loops: 0.1}", seed) > 0);
    }
}

static void ceilings_stand_over_every_floor(void)
{
    static const char *const recipes[] = {
        "dungeon: {ceiling: masonry, rock: stone}",
        "dungeon: {ceiling: brick, walls: stone, room_size: 30, corridor_width: 3, pools: 1}",
        "dungeon: {ceiling: concrete, levels: 6, level_height: 2, corridor_width: 1, pillars: 1}",
        "{rules: {spans: false}, dungeon: {ceiling: skystone, closed: 1, loops: 1}}",
    };
    for (uint32_t i = 0; i < effort(12); i++) {
        cm_map *map = playable_make(recipes[i % 4], i, 50, 44);
        cm_surface entrance = cm_map_spawn(map, 0)->at;
        float roof = cm_map_layer(map, (cm_surface){entrance.x, entrance.z, -1})->top[0];
        CHECK(roof > surface_position(map, entrance).y + 2.5);
        for (int32_t column = 0; column < 50 * 44; column++) {
            const cm_layer *top = cm_map_layer(map, (cm_surface){column % 50, column / 50, -1});
            CHECK(!top || top->top[0] == roof);
        }
        cm_map_free(map);
    }
}

static void every_size_that_holds_two_rooms_is_playable(void)
{
    for (int32_t width = 1; width <= 36; width++)
        for (int32_t height = 1; height <= 36; height += 1 + width % 3) {
            cm_map *map;
            if (MIN(width, height) >= 6 && MAX(width, height) >= 16)
                cm_map_free(playable_make("dungeon", (uint32_t)(width * height), width, height));
            else
                CHECK_FAILS(playable_try("dungeon", 1, width, height, &map, &error), CM_REFUSED,
                            "two rooms and a corridor need 16x6");
        }
}

static void what_cannot_be_met_is_explained(void)
{
    static const char *const cases[][2] = {
        {"dungeon: {ceiling: stone}", "a ceiling of stone would fall"},
        {"{rules: {spans: false}, dungeon: {ceiling: steel}}", "spans: false"},
        {"dungeon: {floor: foliage}", "floor cannot be of foliage"},
        {"{vertical_bounds: 6, dungeon: }", "need 6.5 m, but vertical_bounds is 6"},
    };
    cm_map *map;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_FAILS(playable_try(cases[i][0], 1, 30, 30, &map, &error), CM_REFUSED, cases[i][1]);
}

static void no_other_stage_runs_with_it(void)
{
    static const char text[] = "dungeon:\ntowns: {}\n";
    cm_recipe *recipe;
    CHECK_FAILS(cm_recipe_parse(text, strlen(text), "r", &recipe, &error), CM_INVALID,
                "r:2:8: 'dungeon' makes the whole map, and leaves nothing for 'towns'");
}

static void any_allocation_may_fail(void)
{
    playable_starve("{size: 16x16, dungeon: {ceiling: masonry}}");
}

int main(void)
{
    return RUN_TESTS(
        TEST(all_the_floor_is_reached_by_ramps_and_open_doors),
        TEST(only_loops_give_a_way_round_a_door), TEST(ceilings_stand_over_every_floor),
        TEST(every_size_that_holds_two_rooms_is_playable), TEST(what_cannot_be_met_is_explained),
        TEST(no_other_stage_runs_with_it), TEST(any_allocation_may_fail));
}
