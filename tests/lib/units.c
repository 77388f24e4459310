/* Tokens, and what becomes of them when layers change. Ground is stone from 0 to 1. */
#include "allocation.h"
#include "check.h"
#include "map/body.h"
#include "scene.h"

static cm_error error;
static char effects[2000];

#define LAYER(region, type, bottom, top)                                                \
    "{kind: set_layer, region: [" region "], layer: {type: " #type ", bottom: " #bottom \
    ", top: " #top "}}"
#define REMOVE(region, index) "{kind: remove_layer, region: [" region "], surface: " #index "}"
#define RESIZE(region, keys) "{kind: resize_layer, region: [" region "], " keys "}"
#define UNIT(label, at, keys) "{kind: place_unit, unit: " #label ", at: '" at "', " keys "}"
#define LINK(from, to) "{kind: set_link, name: l, from: '" from "', to: '" to "', cost: 1}"
#define BATCH(commits) "{kind: batch, commits: [" commits "]}"

static void note(void *context, const cm_effect *effect)
{
    static const char *const names[] = {
        [CM_EFFECT_DESTROYED] = "destroyed", [CM_EFFECT_DROPPED] = "dropped",
        [CM_EFFECT_HURT] = "hurt",           [CM_EFFECT_DISPLACED] = "displaced",
        [CM_EFFECT_KILLED] = "killed",       [CM_EFFECT_EXPIRED] = "expired"};
    size_t used = strlen(effects);
    (void)context;
    if (effect->what && strcmp(effect->what, "layer") != 0)
        (void)snprintf(effects + used, sizeof effects - used, "%s %s %g; ", effect->name,
                       names[effect->kind], effect->amount);
}

static cm_status try_with(cm_map *map, const char *text, bool no_collapse)
{
    cm_commit *commit;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.report = note;
    options.no_collapse = no_collapse;
    effects[0] = 0;
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    cm_status status = cm_map_apply(map, commit, &options, &error);
    cm_commit_free(commit);
    return status;
}

/* Gives the effects on all but layers. */
static const char *play(cm_map *map, const char *text)
{
    CHECK_OK(try_with(map, text, false));
    return effects;
}

static void refused(cm_map *map, const char *text, cm_reason reason, const char *words)
{
    uint64_t hash = cm_map_hash(map);
    CHECK_FAILS(try_with(map, text, false), CM_REFUSED, words);
    CHECK_INT(error.reason, reason);
    CHECK(cm_map_hash(map) == hash);
}

static cm_map *field_with(int32_t width, int32_t height, const char *commits)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map, LAYER("0,0,%d,%d", stone, 0, 1), width, height);
    scene_apply(map, BATCH("%s"), commits);
    return map;
}

static const char *where(const cm_map *map, const char *label)
{
    static char text[100];
    const cm_token *token = cm_map_find_token(map, label);
    if (!token)
        return "gone";
    (void)snprintf(text, sizeof text, "%s %d,%d@%g hp %d", token_kind_names[token->kind],
                   token->at.x, token->at.z, token->at.y, token->hp);
    return text;
}

static void a_unit_is_placed_only_where_it_can_stand(void)
{
    cm_map *map =
        field_with(6, 2,
                   LAYER("2,0,1,1", brick, 1, 5) "," LAYER("3,0,1,1", steel, 2, 3) "," LAYER(
                       "5,0,1,1", lava, 1, 2) "," UNIT(a, "0,0", "width: 1.5"));
    CHECK_INT(cm_token_walker(cm_map_find_token(map, "a"))->size, 2);
    refused(map, UNIT(b, "1,1", ""), CM_REASON_COLLISION, "overlap 'a'");
    refused(map, UNIT(b, "2,0:0", ""), CM_REASON_COLLISION, "inside a solid");
    refused(map, UNIT(b, "3,0:0", ""), CM_REASON_INSUFFICIENT_CLEARANCE, "column 3,0");
    refused(map, UNIT(b, "5,0", ""), CM_REASON_IMPASSABLE_TERRAIN, "column 5,0");
    refused(map, UNIT(b, "4,1", "size: 2"), CM_REASON_OUT_OF_BOUNDS, "leave the map");
    refused(map, UNIT(b, "2,0", "size: 2"), CM_REASON_INVALID_ELEVATION_TRANSITION, "column 3,0");
    refused(map, UNIT(b, "4,0", "size: 1, width: 2"), CM_REASON_VALID, "needs size 2");
    play(map, UNIT(b, "3,0:0", "walker: {height: 1}"));
    cm_map_free(map);
}

static void labels_are_unique_and_are_places(void)
{
    cm_map *map = field_with(
        4, 1,
        UNIT(scout, "1,0", "hp: 7, max_drop: 5") ","
                                                 "{kind: set_spawn, at: '3,0', label: gate}");
    refused(map, UNIT(scout, "2,0", ""), CM_REASON_VALID, "relocate");
    refused(map, UNIT(gate, "2,0", "relocate: true"), CM_REASON_VALID, "belongs to spawn 0");
    refused(map, "{kind: set_spawn, at: '0,0', label: scout}", CM_REASON_VALID,
            "belongs to a token");
    refused(map, "{kind: remove_token, token: scuot}", CM_REASON_VALID, "did you mean 'scout'");
    play(map, "{kind: drop_object, object: gun, at: scout}");
    play(map, UNIT(scout, "gate", "relocate: true"));
    CHECK_TEXT(where(map, "gun"), "object 1,0@1 hp 0");
    CHECK_TEXT(where(map, "scout"), "unit 3,0@1 hp 7");
    CHECK(cm_token_walker(cm_map_find_token(map, "scout"))->max_drop == 5);
    play(map, "{kind: remove_token, token: gun}");
    CHECK_TEXT(where(map, "gun"), "gone");
    cm_map_free(map);
}

static void statuses_and_detection_are_kept(void)
{
    cm_map *map =
        field_with(1, 1,
                   UNIT(a, "0,0", "") ","
                                      "{kind: apply_status, unit: a, status: slow, until: 3},"
                                      "{kind: apply_status, unit: a, status: blind},"
                                      "{kind: apply_status, unit: a, status: wet},"
                                      "{kind: apply_status, unit: a, status: slow, until: 5},"
                                      "{kind: remove_status, unit: a, status: wet},"
                                      "{kind: set_detection, unit: a, detection: hidden}");
    const cm_token *a = cm_map_find_token(map, "a");
    CHECK(a->detection == CM_DETECTION_HIDDEN && a->statuses.count == 2 &&
          a->statuses.items[1].until == 5);
    CHECK_TEXT(a->statuses.items[0].name, "blind");
    refused(map, "{kind: remove_status, unit: a, status: wet}", CM_REASON_VALID, "no status 'wet'");
    CHECK_TEXT(play(map, "{kind: wait, ticks: 4}"), "");
    CHECK_TEXT(play(map, "{kind: wait, ticks: 1}"), "a expired 0; ");
    CHECK_INT(cm_map_find_token(map, "a")->statuses.count, 1);
    cm_map_free(map);
}

static void a_solid_cannot_be_built_into_a_unit(void)
{
    cm_map *map = field_with(
        3, 2,
        LAYER("0,0,1,1", steel, 4, 5) "," UNIT(a, "0,0:0", "") "," UNIT(big, "1,0", "size: 2"));
    refused(map, LAYER("0,0,1,1", steel, 2.5, 3), CM_REASON_COLLISION,
            "unit 'a' would be inside steel");
    refused(map, LAYER("2,1,1,1", planks, 1, 1.25), CM_REASON_COLLISION, "column 2,1: unit 'big'");
    refused(map, RESIZE("0,0,1,1", "bottom: 2"), CM_REASON_COLLISION, "'a'");
    refused(map, RESIZE("0,0,1,1", "surface: 0, top: 3"), CM_REASON_COLLISION, "'a'");
    refused(map, RESIZE("2,1,1,1", "top: 4"), CM_REASON_COLLISION, "'big'");
    play(map, LAYER("0,0,1,1", steel, 2.75, 3));
    play(map, RESIZE("1,0,2,2", "top: 4"));
    CHECK_TEXT(where(map, "big"), "unit 1,0@4 hp 1");
    cm_map_free(map);
}

#define PILLAR                      \
    LAYER("0,0,1,1", stone, 1, 5.5) \
    "," LAYER("0,0,1,1", dirt, 5.5, \
              6) "," UNIT(a, "0,0", "hp: 9") ",{kind: drop_object, object: gun, at: a}"

static void a_unit_falls_with_its_layer_or_without_it(void)
{
    cm_map *map = field_with(1, 1, PILLAR);
    CHECK_TEXT(play(map, REMOVE("0,0,1,1", 1)), "a dropped 4.5; a hurt 3; gun dropped 4.5; ");
    CHECK_TEXT(where(map, "a"), "unit 0,0@1.5 hp 6");
    cm_map_free(map);
    map = field_with(1, 1, PILLAR ",{kind: set_rules, fall_damage: 3}");
    CHECK_OK(try_with(map, REMOVE("0,0,1,1", 1), true));
    CHECK_TEXT(where(map, "a"), "unit 0,0@6 hp 9");
    CHECK_OK(try_with(map, REMOVE("0,0,1,1", 1), true));
    CHECK_TEXT(effects, "a dropped 5; a hurt 9; a killed 0; gun dropped 5; ");
    CHECK_TEXT(play(map, RESIZE("0,0,1,1", "top: 0.5")), "a dropped 0.5; gun dropped 0.5; ");
    CHECK_TEXT(where(map, "a"), "corpse 0,0@0.5 hp 0");
    cm_map_free(map);
}

static void a_roof_falls_on_a_unit(void)
{
    cm_map *map = field_with(3, 1,
                             LAYER("0,0,1,1", brick, 1, 4.5) "," LAYER(
                                 "0,0,2,1", roof, 4.5, 5) "," UNIT(a, "1,0:0", "hp: 9"));
    CHECK_TEXT(play(map, REMOVE("0,0,1,1", 1)), "a hurt 4; a displaced 0; ");
    CHECK_TEXT(where(map, "a"), "unit 1,0@1.5 hp 5");
    cm_map_free(map);
}

#define DECK                         \
    LAYER("1,1,2,2", steel, 4, 4.25) \
    "," UNIT(big, "1,1", "size: 2, hp: 9") "," UNIT(small, "2,2:0", "hp: 9")

static void a_big_unit_lands_on_a_small_one(void)
{
    cm_map *map = field_with(4, 4, DECK);
    CHECK_TEXT(play(map, REMOVE("1,1,2,2", 1)),
               "big dropped 3.25; big hurt 2; small hurt 4; small displaced 0; ");
    CHECK_TEXT(where(map, "big"), "unit 1,1@1 hp 7");
    CHECK_TEXT(where(map, "small"), "unit 3,2@1 hp 5");
    cm_map_free(map);
    map = field_with(2, 2,
                     LAYER("0,0,2,2", steel, 4, 5) "," UNIT(big, "0,0", "size: 2, hp: 9") "," UNIT(
                         small, "1,1:0", "hp: 9"));
    play(map, REMOVE("0,0,2,2", 1));
    CHECK_TEXT(where(map, "small"), "corpse 1,1@1 hp 0");
    cm_map_free(map);
}

static void a_big_unit_that_loses_a_corner_steps_back_or_topples(void)
{
    cm_map *map =
        field_with(3, 2, LAYER("0,0,3,2", steel, 5, 6) "," UNIT(a, "0,0", "size: 2, hp: 9"));
    CHECK_TEXT(play(map, REMOVE("0,0,1,1", 1)), "a displaced 0; ");
    CHECK_TEXT(where(map, "a"), "unit 1,0@6 hp 9");
    CHECK_TEXT(play(map, REMOVE("2,1,1,1", 1)), "a displaced 0; a hurt 3; ");
    CHECK_TEXT(where(map, "a"), "unit 1,0@1 hp 6");
    cm_map_free(map);
}

static void with_nothing_beneath_the_floor_decides(void)
{
    cm_map *map = field_with(2, 1, UNIT(a, "0,0", "") ",{kind: drop_object, object: gun, at: a}");
    play(map, REMOVE("0,0,1,1", 0));
    CHECK_TEXT(where(map, "a"), "unit 1,0@1 hp 1");
    CHECK_TEXT(where(map, "gun"), "object 0,0@0 hp 0");
    play(map, "{kind: set_rules, floor: void}");
    CHECK_TEXT(play(map, REMOVE("1,0,1,1", 0)), "a killed 0; a destroyed 0; ");
    CHECK_TEXT(where(map, "a"), "gone");
    cm_map_free(map);
}

static void a_unit_stays_on_top_of_fluid(void)
{
    cm_map *map =
        field_with(2, 1,
                   LAYER("0,0,1,1", stone, 1, 6) "," LAYER("1,0,1,1", water, 1, 3) "," LAYER(
                       "0,0,2,1", planks, 6, 6.5) "," UNIT(a, "1,0", "hp: 9"));
    CHECK_TEXT(play(map, REMOVE("0,0,1,1", 1)), "a dropped 3.5; a hurt 2; ");
    CHECK_TEXT(scene_column(map, 1, 0), "stone 0..1; planks 1..1.5; water 1.5..3");
    play(map, LAYER("1,0,1,1", water, 3, 4));
    CHECK_TEXT(where(map, "a"), "unit 1,0@4 hp 7");
    cm_map_free(map);
}

static void a_batch_settles_once(void)
{
    cm_map *map = field_with(2, 1, LAYER("0,0,1,1", steel, 8, 9) "," UNIT(a, "0,0", "hp: 9"));
    CHECK_TEXT(play(map, BATCH(REMOVE("0,0,1,1", 1) "," LAYER("0,0,1,1", steel, 7, 9))), "");
    CHECK_TEXT(play(map, BATCH(RESIZE("0,0,1,1", "top: 8") "," LAYER("0,0,1,1", steel, 8, 9))), "");
    CHECK_TEXT(where(map, "a"), "unit 0,0@9 hp 9");
    play(map, BATCH(LAYER("1,0,1,1", steel, 4, 5) "," LAYER("1,0,1,1", steel, 8, 9) "," UNIT(
                  b, "1,0:1",
                  "") "," LINK("1,0:1",
                               "1,0:2") "," RESIZE("1,0,1,1",
                                                   "top: 12, bottom: 11") "," RESIZE("1,0,1,1",
                                                                                     "surface: 1, "
                                                                                     "top: 8.5")));
    CHECK_TEXT(where(map, "b"), "unit 1,0@8.5 hp 1");
    CHECK(cm_map_link(map, 0)->from.y == 8.5 && cm_map_link(map, 0)->to.y == 12);
    refused(map, BATCH(UNIT(c, "0,0:0", "") "," LAYER("0,0,1,1", brick, 1, 2)), CM_REASON_COLLISION,
            "'c'");
    CHECK_TEXT(play(map, BATCH(REMOVE("0,0,1,1", 1) "," REMOVE("0,0,1,1", 1) "," UNIT(
                             a, "0,0", "relocate: true"))),
               "");
    cm_map_free(map);
}

static void links_and_spawns_follow_their_layers(void)
{
    cm_map *map = field_with(2, 1, PILLAR "," LINK("1,0", "0,0") ",{kind: set_spawn, at: '0,0:2'}");
    play(map, "{kind: split_layer, region: [0,0,1,1], y: 5.75}");
    CHECK_INT(cm_map_spawn(map, 0)->at.layer, 3);
    play(map, REMOVE("0,0,1,1", 1));
    CHECK(cm_map_link(map, 0)->to.y == 1.5 && cm_map_spawn(map, 0)->at.layer == 2);
    CHECK_TEXT(play(map, REMOVE("0,0,1,1", 2)),
               "l destroyed 0; a dropped 0.25; gun dropped 0.25; ");
    CHECK(!cm_map_link(map, 0) && cm_map_spawn(map, 0)->at.layer == 1);
    cm_map_free(map);
}

static void any_allocation_may_fail(void)
{
    cm_map *map = field_with(4, 4, DECK "," LINK("0,0", "1,1"));
    uint64_t hash = cm_map_hash(map);
    cm_commit *commit;
    CHECK_OK(cm_commit_parse(
        BATCH(UNIT(c, "0,3", "") ",{kind: apply_status, unit: c, status: s}," RESIZE(
            "1,1,2,2", "top: 4.5") "," REMOVE("1,1,2,2", 1)),
        &commit, &error));
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        cm_status status = cm_map_apply(map, commit, NULL, &error);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && cm_map_hash(map) == hash);
    }
    CHECK_TEXT(where(map, "small"), "unit 3,2@1 hp 5");
    cm_commit_free(commit);
    cm_map_free(map);
}

/* ---- Random streams ---- */

enum {
    SIDE = 6,
    UNITS = 40
};

static int random_commit(dice *d, char *text, size_t size)
{
    static const char *const types[] = {"stone", "planks", "steel", "water", "brick"};
    int x = dice_int(d, 0, SIDE - 1), z = dice_int(d, 0, SIDE - 1), layer = dice_int(d, -2, 1);
    int width = dice_int(d, 1, MIN(3, SIDE - x)), height = dice_int(d, 1, MIN(3, SIDE - z));
    int roll = dice_int(d, 0, 11), label = dice_int(d, 0, UNITS - 1), pick = dice_int(d, 0, 4);
    double y = dice_int(d, 0, 100) / 10.0, thick = dice_int(d, 1, 8) / 4.0;
    char region[40];
    (void)snprintf(region, sizeof region, "%d,%d,%d,%d", x, z, width, height);
    if (roll < 5)
        return snprintf(text, size,
                        "{kind: place_unit, unit: u%d, at: '%d,%d:%d', size: %d, "
                        "height: %g, hp: 30, relocate: true}",
                        label, x, z, layer, pick < 2 ? width : 1, 0.5 + thick);
    if (roll < 7)
        return snprintf(text, size,
                        "{kind: set_layer, region: [%s], replace: true, layer: "
                        "{type: %s, bottom: %g, top: [%g,%g,%g,%g]}}",
                        region, types[pick], y, y + thick, y + thick + label % 2 * 0.3, y + thick,
                        y + thick);
    if (roll < 9)
        return snprintf(text, size, "{kind: remove_layer, region: [%s], surface: %d}", region,
                        layer);
    if (roll < 10)
        return snprintf(text, size, RESIZE("%s", "surface: %d, top: %g"), region, layer, y);
    if (roll < 11)
        return snprintf(text, size, "{kind: retype_layer, region: [%s], surface: %d, type: %s}",
                        region, layer, types[pick]);
    return snprintf(text, size,
                    "{kind: set_link, name: l%d, from: '%d,%d:%d', to: '%d,%d', cost: 1}", label, x,
                    z, layer, z, x);
}

/* The surface under each of a unit's columns has no solid within the unit's height. */
static void check_room(const cm_map *map, const token *unit, double feet[SIDE][SIDE])
{
    cm_position at = unit->token.at;
    int size = unit->walker.size, layer = position_layer(map, at);
    pose pose;
    CHECK(layer >= 0);
    CHECK(pose_resting(map, &unit->walker, (cm_surface){at.x, at.z, layer}, &pose) ==
          CM_REASON_VALID);
    for (int i = 0; i < size * size; i++) {
        stack stack = map_column(map, at.x + i % size, at.z + i / size);
        CHECK(pose.layers[i] < stack.count);
        const float *top = stack.layers[pose.layers[i]].top;
        feet[at.z + i / size][at.x + i % size] = face_centre(top);
        for (size_t above = pose.layers[i] + 1U; above < stack.count; above++)
            for (int corner = 0; corner < 4; corner++)
                CHECK(!is_solid(map, &stack.layers[above]) ||
                      stack.layers[above].bottom[corner] >
                          top[corner] + unit->walker.height - 1e-3);
    }
}

static void check_units(const cm_map *map)
{
    static double feet[UNITS][SIDE][SIDE];
    const token *units[UNITS], *unit;
    size_t count = 0;
    for (size_t i = 0; (unit = map_record(map, RECORD_TOKEN, i)); i++) {
        if (unit->token.kind != CM_TOKEN_UNIT)
            continue;
        check_room(map, unit, feet[count]);
        for (size_t other = 0; other < count; other++) {
            cm_region both = region_overlap(token_extent(unit), token_extent(units[other]));
            for (int z = both.z; z < both.z + both.height; z++)
                for (int x = both.x; x < both.x + both.width; x++)
                    CHECK(feet[count][z][x] >
                              feet[other][z][x] + units[other]->walker.height - 1e-3 ||
                          feet[other][z][x] > feet[count][z][x] + unit->walker.height - 1e-3);
        }
        units[count++] = unit;
    }
}

static void random_batch(dice *d, char *text, size_t size)
{
    size_t used = (size_t)snprintf(text, size, "{kind: batch, commits: [");
    for (int parts = dice_chance(d, 0.4) ? dice_int(d, 2, 4) : 1; parts--;) {
        used += (size_t)random_commit(d, text + used, size - used);
        used += (size_t)snprintf(text + used, size - used, parts ? "," : "]}");
    }
}

static void units_always_have_a_place_of_their_own(void)
{
    int displaced = 0, dropped = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dice d = {seed};
        char text[1000];
        cm_map *map =
            seed % 2
                ? scene_random(&d, (scene_recipe){.width = SIDE, .height = SIDE})
                : field_with(SIDE, SIDE,
                             LAYER("0,0,1,6", stone, 1, 7) "," LAYER(
                                 "1,0,5,6", planks, 4, 4.3) "," LAYER("0,0,6,6", roof, 7, 7.25));
        scene_apply(map, "{kind: set_rules, floor: %s}", seed % 3 ? "solid" : "void");
        for (int step = 0; step < 300; step++) {
            uint64_t hash = cm_map_hash(map);
            random_batch(&d, text, sizeof text);
            check_context("seed %d, step %d: %s", (int)seed, step, text);
            cm_status status = try_with(map, text, step % 7 == 0);
            CHECK(status == CM_OK || (status == CM_REFUSED && cm_map_hash(map) == hash));
            CHECK(status == CM_OK || !strstr(error.message, "no surface at height"));
            displaced += strstr(effects, "displaced") != NULL;
            dropped += strstr(effects, "dropped") != NULL;
            check_units(map);
        }
        cm_map_free(scene_reload(map));
        cm_map_free(map);
    }
    CHECK(displaced > 300 && dropped > 300);
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_unit_is_placed_only_where_it_can_stand), TEST(labels_are_unique_and_are_places),
        TEST(statuses_and_detection_are_kept), TEST(a_solid_cannot_be_built_into_a_unit),
        TEST(a_unit_falls_with_its_layer_or_without_it), TEST(a_roof_falls_on_a_unit),
        TEST(a_big_unit_lands_on_a_small_one),
        TEST(a_big_unit_that_loses_a_corner_steps_back_or_topples),
        TEST(with_nothing_beneath_the_floor_decides), TEST(a_unit_stays_on_top_of_fluid),
        TEST(a_batch_settles_once), TEST(links_and_spawns_follow_their_layers),
        TEST(any_allocation_may_fail), TEST(units_always_have_a_place_of_their_own));
}
