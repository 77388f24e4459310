/* Profiles and overlays: the texts that go into a question and come out of it. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <string.h>

static const char profile[] = "{width: 1.5, links: [rope], costs: {sand: 3}}";
static const char route[] = "{\"kind\":\"route\",\"verdict\":\"BLOCKED_PATH\",\"waypoints\":["
                            "{\"x\":0,\"z\":0,\"layer\":0,\"cost\":0},"
                            "{\"x\":1,\"z\":0,\"layer\":0,\"cost\":1.5},"
                            "{\"x\":2,\"z\":0,\"layer\":3,\"cost\":2}]}";

static void a_profile_is_laid_over_its_base(void)
{
    cm_error error;
    cm_walker base, *walker;
    cm_walker_init(&base, sizeof base);
    base.size = 1;
    base.max_drop = 9;
    CHECK_OK(cm_walker_parse(profile, strlen(profile), NULL, &base, &walker, &error));
    CHECK(walker->width == 1.5 && walker->max_drop == 9 && walker->size == 0);
    CHECK_TEXT(walker->links.items[0], "rope");
    CHECK_TEXT(walker->costs.items[0].material, "sand");
    cm_walker_free(walker);
}

static void a_failed_allocation_gives_no_walker(void)
{
    cm_walker *walker;
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        cm_status status = cm_walker_parse(profile, strlen(profile), NULL, NULL, &walker, NULL);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && !walker);
    }
    cm_walker_free(walker);
}

static void an_overlay_takes_a_route_wholly_or_not_at_all(void)
{
    cm_error error;
    cm_overlay *overlay;
    CHECK_OK(cm_overlay_new(&overlay, &error));
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        cm_status status = cm_overlay_add(overlay, route, strlen(route), NULL, &error);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && !cm_overlay_at(overlay, 0));
    }
    const char *torn = "{kind: route, waypoints: [{x: 0, z: 0, layer: 0, cost: 0}, {x: 1}]}";
    CHECK_FAILS(cm_overlay_add(overlay, torn, strlen(torn), "torn", &error), CM_INVALID, "torn:1");
    const cm_overlay_mark *last = cm_overlay_at(overlay, 2);
    CHECK(last && !cm_overlay_at(overlay, 3));
    CHECK(last->kind == CM_OVERLAY_HALT && last->joined && last->at.layer == 3);
    CHECK_NEAR(last->value, 3.5, 0);
    CHECK_INT(cm_overlay_at(overlay, 0)->kind, CM_OVERLAY_START);
    cm_overlay_free(overlay);
}

static void a_look_is_read_back_as_three_marks(void)
{
    cm_error error;
    cm_map *map = scene_empty(1, 1);
    cm_look look = {.visible = 0.25,
                    .viewer = &(cm_subject){sizeof(cm_subject), .unit = "a\"b\\", .at = {1, 2, 3}},
                    .target =
                        &(cm_subject){sizeof(cm_subject), .is_point = true, .point = {-7, 1, 4.5}},
                    .eye = {1.5, 9, 2.5},
                    .aim = {-7, 1, 4.5},
                    .obstacle = {"door", "gate", {0, 3, -1}, {0.75, 5, 3.25}}};
    cm_buffer text = {0};
    cm_overlay *overlay;
    CHECK_OK(cm_look_write(map, &look, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_overlay_new(&overlay, &error));
    CHECK_OK(cm_overlay_add(overlay, text.bytes, text.size, NULL, &error));
    CHECK(cm_overlay_at(overlay, 2) && !cm_overlay_at(overlay, 3));
    const cm_overlay_mark *viewer = cm_overlay_at(overlay, 0), *target = cm_overlay_at(overlay, 1),
                          *door = cm_overlay_at(overlay, 2);
    CHECK(viewer->kind == CM_OVERLAY_VIEWER && viewer->at.layer == 3 && viewer->point.y == 9);
    CHECK(target->kind == CM_OVERLAY_TARGET && target->joined && target->value == 0.25);
    CHECK(target->at.x == -1 && target->at.z == 4 && target->at.layer == -1);
    CHECK(door->kind == CM_OVERLAY_OBSTACLE && door->at.z == 3 && door->point.x == 0.75);
    cm_overlay_free(overlay);
    cm_buffer_free(&text);
    cm_map_free(map);
}

static void a_team_is_given_its_map_wholly_or_not_at_all(void)
{
    cm_map *map = scene_empty(2, 1), *known;
    scene_apply(map,
                "{kind: set_layer, region: [0,0,2,1], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: ours, at: '0,0', team: red, detection: hidden}");
    cm_map *before = scene_reload(map);
    scene_apply(map, "{kind: place_unit, unit: 'a\"b', at: '1,0', detection: hidden}");
    scene_apply(map,
                "{kind: field_event, tick: 2, commits: [{kind: remove_token, token: 'a\"b'}]}");
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        cm_status status = cm_map_known_to(map, "red", &known, NULL);
        if (!allocation_restore())
            break;
        CHECK(status == CM_NO_MEMORY && !known);
    }
    CHECK(scene_same(known, before) && cm_map_token(map, 1) && cm_map_event(map, 0));
    cm_map_free(known);
    cm_map_free(before);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_profile_is_laid_over_its_base),
                     TEST(a_failed_allocation_gives_no_walker),
                     TEST(an_overlay_takes_a_route_wholly_or_not_at_all),
                     TEST(a_look_is_read_back_as_three_marks),
                     TEST(a_team_is_given_its_map_wholly_or_not_at_all));
}
