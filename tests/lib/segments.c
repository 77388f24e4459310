/* Straight segments at any angle: what they touch, what they cost, and that north is not special.
 */
#include "check.h"
#include "countryside.h"
#include "map/body.h"
#include "scene.h"

#include <math.h>

static cm_error error;

static cm_verdict *judged(const cm_map *map, const cm_walker *walker, cm_surface from,
                          cm_surface to)
{
    char start[40], goal[40];
    (void)snprintf(start, sizeof start, "%d,%d:%d", from.x, from.z, from.layer);
    (void)snprintf(goal, sizeof goal, "%d,%d:%d", to.x, to.z, to.layer);
    cm_move move = {sizeof move, .from = start, .to = goal, .allowance = "unlimited",
                    .walker = walker};
    cm_verdict *verdict;
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    return verdict;
}

static cm_map *plain(int side)
{
    cm_map *map = scene_empty(side, side);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                side, side);
    return map;
}

/* ---- Footprints ---- */

/* Whether a square ever overlaps column 6,6 as it slides, by trying it at many moments. */
static bool slides_over_middle(cm_surface from, cm_surface to, int size)
{
    const int moments = 1000;
    for (int t = 0; t <= moments; t++) {
        int x = from.x * moments + (to.x - from.x) * t, z = from.z * moments + (to.z - from.z) * t;
        if (x < 7 * moments && x > (6 - size) * moments && z < 7 * moments &&
            z > (6 - size) * moments)
            return true;
    }
    return false;
}

static void a_large_walker_goes_exactly_where_its_square_can_slide(void)
{
    static const char *const obstacles[] = {
        "{kind: resize_layer, region: [6,6,1,1], top: 4}",
        "{kind: place_unit, unit: b, at: '6,6'}",
    };
    dice d = {1};
    for (size_t kind = 0; kind < COUNT_OF(obstacles); kind++) {
        cm_map *map = plain(13);
        cm_walker walker = *cm_map_walker(map);
        scene_apply(map, "%s", obstacles[kind]);
        for (int i = 0; i < 600; i++) {
            int32_t ends[4];
            for (int n = 0; n < 4; n++)
                ends[n] = dice_int(&d, 0, 10);
            cm_surface from = {ends[0], ends[1], 0}, to = {ends[2], ends[3], 0};
            walker.size = 2 + i % 2;
            if (slides_over_middle(from, from, walker.size))
                continue;
            check_context("size %d, %d,%d to %d,%d", walker.size, from.x, from.z, to.x, to.z);
            cm_verdict *verdict = judged(map, &walker, from, to);
            bool meets = slides_over_middle(from, to, walker.size);
            CHECK_INT(verdict->reason != CM_REASON_VALID, meets);
            CHECK(!meets || (verdict->at.x == 6 && verdict->at.z == 6));
            CHECK(!meets || (verdict->reason == CM_REASON_COLLISION) == (kind == 1));
            cm_verdict_free(verdict);
        }
        cm_map_free(map);
    }
}

static void a_whole_wall_bars_the_way_at_any_angle(void)
{
    cm_map *map = plain(13);
    cm_walker walker = *cm_map_walker(map);
    scene_apply(map, "{kind: resize_layer, region: [6,0,1,13], top: 4}");
    for (int32_t i = 0; i < 33; i++) {
        walker.size = 1 + i / 11;
        check_context("size %d to 10,%d", walker.size, i % 11);
        cm_verdict *verdict =
            judged(map, &walker, (cm_surface){0, 0, 0}, (cm_surface){10, i % 11, 0});
        CHECK_INT(verdict->reason, CM_REASON_BLOCKED_PATH);
        cm_verdict_free(verdict);
    }
    cm_map_free(map);
}

/* ---- Slopes ---- */

static void check_cost(const cm_map *map, cm_surface from, cm_surface to, double cost)
{
    cm_verdict *verdict = judged(map, NULL, from, to);
    CHECK_INT(verdict->reason, CM_REASON_VALID);
    CHECK_NEAR(verdict->route.cost, cost, 1e-9);
    cm_verdict_free(verdict);
}

static void raise_column(cm_map *map, int x, double west, double east)
{
    scene_apply(map, "{kind: resize_layer, region: [%d,0,1,6], top: [%g,%g,%g,%g]}", x, west, east,
                east, west);
}

static void a_line_over_slopes_costs_its_length_in_space(void)
{
    cm_map *map = plain(6);
    cm_surface corner = {0, 0, 0}, far = {4, 3, 0};
    /* A ramp takes a quarter of the line, 1.25 m in plan, and a ledge of 0.5 m follows. */
    raise_column(map, 2, 1, 1.75);
    for (int x = 3; x < 6; x++)
        raise_column(map, x, 2.25, 2.25);
    check_cost(map, corner, far, 3.75 + sqrt(1.25 * 1.25 + 0.75 * 0.75) + 0.5);
    check_cost(map, far, corner, 3.75 + sqrt(1.25 * 1.25 + 0.75 * 0.75));
    /* One plane, which rises by 1 in 2 eastward. */
    for (int x = 0; x < 6; x++)
        raise_column(map, x, 1 + x / 2.0, 1.5 + x / 2.0);
    check_cost(map, corner, far, sqrt(16 + 9 + 4));
    check_cost(map, (cm_surface){3, 5, 0}, (cm_surface){1, 0, 0}, sqrt(4 + 25 + 1));
    cm_map_free(map);
}

/* ---- Turning and mirroring ---- */

enum {
    SIDE = 9
};

/* Where the NW column of a square goes. */
static cm_surface moved(cm_surface at, int32_t size, bool mirror)
{
    return mirror ? (cm_surface){SIDE - size - at.x, at.z, at.layer}
                  : (cm_surface){SIDE - size - at.z, at.x, at.layer};
}

static cm_map *image_of(const cm_map *map, bool mirror)
{
    cm_map *image = scene_empty(SIDE, SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        cm_surface at = {i % SIDE, i / SIDE, 0}, to = moved(at, 1, mirror);
        stack stack = map_column(map, at.x, at.z);
        column column = {.count = stack.count};
        for (size_t n = 0; n < stack.count; n++) {
            column.layers[n] = stack.layers[n];
            if (mirror)
                cm_layer_mirror(&column.layers[n]);
            else
                cm_layer_turn(&column.layers[n], 1);
        }
        CHECK_OK(map_put_column(image, to.x, to.z, &column, &error));
    }
    return image;
}

/* Picks a place where the walker stands, and the same in the image. False if it does not stand. */
static bool pick(dice *d, const cm_map *map, const cm_walker *walker, bool mirror,
                 cm_surface places[2])
{
    int32_t size = walker->size;
    cm_surface at;
    pose pose;
    at.x = dice_int(d, 0, SIDE - size);
    at.z = dice_int(d, 0, SIDE - size);
    at.layer = dice_int(d, 0, 1);
    if ((size_t)at.layer >= map_column(map, at.x, at.z).count ||
        pose_walking(map, walker, at, &pose) != CM_REASON_VALID)
        return false;
    places[0] = at;
    at.layer = pose.layers[mirror ? size - 1 : size * (size - 1)];
    places[1] = moved(at, size, mirror);
    return true;
}

static void turning_or_mirroring_the_map_changes_no_verdict(void)
{
    int valid = 0, refused = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        dice d = {seed};
        bool mirror = seed % 2;
        cm_map *map = countryside_bare(&d, SIDE, SIDE), *image = image_of(map, mirror);
        cm_walker walker = countryside_walker(&d);
        for (int i = 0; i < 60; i++) {
            cm_surface from[2], to[2];
            if (!pick(&d, map, &walker, mirror, from) || !pick(&d, map, &walker, mirror, to))
                continue;
            check_context("seed %u, try %d, size %d", seed, i, walker.size);
            cm_verdict *one = judged(map, &walker, from[0], to[0]),
                       *other = judged(image, &walker, from[1], to[1]);
            CHECK_INT(one->reason == CM_REASON_VALID, other->reason == CM_REASON_VALID);
            CHECK_NEAR(one->route.cost, other->route.cost, 1e-9);
            CHECK_INT(one->proposals.count, other->proposals.count);
            /* A large walker's reason is that of a small one at its NW column. */
            if (walker.size == 1)
                CHECK_INT(one->reason, other->reason);
            ++*(one->reason == CM_REASON_VALID ? &valid : &refused);
            cm_verdict_free(one);
            cm_verdict_free(other);
        }
        cm_map_free(map);
        cm_map_free(image);
    }
    CHECK(valid > 500 && refused > 500);
}

int main(void)
{
    return RUN_TESTS(TEST(a_large_walker_goes_exactly_where_its_square_can_slide),
                     TEST(a_whole_wall_bars_the_way_at_any_angle),
                     TEST(a_line_over_slopes_costs_its_length_in_space),
                     TEST(turning_or_mirroring_the_map_changes_no_verdict));
}
