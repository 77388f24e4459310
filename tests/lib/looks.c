/* Grades, peeks, sides and fields on small scenes, worked by hand. Ground is stone from 0 to 1, so
 * an eye is at 2.5, and the eight bands of a body are at 1.11, 1.33, 1.55 ... 2.64. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>

static cm_error error;
static cm_map *map;
static cm_tracer *tracer;

#define APPLY(...) CHECK_OK(scene_try_afloat(map, &error, __VA_ARGS__))
#define CHECK_GRADES(look, sight_name, cover_name)        \
    (CHECK_TEXT(cm_sight_name((look).sight), sight_name), \
     CHECK_TEXT(cm_cover_name((look).cover), cover_name))

static void lay(const char *region, const char *type, double bottom, double top)
{
    APPLY("{kind: set_layer, region: [%s], layer: {type: %s, bottom: %g, top: %g}}", region, type,
          bottom, top);
}

static void finish(void)
{
    cm_tracer_free(tracer);
    cm_map_free(map);
}

static void start(int32_t width, int32_t height)
{
    finish();
    map = scene_empty(width, height);
    APPLY("{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}", width,
          height);
    CHECK_OK(cm_tracer_new(map, &tracer, &error));
}

static cm_subject subject(const char *text)
{
    cm_subject parsed;
    cm_subject_init(&parsed, sizeof parsed);
    CHECK_OK(cm_map_subject(map, text, NULL, &parsed, &error));
    return parsed;
}

static cm_look look_with(const char *from, const char *to, unsigned flags)
{
    const cm_look *found;
    cm_subject viewer = subject(from), target = subject(to);
    CHECK_OK(cm_tracer_look(tracer, &viewer, &target, flags, &found, &error));
    return *found;
}

static cm_look look(const char *from, const char *to)
{
    return look_with(from, to, 0);
}

/* From x = 0.5 to 2.25 and 2.75, the rays leave column 1 at 6/7 and 2/3 of their way. They are
 * then at 1.31 1.50 1.68 1.87 2.06 2.25 2.43, and at 1.57 1.72 1.86 2.01 2.16 2.30 2.45. The
 * highest rises from the eye, and enters column 1 at 2.54 and 2.53. */
static void a_growing_wall_gives_every_grade(void)
{
    static const struct {
        double top;
        int stopped;
        const char *sight, *cover;
    } walls[] = {{1.25, 0, "CLEAR", "NONE"},
                 {1.375, 2, "CLEAR", "LIGHT"},
                 {1.6875, 8, "PARTIAL", "LIGHT"},
                 {2, 14, "PARTIAL", "PARTIAL"},
                 {2.1875, 20, "HEAVILY_OBSCURED", "PARTIAL"},
                 {2.5, 28, "HEAVILY_OBSCURED", "HEAVY"},
                 {2.75, 32, "BLOCKED", "TOTAL"}};
    start(4, 1);
    lay("3,0,1,1", "stone", 1, 5); /* a wall behind is no cover */
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        check_context("top %g", walls[i].top);
        lay("1,0,1,1", "stone", i ? walls[i - 1].top : 1, walls[i].top);
        cm_look seen = look("0,0", "2,0");
        CHECK_NEAR(seen.covered * 32, walls[i].stopped, 0);
        CHECK(seen.visible == 1 - seen.covered && seen.distance == 2 && !seen.obstacle.what);
        CHECK_GRADES(seen, walls[i].sight, walls[i].cover);
    }
}

static void the_rules_set_the_thresholds_and_the_scale(void)
{
    start(3, 1);
    lay("1,0,1,1", "stone", 1, 2);
    APPLY("{kind: set_rules, cell: 2, sight_clear: 0.5625, cover_light: 0.4375}");
    CHECK_GRADES(look("0,0", "2,0"), "CLEAR", "LIGHT");
    CHECK(look("0,0", "2,0").distance == 4 && look("0,0", "1,0").distance == sqrt(5));
    CHECK(!cm_sight_name((cm_sight)4) && !cm_cover_name((cm_cover)5));
}

static void glass_covers_and_smoke_hides(void)
{
    start(5, 2);
    lay("1,0,1,1", "glass", 1, 5);
    CHECK_GRADES(look("0,0", "4,0"), "CLEAR", "TOTAL");
    APPLY("{kind: set_zone, name: s, type: SMOKE, region: [1,1,2,1], bottom: 0, top: 9, "
          "opacity: 0.25}");
    CHECK_GRADES(look("0,1", "4,1"), "PARTIAL", "NONE");
    CHECK(look("0,1", "4.5,2.5,1.5").visible == 0.5);
    CHECK_TEXT(look_with("0,1", "4,1", CM_LOOK_OBSTACLE).obstacle.name, "s");
}

static void a_zone_is_a_floor_for_those_in_it(void)
{
    start(4, 1);
    APPLY("{kind: set_zone, name: w, type: ROUGH, region: [2,0,1,1], bottom: 1, top: 2, "
          "cover: HEAVY}");
    CHECK_GRADES(look("0,0", "2,0"), "CLEAR", "HEAVY");
    CHECK(look("0,0", "2,0").covered == 0);
    CHECK_GRADES(look("2,0", "0,0"), "CLEAR", "NONE");
    CHECK_GRADES(look("0,0", "3,0"), "CLEAR", "NONE");
    lay("1,0,1,1", "stone", 1, 5);
    CHECK_GRADES(look("0,0", "2,0"), "BLOCKED", "TOTAL");
}

static void a_slope_does_not_bury_those_on_it(void)
{
    start(1, 3);
    APPLY("{kind: set_layer, region: [0,0,1,3], layer: {type: stone, bottom: 1, top: [1,2,2,1]}}");
    CHECK_GRADES(look("0,0", "0,2"), "CLEAR", "NONE");
}

static void large_units_look_from_their_middles_and_block_others(void)
{
    start(9, 2);
    APPLY("{kind: place_unit, unit: tank, at: '4,0', size: 2, height: 3, team: red}");
    APPLY("{kind: place_unit, unit: scout, at: '1,0'}");
    cm_look seen = look("tank", "8,0");
    CHECK(seen.eye.x == 5 && seen.eye.y == 2.5 && seen.eye.z == 1);
    CHECK_GRADES(seen, "CLEAR", "NONE");
    CHECK_GRADES(look("0,0", "tank"), "CLEAR", "NONE");
    CHECK_GRADES(look("0,0", "tank=7,0"), "CLEAR", "NONE");
    seen = look_with("0,0", "8,0", CM_LOOK_OBSTACLE);
    CHECK_GRADES(seen, "BLOCKED", "TOTAL");
    CHECK_TEXT(seen.obstacle.name, "tank");
    CHECK_NEAR(seen.obstacle.point.x, 4, 1e-9);
    APPLY("{kind: set_detection, unit: tank, detection: HIDDEN}");
    CHECK_OK(cm_tracer_set_team(tracer, "blue", &error));
    CHECK_GRADES(look("0,0", "8,0"), "CLEAR", "NONE");
}

/* The wall fills row 0, and only rays to that row enter it. */
static void a_large_unit_is_not_hidden_by_its_corner(void)
{
    start(6, 2);
    APPLY("{kind: place_unit, unit: tank, at: '4,0', size: 2}");
    lay("3,0,1,1", "stone", 1, 5);
    CHECK(look("0.5,2.5,1", "tank").covered == 0.5);
}

static void a_viewer_peeks_only_where_there_is_room(void)
{
    start(6, 3);
    lay("1,0,1,2", "stone", 1, 5);
    CHECK_GRADES(look("0,1", "5,2"), "BLOCKED", "TOTAL");
    cm_look seen = look_with("0,1", "5,2", CM_LOOK_PEEK);
    CHECK_GRADES(seen, "CLEAR", "NONE");
    CHECK(seen.viewer->at.z == 2 && seen.eye.z == 2.5 && seen.distance == sqrt(26));
    CHECK(look_with("3,1", "5,2", CM_LOOK_PEEK).eye.x == 3.5);
    APPLY("{kind: set_aperture, name: d, region: [0,2,1,1], y: 1, width: 1, height: 2, "
          "closed: true}");
    CHECK(look_with("0,1", "5,2", CM_LOOK_PEEK).viewer->at.z == 1);
    APPLY("{kind: set_aperture, name: d, closed: false}");
    APPLY("{kind: place_unit, unit: u, at: '0,2'}");
    CHECK_GRADES(look_with("0,1", "5,2", CM_LOOK_PEEK), "BLOCKED", "TOTAL");
}

static void check_sides(const char *place, double north, double east, double south, double west)
{
    double heights[4];
    cm_subject body = subject(place);
    CHECK_OK(cm_tracer_sides(tracer, &body, heights, &error));
    CHECK_NEAR(heights[CM_NORTH], north, 0);
    CHECK_NEAR(heights[CM_EAST], east, 0);
    CHECK_NEAR(heights[CM_SOUTH], south, 0);
    CHECK_NEAR(heights[CM_WEST], west, 0);
}

static void sides_measure_what_stands_before_a_body(void)
{
    start(6, 3);
    lay("1,0,1,1", "brick", 1, 2); /* a glazed wall */
    lay("1,0,1,1", "glass", 2, 4);
    lay("2,1,1,1", "brick", 1, 2); /* a sill and a lintel */
    lay("2,1,1,1", "brick", 2.5, 4);
    lay("1,2,1,1", "steel", 1.5, 1.75); /* a rail */
    lay("0,1,1,1", "steel", 3, 4);      /* overhead */
    check_sides("1,1", 3, 1, 0.75, 0);
    APPLY("{kind: place_unit, unit: tank, at: '3,0', size: 2, height: 2.5}");
    APPLY("{kind: set_aperture, name: d, region: [4,2,1,1], y: 1, width: 1, height: 2, "
          "closed: true}");
    check_sides("tank", 0, 0, 2, 1);
    check_sides("3,2", 2.5, 2, 0, 0);
}

static void a_field_has_every_floor_in_order(void)
{
    const cm_glimpse *seen;
    size_t count;
    start(7, 1);
    lay("3,0,1,1", "steel", 4, 4.25);
    lay("5,0,1,1", "stone", 1, 9);
    cm_subject viewer = subject("0,0");
    CHECK_OK(cm_tracer_field(tracer, &viewer, INFINITY, &seen, &count, &error));
    CHECK_INT(count, 7);
    for (int i = 0; i < 7; i++)
        CHECK(seen[i].at.x == i - (i > 3) && seen[i].at.layer == (i == 4 || i == 6));
    CHECK(seen[4].distance == sqrt(9 + 3.25 * 3.25) && seen[4].visibility == 1);
    CHECK_OK(cm_tracer_field(tracer, &viewer, 3, &seen, &count, &error));
    CHECK_INT(count, 4);
    CHECK_FAILS(cm_tracer_field(tracer, &viewer, NAN, &seen, &count, &error), CM_INVALID, "radius");
}

static void bad_subjects_are_named(void)
{
    static const char *const texts[][2] = {
        {"1,nan,1", "not a point"}, {"1,2,3,4", "not a point"}, {"9,9", "off the"},
        {"who=1,0", "no unit"},     {"u=u=u", "one '='"},       {"u", "nothing is labelled 'u'"},
        {"u=1,0", "no unit"}};
    const cm_look *seen;
    start(3, 2);
    APPLY("{kind: place_unit, unit: u, at: '0,0', size: 2, team: red, detection: HIDDEN}");
    cm_subject good = subject("2,0"), bad = subject("u=2,0");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK_FAILS(cm_map_subject(map, texts[i][0], "blue", &bad, &error), CM_INVALID,
                    texts[i][1]);
    CHECK_FAILS(cm_tracer_look(tracer, &good, &bad, 0, &seen, &error), CM_INVALID,
                "the target: a body of size 2");
    bad.at.layer = 1;
    CHECK_FAILS(cm_tracer_look(tracer, &bad, &good, 0, &seen, &error), CM_INVALID, "no surface");
    bad.is_point = true;
    bad.point.y = INFINITY;
    CHECK_FAILS(cm_tracer_look(tracer, &bad, &good, 0, &seen, &error), CM_INVALID, "finite");
    CHECK_FAILS(cm_tracer_look(tracer, &good, &good, 4, &seen, &error), CM_INVALID, "flags");
}

static void any_allocation_may_fail(void)
{
    const cm_look *seen;
    const cm_glimpse *glimpses;
    size_t count = 0, n = 0;
    start(20, 3);
    lay("1,0,1,2", "stone", 1, 5);
    APPLY("{kind: set_zone, name: s, type: SMOKE, region: [9,0,1,3], bottom: 0, top: 9, "
          "opacity: 0.25}");
    APPLY("{kind: set_panel, line: [[12,0], [12,3]], type: planks, height: 1}");
    cm_subject viewer = subject("0,1"), target = subject("19,2");
    CHECK_OK(cm_tracer_look(tracer, &viewer, &target, CM_LOOK_PEEK, &seen, &error));
    double visible = seen->visible;
    for (bool failed = true; failed; n++) {
        cm_tracer_free(tracer);
        CHECK_OK(cm_tracer_new(map, &tracer, &error));
        allocation_fail_after(n);
        cm_status status = cm_tracer_look(tracer, &viewer, &target, CM_LOOK_PEEK, &seen, &error);
        bool looked_alike = status == CM_OK && seen->visible == visible;
        if (status == CM_OK)
            status = cm_tracer_field(tracer, &target, 10, &glimpses, &count, &error);
        failed = allocation_restore();
        /* A broad phase that lacks memory leaves its ray to the next, which may get it. */
        CHECK(status == CM_OK ? looked_alike && count == 31 : failed && status == CM_NO_MEMORY);
        CHECK_OK(cm_tracer_field(tracer, &target, 10, &glimpses, &count, &error));
        CHECK_INT(count, 31);
    }
    CHECK(n > 1);
}

int main(void)
{
    int code = RUN_TESTS(
        TEST(a_growing_wall_gives_every_grade), TEST(the_rules_set_the_thresholds_and_the_scale),
        TEST(glass_covers_and_smoke_hides), TEST(a_zone_is_a_floor_for_those_in_it),
        TEST(a_slope_does_not_bury_those_on_it),
        TEST(large_units_look_from_their_middles_and_block_others),
        TEST(a_large_unit_is_not_hidden_by_its_corner),
        TEST(a_viewer_peeks_only_where_there_is_room),
        TEST(sides_measure_what_stands_before_a_body), TEST(a_field_has_every_floor_in_order),
        TEST(bad_subjects_are_named), TEST(any_allocation_may_fail));
    finish();
    return code;
}
