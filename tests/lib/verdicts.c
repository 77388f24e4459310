/* The gate, against answers worked by hand. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>
#include <string.h>

static cm_error error;

/* Stone, 9 by 9 and 4 m high, with the unit "a" at 0,1. */
static cm_map *yard(void)
{
    cm_map *map = scene_empty(9, 9);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,9,9], layer: {type: stone, bottom: 0, top: 4}}");
    scene_apply(map, "{kind: place_unit, unit: a, at: '0,1', team: red}");
    return map;
}

static cm_move move_to(const char *to)
{
    return (cm_move){sizeof(cm_move), .unit = "a", .to = to, .allowance = "unlimited"};
}

static cm_verdict *judged(const cm_map *map, cm_move move)
{
    cm_verdict *verdict;
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    return verdict;
}

#define WALL "{kind: set_layer, region: [2,1,1,1], layer: {type: brick, bottom: 4, top: 7}}"
#define DOOR "{kind: set_aperture, name: d, region: [2,1,1,1], y: 4, height: 2, "
#define ENEMY "{kind: place_unit, unit: b, team: blue, at: "
#define FAR ", allowance: unlimited"

static void each_reason_comes_in_its_turn_and_changes_nothing(void)
{
    static const struct {
        const char *scene, *move;
        cm_reason reason;
        const char *words;
    } cases[] = {
        {WALL, "'20,1', mode: fly", CM_REASON_RULE_PENDING, "refused: RULE_PENDING: no allowance"},
        {WALL, "'4,1', allowance: 7in", CM_REASON_RULE_PENDING, "inch"},
        {WALL, "'4,1', overlap: mounted" FAR, CM_REASON_RULE_PENDING, "mounted"},
        {WALL, "'20,1', mode: fly" FAR, CM_REASON_UNSUPPORTED_MOVEMENT_MODE, "fly"},
        {WALL, "'20,1'" FAR, CM_REASON_OUT_OF_BOUNDS, "20,1 (edge)"},
        {WALL, "'8,1', walker: {size: 2}" FAR, CM_REASON_OUT_OF_BOUNDS, "8,1"},
        {ENEMY "'2,1'}", "'4,1', allowance: 1m", CM_REASON_COLLISION, "2,1 (unit b)"},
        {ENEMY "'2,1', detection: HIDDEN}", "'4,1'" FAR, CM_REASON_COLLISION, "unseen"},
        {WALL, "'2,1:0'" FAR, CM_REASON_COLLISION, "2,1 (layer brick)"},
        {DOOR "width: 0.5}", "'4,1'" FAR, CM_REASON_INSUFFICIENT_CLEARANCE, "2,1 (aperture d)"},
        {WALL, "'4,0', via: ['0,0'], walker: {size: 2}" FAR, CM_REASON_INSUFFICIENT_CLEARANCE,
         "2,1"},
        {"{kind: remove_layer, region: [2,1,1,1]}", "'4,1'" FAR, CM_REASON_IMPASSABLE_TERRAIN,
         "(void)"},
        {"{kind: retype_layer, region: [2,1,1,1], type: lava}", "'4,1'" FAR,
         CM_REASON_IMPASSABLE_TERRAIN, "2,1 (layer lava)"},
        {"{kind: resize_layer, region: [2,1,1,1], top: 1}", "'4,1'" FAR,
         CM_REASON_INVALID_ELEVATION_TRANSITION, "2,1"},
        {WALL, "'2,1'" FAR, CM_REASON_INVALID_ELEVATION_TRANSITION, "2,1"},
        {WALL, "'4,1', allowance: 1m", CM_REASON_BLOCKED_PATH, "2,1 (layer brick)"},
        {WALL, "'4,1', walker: {size: 2}" FAR, CM_REASON_BLOCKED_PATH, "2,1 (layer brick)"},
        {WALL, "'2,2', via: ['1,1']" FAR, CM_REASON_BLOCKED_PATH, "2,1"},
        {DOOR "width: 0.5, closed: true}", "'4,1'" FAR, CM_REASON_BLOCKED_PATH, "(door d)"},
        {WALL, "'0,5', allowance: 3.9m", CM_REASON_INSUFFICIENT_MOVEMENT, "before 0,5"},
        {"{kind: set_rules, inch: 2}", "'5,1', allowance: 2in", CM_REASON_INSUFFICIENT_MOVEMENT,
         "4.000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("case %zu", i);
        cm_map *map = yard();
        scene_apply(map, "%s", cases[i].scene);
        cm_buffer before = scene_bytes(map);
        CHECK_FAILS(scene_try(map, &error, "{kind: move_unit, unit: a, to: %s}", cases[i].move),
                    CM_REFUSED, cases[i].words);
        CHECK_INT(error.reason, cases[i].reason);
        CHECK(scene_saves_as(map, &before));
        cm_buffer_free(&before);
        cm_map_free(map);
    }
}

static void a_line_costs_its_length_in_every_direction(void)
{
    cm_map *map = yard();
    scene_apply(map, "{kind: move_unit, unit: a, to: '4,4', allowance: 5m}");
    for (int i = 0; i < 81; i++) {
        char to[24];
        int east = i % 9 - 4, south = i / 9 - 4;
        (void)snprintf(to, sizeof to, "%d,%d", 4 + east, 4 + south);
        cm_verdict *verdict = judged(map, move_to(to));
        CHECK_INT(verdict->reason, CM_REASON_VALID);
        CHECK_NEAR(verdict->route.cost, sqrt(east * east + south * south), 1e-9);
        cm_verdict_free(verdict);
    }
    /* A quarter of the line from 4,4 to 8,7 has x in column 6. */
    scene_apply(map, "{kind: set_zone, name: r, type: ROUGH, region: [6,0,1,9], cost: 3}");
    cm_verdict *verdict = judged(map, move_to("8,7"));
    CHECK_NEAR(verdict->route.cost, 3.75 + 1.25 * 3, 1e-9);
    cm_verdict_free(verdict);
    cm_map_free(map);
}

static void proposals_go_round_and_can_be_confirmed(void)
{
    cm_map *map = yard();
    cm_move move = move_to("4,1");
    move.alternatives = true;
    move.walker = cm_map_walker(map);
    scene_apply(map, WALL);
    scene_apply(map, "{kind: set_zone, name: gas, type: OPEN, region: [2,0,1,3], hazard: true}");
    cm_verdict *verdict = judged(map, move);
    CHECK_INT(verdict->proposals.count, 3);
    const cm_proposal *cheap = verdict->proposals.items[0], *safe = verdict->proposals.items[1];
    CHECK_NEAR(cheap->route.cost, 2 + 2 * sqrt(2), 1e-9);
    CHECK_TEXT(cheap->hazards.items[0], "gas");
    CHECK_NEAR(safe->route.cost, 4 * sqrt(2), 1e-9);
    CHECK_INT(safe->hazards.count, 0);
    scene_apply(map, "%s", safe->commit);
    CHECK_INT(cm_map_find_token(map, "a")->at.x, 4);
    CHECK_FAILS(scene_try(map, &error, "%s", cheap->commit), CM_REFUSED, "not where the move");
    cm_verdict_free(verdict);
    cm_map_free(map);
}

static void proposals_need_no_refusal(void)
{
    cm_map *map = yard();
    cm_move move = move_to("4,1");
    cm_verdict *verdict;
    move.alternatives = true;
    scene_apply(map, "{kind: set_zone, name: gas, type: OPEN, region: [2,0,1,3], hazard: true}");
    CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
    CHECK_INT(verdict->reason, CM_REASON_VALID);
    CHECK_NEAR(verdict->route.cost, 4, 0);
    CHECK_NEAR(verdict->proposals.items[1]->route.cost, 4 * sqrt(2), 1e-9);
    cm_verdict_free(verdict);
    move.allowance = "3m";
    CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
    CHECK(verdict->reason == CM_REASON_INSUFFICIENT_MOVEMENT && !verdict->proposals.count &&
          !verdict->commit);
    CHECK_NEAR(verdict->route.cost, 4, 0);
    CHECK_INT(verdict->route.waypoints[verdict->route.count - 1].at.x, 4);
    cm_verdict_free(verdict);
    scene_apply(map, "{kind: place_unit, unit: squatter, at: '4,1'}");
    CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
    CHECK_INT(verdict->reason, CM_REASON_COLLISION);
    cm_verdict_free(verdict);
    scene_apply(map, "{kind: remove_token, token: squatter}");
    scene_apply(map, "{kind: resize_layer, region: [4,1,1,1], top: 9}");
    CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
    CHECK_INT(verdict->reason, CM_REASON_BLOCKED_PATH);
    CHECK(verdict->route.count > 1);
    cm_verdict_free(verdict);
    scene_apply(map, "{kind: retype_layer, region: [4,1,1,1], type: lava}");
    CHECK_OK(cm_map_propose(map, &move, &verdict, &error));
    CHECK_TEXT(verdict->message, "IMPASSABLE_TERRAIN: the start or the goal cannot be stood on");
    cm_verdict_free(verdict);
    cm_map_free(map);
}

static void a_link_is_taken_whether_or_not_its_floor_is_named(void)
{
    static const char *const ends[] = {"4,1", "4,1:0"};
    cm_map *map = yard();
    cm_move move = move_to("4,2");
    scene_apply(map, "{kind: set_link, name: l, from: '0,1', to: '4,1', cost: 4.25}");
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        move.via = (cm_names){&ends[i], 1};
        cm_verdict *verdict = judged(map, move);
        CHECK_NEAR(verdict->route.cost, 5.25, 0);
        CHECK(strstr(verdict->commit, "\"via\":[\"4,1:0\"]"));
        cm_verdict_free(verdict);
    }
    cm_map_free(map);
}

static void a_hidden_enemy_is_not_given_away(void)
{
    cm_map *map = yard();
    cm_buffer json = {0};
    scene_apply(map, ENEMY "'3,1', detection: HIDDEN}");
    cm_verdict *verdict = judged(map, move_to("4,1"));
    CHECK(!verdict->located && !verdict->name && verdict->route.count == 1);
    CHECK_INT(verdict->proposals.count, 1);
    CHECK_NEAR(verdict->proposals.items[0]->route.cost, 4, 0);
    CHECK_OK(cm_verdict_write(verdict, cm_buffer_sink(&json), &error));
    CHECK(strstr(json.bytes, "{\"kind\":\"verdict\",\"verdict\":\"COLLISION\","));
    CHECK(!strstr(json.bytes, "\"b\""));
    cm_buffer_free(&json);
    cm_verdict_free(verdict);
    cm_map_free(map);
}

static void any_allocation_may_fail(void)
{
    cm_map *map = yard();
    cm_move move = move_to("4,1");
    move.alternatives = true;
    scene_apply(map, WALL);
    bool failed = true;
    for (size_t n = 0; failed; n++) {
        cm_verdict *verdict;
        allocation_fail_after(n);
        cm_status status = cm_map_judge(map, &move, &verdict, &error);
        failed = allocation_restore();
        CHECK(status == CM_OK ? verdict->proposals.count == 3 : failed && status == CM_NO_MEMORY);
        cm_verdict_free(verdict);
    }
    cm_map_free(map);
}

static void any_allocation_may_fail_on_the_way_to_a_commit(void)
{
    cm_map *map = yard();
    cm_move move = move_to("5,3");
    cm_walker large = *cm_map_walker(map);
    large.size = 2;
    move.walker = &large;
    for (int searching = 0; searching < 2; searching++)
        for (size_t n = 0, failed = true; failed; n++) {
            cm_verdict *verdict;
            allocation_fail_after(n);
            cm_status status =
                (searching ? cm_map_propose : cm_map_judge)(map, &move, &verdict, &error);
            failed = allocation_restore();
            CHECK(status == CM_OK ? verdict->commit != NULL : failed && status == CM_NO_MEMORY);
            cm_verdict_free(verdict);
        }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(each_reason_comes_in_its_turn_and_changes_nothing),
                     TEST(a_line_costs_its_length_in_every_direction),
                     TEST(proposals_go_round_and_can_be_confirmed), TEST(proposals_need_no_refusal),
                     TEST(a_link_is_taken_whether_or_not_its_floor_is_named),
                     TEST(a_hidden_enemy_is_not_given_away), TEST(any_allocation_may_fail),
                     TEST(any_allocation_may_fail_on_the_way_to_a_commit));
}
