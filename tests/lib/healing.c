/* heal, against damage of known amounts. */
#include "check.h"
#include "scene.h"

static cm_error error;

static cm_map *house(void)
{
    cm_map *map = scene_empty(4, 4);
    scene_apply(
        map,
        "{kind: batch, commits: ["
        "{kind: set_layer, region: [0,0,4,4], layer: {type: stone, bottom: 0, top: 1}},"
        "{kind: set_layer, region: [0,0,1,1], layer: {type: planks, bottom: 1, top: 2}},"
        "{kind: set_panel, name: wall, type: brick, line: [[2,0], [2,3]]},"
        "{kind: set_aperture, name: door, line: [[2,1], [2,2]], carve: true, closed: true, hp: 30},"
        "{kind: set_panel, type: glass, line: [[2,3], [2,4]], bottom: 1, top: 3},"
        "{kind: set_aperture, name: window, line: [[2,3], [2,4]], y: 1, height: 2},"
        "{kind: place_unit, unit: u, at: '3,3', hp: 10}]}");
    return map;
}

static void healing_takes_back_as_much_damage(void)
{
    static const char *const targets[] = {"region: [0,0,2,2]",
                                          "region: [0,0,1,1], surface: 0",
                                          "region: [0,0,4,4], where: {type: planks}",
                                          "panel: wall",
                                          "panel: wall, bottom: 3.5",
                                          "line: [[2,0], [2,1]]",
                                          "aperture: door",
                                          "aperture: window"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        check_context("%s", targets[i]);
        cm_map *map = house(), *grazed = house(), *whole = house();
        scene_apply(grazed, "{kind: apply_damage, %s, amount: 3}", targets[i]);
        scene_apply(map, "{kind: apply_damage, %s, amount: 4}", targets[i]);
        scene_apply(map, "{kind: apply_damage, %s, amount: 4}", targets[i]);
        scene_apply(map, "{kind: heal, %s, amount: 5}", targets[i]);
        CHECK(scene_same(map, grazed) && !scene_same(map, whole));
        scene_apply(map, "{kind: heal, %s}", targets[i]);
        scene_apply(grazed, "{kind: heal, %s, amount: 2147483647}", targets[i]);
        CHECK(scene_same(map, whole) && scene_same(grazed, whole));
        cm_map_free(map);
        cm_map_free(grazed);
        cm_map_free(whole);
    }
}

static void a_door_knows_what_it_was_fitted_with(void)
{
    cm_map *damaged = house();
    scene_apply(damaged, "{kind: apply_damage, at: [1.5,2,1.5], radius: 0.6, amount: 12}");
    cm_map *map = scene_reload(damaged);
    CHECK(cm_map_find_aperture(map, "door")->hp == 18 &&
          cm_map_find_aperture(map, "door")->full_hp == 30);
    scene_apply(map, "{kind: set_aperture, name: door, hp: 7}");
    scene_apply(map, "{kind: heal, aperture: door}");
    CHECK_INT(cm_map_find_aperture(map, "door")->hp, 7);
    scene_apply(damaged, "{kind: apply_damage, aperture: door, amount: 18}");
    scene_apply(damaged, "{kind: heal, aperture: door}");
    CHECK(cm_map_find_aperture(damaged, "door")->broken &&
          !cm_map_find_aperture(damaged, "door")->hp);
    cm_map_free(map);
    cm_map_free(damaged);
}

static void a_unit_gains_up_to_the_max_that_is_given(void)
{
    static const struct {
        const char *keys;
        int32_t hp;
    } steps[] = {{"amount: 3", 13}, {"amount: 3, max: 15", 15}, {"amount: 3, max: 9", 15},
                 {"max: 40", 40},   {"amount: 0", 40},          {"amount: 2147483647", INT32_MAX}};
    cm_map *map = house();
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        scene_apply(map, "{kind: heal, unit: u, %s}", steps[i].keys);
        CHECK_INT(cm_map_find_token(map, "u")->hp, steps[i].hp);
    }
    cm_map_free(map);
}

static void an_unclear_target_or_a_corpse_is_refused(void)
{
    cm_map *map = house();
    CHECK_FAILS(scene_try(map, &error, "{kind: heal, amount: 1}"), CM_INVALID, "needs one of");
    CHECK_FAILS(scene_try(map, &error, "{kind: heal, unit: u}"), CM_INVALID, "'amount' or 'max'");
    CHECK_FAILS(scene_try(map, &error, "{kind: heal, panel: wall, max: 3}"), CM_INVALID,
                "'max' goes with 'unit'");
    CHECK_FAILS(scene_try(map, &error, "{kind: heal, aperture: door, top: 3}"), CM_INVALID,
                "go with 'panel'");
    scene_apply(map, "{kind: apply_damage, unit: u, amount: 10}");
    CHECK_FAILS(scene_try(map, &error, "{kind: heal, unit: u, amount: 1}"), CM_REFUSED,
                "'u' is a corpse");
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(healing_takes_back_as_much_damage),
                     TEST(a_door_knows_what_it_was_fitted_with),
                     TEST(a_unit_gains_up_to_the_max_that_is_given),
                     TEST(an_unclear_target_or_a_corpse_is_refused));
}
