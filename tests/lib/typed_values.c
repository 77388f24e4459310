/* Moves and overlays from surfaces and metres are those from text, and a report of changes tells
 * the terrain from the rest. */
#include "check.h"
#include "random_commit.h"
#include "scene.h"
#include "town.h"
#include "triangles.h"

#include <math.h>
#include <string.h>

static cm_error error;

static cm_map *town_with_a_scout(void)
{
    cm_map *map;
    CHECK_OK(town_build(20, &map, &error));
    scene_apply(map, "{kind: place_unit, unit: scout, at: '0,0', fly: {}}");
    return map;
}

static cm_surface any_place(dice *d)
{
    int32_t x = dice_int(d, 0, 20), z = dice_int(d, 0, 9);
    return dice_chance(d, 0.2) ? cm_air_place(x, z, dice_int(d, 20, 60) / 3.0)
                               : (cm_surface){x, z, dice_chance(d, 0.8) ? -1 : dice_int(d, 0, 4)};
}

/* The verdict's JSON, or the message. */
static bool write_ruling(const cm_map *map, const cm_move *move, bool any_way, cm_buffer *text)
{
    cm_verdict *verdict;
    cm_sink sink = cm_buffer_sink(text);
    if ((any_way ? cm_map_propose : cm_map_judge)(map, move, &verdict, &error) != CM_OK)
        return sink.write(sink.context, error.message, strlen(error.message));
    bool valid = verdict->reason == CM_REASON_VALID;
    CHECK_OK(cm_verdict_write(verdict, sink, &error));
    cm_verdict_free(verdict);
    return valid;
}

static void a_move_in_values_is_judged_as_in_text(void)
{
    static const char *const allowances[] = {"0m", "7.5m", "30m", "unlimited"};
    static const double metres[] = {0, 7.5, 30, INFINITY};
    cm_map *map = town_with_a_scout();
    dice d = {1};
    int valid = 0;
    for (int i = 0; i < 120; i++) {
        char texts[3][CM_PLACE_SIZE];
        cm_surface from = any_place(&d), turn = any_place(&d), to = any_place(&d);
        const char *via = cm_place_text(turn, texts[1]);
        size_t turns = dice_chance(&d, 0.5), allowance = dice_bits(&d) % 4;
        bool starts_elsewhere = dice_chance(&d, 0.5);
        cm_move typed = {sizeof typed, .unit = "scout"}, spelt = typed;
        spelt.from = starts_elsewhere ? cm_place_text(from, texts[0]) : NULL;
        spelt.via = (cm_names){&via, turns};
        spelt.to = cm_place_text(to, texts[2]);
        spelt.allowance = allowances[allowance];
        typed.from_surface = starts_elsewhere ? &from : NULL;
        typed.via_surfaces.items = &turn;
        typed.via_surfaces.count = turns;
        typed.to_surface = &to;
        typed.allowance_metres = &metres[allowance];
        cm_buffer ours = {0}, theirs = {0};
        valid += write_ruling(map, &typed, i % 2, &ours);
        write_ruling(map, &spelt, i % 2, &theirs);
        CHECK_TEXT(ours.bytes, theirs.bytes);
        cm_buffer_free(&ours);
        cm_buffer_free(&theirs);
    }
    CHECK(valid > 10);
    cm_map_free(map);
}

static void a_move_has_each_part_once(void)
{
    cm_map *map = town_with_a_scout();
    cm_verdict *verdict;
    cm_move move = {sizeof move, .unit = "scout", .to = "1,0",
                    .to_surface = &(cm_surface){1, 0, -1}};
    CHECK_FAILS(cm_map_judge(map, &move, &verdict, &error), CM_INVALID, "'to' both as text and");
    move.to = NULL;
    move.allowance_metres = &(double){-1};
    CHECK_FAILS(cm_map_judge(map, &move, &verdict, &error), CM_INVALID, "must be 0 m or more");
    move.allowance_metres = &(double){NAN};
    CHECK_FAILS(cm_map_judge(map, &move, &verdict, &error), CM_INVALID, "must be 0 m or more");
    cm_map_free(map);
}

static void a_hidden_unit_is_no_place_to_go(void)
{
    cm_map *map = town_with_a_scout(), *without;
    cm_verdict *verdict;
    scene_apply(map, "{kind: place_unit, unit: ours, at: '1,0', team: red, detection: HIDDEN}");
    scene_apply(map, "{kind: set_aperture, name: gate, region: [0,2,1,1]}");
    CHECK_OK(cm_map_clone(map, &without, &error));
    scene_apply(map, "{kind: place_unit, unit: gate, at: '4,0', team: blue, detection: HIDDEN}");
    scene_apply(map, "{kind: place_unit, unit: spy, at: '3,0', team: blue, detection: HIDDEN}");
    const char *spy = "spy";
    const cm_move moves[] = {{sizeof(cm_move), .unit = spy, .to = "2,0", .as_team = "red"},
                             {sizeof(cm_move), .unit = "ours", .to = "gate", .allowance = "9m"},
                             {sizeof(cm_move), .unit = "ours", .to = spy},
                             {sizeof(cm_move), .unit = "scout", .to = spy},
                             {sizeof(cm_move), .unit = "ours", .via = {&spy, 1}, .to = "2,0"},
                             {sizeof(cm_move), .from = spy, .to = "2,0", .as_team = "red"}};
    for (size_t i = 0; i < 2 * COUNT_OF(moves); i++) {
        cm_buffer told = {0}, innocent = {0};
        write_ruling(map, &moves[i / 2], i % 2, &told);
        write_ruling(without, &moves[i / 2], i % 2, &innocent);
        CHECK_TEXT(told.bytes, innocent.bytes);
        cm_buffer_free(&told);
        cm_buffer_free(&innocent);
    }
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK_FAILS(
        cm_router_set_options(
            router, &(cm_route_options){sizeof(cm_route_options), spy, .as_team = "red"}, &error),
        CM_INVALID, "no unit is labelled 'spy'");
    cm_router_free(router);
    cm_move known = {sizeof known, .unit = "spy", .from = spy, .to = "scout"};
    CHECK_OK(cm_map_judge(map, &known, &verdict, &error));
    cm_verdict_free(verdict);
    cm_map_free(without);
    cm_map_free(map);
}

static void check_same_marks(cm_overlay *typed, cm_buffer *json)
{
    cm_overlay *read;
    const cm_overlay_mark *a, *b;
    CHECK_OK(cm_overlay_new(&read, &error));
    CHECK_OK(cm_overlay_add(read, json->bytes, json->size, NULL, &error));
    size_t count = 0;
    for (; (a = cm_overlay_at(typed, count)); count++) {
        CHECK((b = cm_overlay_at(read, count)));
        CHECK(a->kind == b->kind && a->joined == b->joined && a->mode == b->mode);
        CHECK(a->at.x == b->at.x && a->at.z == b->at.z && a->at.layer == b->at.layer);
        CHECK_NEAR(a->value, b->value, 1e-3);
    }
    CHECK(count > 50 && !cm_overlay_at(read, count));
    cm_overlay_free(read);
}

static void an_overlay_of_values_has_the_marks_of_their_json(void)
{
    cm_map *map = town_with_a_scout();
    cm_route_options options = {sizeof options, .unit = "scout"};
    cm_surface from = {0, 0, -1};
    cm_router *router;
    cm_overlay *overlay;
    cm_buffer json = {0};
    const cm_route *route;
    const cm_reach *places;
    size_t count;
    dice d = {2};
    CHECK_OK(cm_overlay_new(&overlay, &error));
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK_OK(cm_router_set_options(router, &options, &error));
    CHECK_OK(cm_router_range(router, from, 3, &places, &count, &error));
    CHECK_OK(cm_overlay_add_range(overlay, places, count, &error));
    CHECK_OK(cm_range_write(places, count, cm_buffer_sink(&json), &error));
    for (int i = 0; i < 30; i++) {
        CHECK_OK(cm_router_set_allowance(router, i % 2 ? 6 : INFINITY, &error));
        if (cm_router_find(router, from, any_place(&d), &route, &error) != CM_OK)
            continue;
        CHECK_OK(cm_overlay_add_route(overlay, route, &error));
        CHECK_OK(cm_route_write(route, cm_buffer_sink(&json), &error));
    }
    check_same_marks(overlay, &json);

    cm_reach bad[] = {{.cost = 1}, {.at.layer = -1}};
    CHECK_FAILS(cm_overlay_add_range(overlay, bad, 2, &error), CM_INVALID, "from the bottom");
    CHECK_FAILS(cm_overlay_add_surface(overlay, CM_OVERLAY_SEEN, bad[0].at, 2, &error), CM_INVALID,
                "from 0 to 1, not 2");
    CHECK_FAILS(cm_overlay_add_surface(overlay, CM_OVERLAY_TARGET, bad[0].at, 0, &error),
                CM_INVALID, "a surface alone");
    check_same_marks(overlay, &json);
    cm_buffer_free(&json);
    cm_overlay_free(overlay);
    cm_router_free(router);
    cm_map_free(map);
}

/* ---- Reports ---- */

typedef struct changes_heard {
    char whats[200];
    bool remesh;
} changes_heard;

static void hear(void *context, const cm_effect *effect)
{
    changes_heard *heard = context;
    heard->remesh |= effect->remesh;
    if (effect->kind == CM_EFFECT_CHANGED && !strstr(heard->whats, effect->detail))
        snprintf(heard->whats + strlen(heard->whats), 20, "%s ", effect->detail);
}

static changes_heard changes_by(cm_map *map, const char *text)
{
    changes_heard heard = {0};
    cm_apply_options options = {sizeof options, .report = hear, .report_context = &heard};
    cm_commit *commit;
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    (void)cm_map_apply(map, commit, &options, &error);
    cm_commit_free(commit);
    return heard;
}

static void a_change_says_what_it_is_to(void)
{
    static const char *const steps[][2] = {
        {"{kind: set_layer, region: [0,0,4,4], layer: {type: dirt, bottom: 0, top: 1}}", "layer "},
        {"{kind: place_unit, unit: a, at: '0,0'}", "token "},
        {"{kind: move_unit, unit: a, to: '1,0', allowance: 1m}", "token "},
        {"{kind: set_aperture, name: d, region: [2,2,1,1], closed: true}", "aperture "},
        {"{kind: resize_layer, region: [1,0,1,1], top: 0.5}", "layer token "},
        {"{kind: set_rules, fall_damage: 9}", "rules "}};
    cm_map *map = scene_empty(4, 4);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        changes_heard heard = changes_by(map, steps[i][0]);
        CHECK_TEXT(heard.whats, steps[i][1]);
        CHECK_INT(heard.remesh, strncmp(heard.whats, "layer", 5) == 0);
    }
    cm_map_free(map);
}

static void no_other_change_alters_a_mesh(void)
{
    int others = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        dice d = {seed};
        cm_map *map = scene_random(&d, (scene_recipe){.width = 6, .height = 6, .max_layers = 2});
        cm_mesh *before, *after;
        CHECK_OK(cm_map_mesh(map, NULL, 0, 0, &before, &error));
        for (int i = 0; i < 60; i++, before = after) {
            const char *text = (i % 3 ? random_commit_text : random_panel_text)(&d, map, 4);
            check_context("%s", text);
            changes_heard heard = changes_by(map, text);
            CHECK_OK(cm_map_mesh(map, NULL, 0, 0, &after, &error));
            CHECK(heard.remesh || meshes_equal(before, after));
            others += !heard.remesh && *heard.whats;
            cm_mesh_free(before);
        }
        cm_mesh_free(before);
        cm_map_free(map);
    }
    CHECK(others > 100);
}

int main(void)
{
    return RUN_TESTS(TEST(a_move_in_values_is_judged_as_in_text), TEST(a_move_has_each_part_once),
                     TEST(a_hidden_unit_is_no_place_to_go),
                     TEST(an_overlay_of_values_has_the_marks_of_their_json),
                     TEST(a_change_says_what_it_is_to), TEST(no_other_change_alters_a_mesh));
}
