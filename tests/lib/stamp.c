/* Templates through the library: properties over random buildings, and failed allocations. */
#include "allocation.h"
#include "check.h"
#include "random.h"
#include "stamp_text.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 32,
    MOST_LAYERS = 16
};

static cm_error error;

static const char cottage[] = "materials: {name: thatch, hp: 20}\n"
                              "legend:\n"
                              "  b: {type: brick, bottom: -1, top: 2}\n"
                              "  s: [{type: planks, shape: WEDGE, rot: 1}, {spawn: {team: red}}]\n"
                              "storeys: {plan: [bbb, bsb, b]}\n"
                              "boxes: {region: [1, 2, 1, 1], type: air, bottom: -0.5, top: 0}\n"
                              "roof: {type: thatch, style: gable, overhang: 1}\n"
                              "spawns: {at: [1, 3], label: door}\n";

#define land(kind, seed) land_to_stamp(kind, seed, SIDE)
#define stamp(map, text, options) stamp_text(map, text, options, &error)

static cm_stamp_options placed_at(int32_t x, int32_t z)
{
    cm_stamp_options options;
    cm_stamp_options_init(&options, sizeof options);
    options.positioned = true;
    options.x = x;
    options.z = z;
    return options;
}

/* Column x, z of the cottage, 5 by 5 with its eaves, is where and how the options put it. */
static void check_moved(const cm_map *plain, const cm_map *moved, const cm_stamp_options *options,
                        int32_t x, int32_t z)
{
    size_t count, moved_count;
    const cm_layer *layers = cm_map_column(plain, x, z, &count);
    if (options->mirror)
        x = 4 - x;
    for (int turn = 0; turn < options->rot; turn++) {
        int32_t east = 4 - z;
        z = x;
        x = east;
    }
    const cm_layer *found = cm_map_column(moved, x, z, &moved_count);
    CHECK_INT(moved_count, count);
    for (size_t i = 0; i < count; i++) {
        cm_layer expected = layers[i];
        if (options->mirror)
            cm_layer_mirror(&expected);
        cm_layer_turn(&expected, options->rot);
        CHECK_INT(found[i].type, expected.type);
        for (int corner = 0; corner < 4; corner++)
            CHECK(found[i].top[corner] == expected.top[corner] &&
                  found[i].bottom[corner] == expected.bottom[corner]);
    }
}

static void a_turned_stamp_is_the_plain_one_turned(void)
{
    cm_stamp_options options = placed_at(0, 0);
    cm_map *plain = land(CM_LAND_FLAT, 1);
    CHECK_OK(stamp(plain, cottage, &options));
    for (int way = 1; way < 8; way++) {
        check_context("way %d", way);
        options.rot = way % 4;
        options.mirror = way >= 4;
        cm_map *moved = land(CM_LAND_FLAT, 1);
        CHECK_OK(stamp(moved, cottage, &options));
        for (int32_t i = 0; i < 25; i++)
            check_moved(plain, moved, &options, i % 5, i / 5);
        cm_map_free(moved);
    }
    cm_map_free(plain);
}

/* ---- The apron ---- */

static int32_t distance_outside(int32_t at, int32_t first, int32_t length)
{
    return at < first ? first - at : at > first + length ? at - first - length : 0;
}

/* Each corner moves just far enough to be within a metre of the level for each side between it
 * and the building. That leaves no seam, and nothing too steep to stand on. */
static void check_graded(const cm_map *before, const cm_map *after, cm_region built)
{
    double level = cm_map_layer(after, (cm_surface){built.x, built.z, -1})->top[0];
    for (int32_t i = 0; i < SIDE * SIDE * 4; i++) {
        int32_t corner = i % 4;
        cm_surface top = {i / 4 % SIDE, i / 4 / SIDE, -1};
        double room =
            distance_outside(top.x + (corner == CM_NE || corner == CM_SE), built.x, built.width) +
            distance_outside(top.z + (corner >= CM_SE), built.z, built.height);
        double was = cm_map_layer(before, top)->top[corner];
        CHECK_NEAR(cm_map_layer(after, top)->top[corner],
                   fmin(fmax(was, level - room), level + room), 0);
    }
}

static void the_apron_moves_no_more_earth_than_it_must(void)
{
    dice d = {5};
    for (uint32_t seed = 1; seed <= 100; seed++) {
        check_context("seed %u", seed);
        cm_map *before = land(CM_LAND_GENTLE, seed), *after = land(CM_LAND_GENTLE, seed);
        int32_t x = dice_int(&d, 0, SIDE - 11), z = dice_int(&d, 0, SIDE - 7);
        cm_stamp_options options = placed_at(x, z);
        CHECK_OK(stamp(after, "boxes: {region: [0, 0, 11, 7], type: air, shape: FULL}", &options));
        check_graded(before, after, (cm_region){x, z, 11, 7});
        cm_map_free(before);
        cm_map_free(after);
    }
}

/* ---- The examples, by the plainest reading of the rules of walking and of support ---- */

typedef struct marks {
    int at[SIDE][SIDE][MOST_LAYERS]; /* by x, z and layer; 0 if unmarked */
} marks;

/* The mark that a layer earns from a marked one across `side`, or beneath it if `side` is 4. */
typedef int mark_rule(const cm_map *map, cm_surface here, cm_surface marked, int side, int mark);

static const int32_t east_of[5] = {0, 1, 0, -1, 0}, south_of[5] = {-1, 0, 1, 0, 0};

static int *mark_of(marks *found, cm_surface at)
{
    CHECK(at.layer < MOST_LAYERS);
    return &found->at[at.x][at.z][at.layer];
}

/* Steps through every layer of a map, starting from {0, 0, -1}. */
static bool next_layer(const cm_map *map, cm_surface *at)
{
    at->layer++;
    if (!cm_map_layer(map, *at))
        *at = (cm_surface){(at->x + 1) % SIDE, at->z + (at->x + 1) / SIDE, 0};
    return at->z < SIDE;
}

static bool lower_mark(const cm_map *map, marks *found, cm_surface here, mark_rule *rule)
{
    int *own = mark_of(found, here), was = *own;
    for (int side = 0; side <= 4; side++) {
        cm_surface other = {here.x + east_of[side], here.z + south_of[side], 0};
        for (; cm_map_layer(map, other); other.layer++) {
            int mark = *mark_of(found, other);
            mark = mark ? rule(map, here, other, side, mark) : 0;
            if (mark && (!*own || mark < *own))
                *own = mark;
        }
    }
    return *own != was;
}

static void spread_marks(const cm_map *map, marks *found, mark_rule *rule)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (cm_surface at = {0, 0, -1}; next_layer(map, &at);)
            changed |= lower_mark(map, found, at, rule);
    }
}

static const float *ceiling_of(const cm_map *map, cm_surface at)
{
    static const float sky[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    const cm_layer *above = cm_map_layer(map, (cm_surface){at.x, at.z, at.layer + 1});
    return above ? above->bottom : sky;
}

static bool can_stand(const cm_map *map, cm_surface at)
{
    const cm_layer *floor = cm_map_layer(map, at);
    for (int corner = 0; corner < 4; corner++)
        if (fabsf(floor->top[corner] - floor->top[(corner + 1) % 4]) > 1 ||
            ceiling_of(map, at)[corner] - floor->top[corner] < 1.75)
            return false;
    return cm_map_material(map, floor->type)->cost > 0;
}

static double along(const float face[4], int side)
{
    return (face[side % 4] + face[(side + 1) % 4]) / 2;
}

/* Only steps that can be taken both ways, so that whatever is reached can be left. */
static int walk_rule(const cm_map *map, cm_surface here, cm_surface marked, int side, int mark)
{
    if (side == 4 || !can_stand(map, here))
        return 0;
    double a = along(cm_map_layer(map, here)->top, side);
    double b = along(cm_map_layer(map, marked)->top, side + 2);
    double ceiling =
        fmin(along(ceiling_of(map, here), side), along(ceiling_of(map, marked), side + 2));
    return fabs(a - b) <= 1 && ceiling - fmax(a, b) >= 1.75 ? mark : 0;
}

/* A mark is the layer's reach, plus 1. */
static int hold_rule(const cm_map *map, cm_surface here, cm_surface marked, int side, int mark)
{
    const cm_layer *own = cm_map_layer(map, here), *other = cm_map_layer(map, marked);
    for (int corner = 0; side == 4 && corner < 4; corner++)
        if (marked.layer == here.layer - 1 && other->top[corner] == own->bottom[corner])
            return mark;
    for (int end = 0; side < 4 && end < 2; end++) {
        int mine = (side + end) % 4, theirs = (side + 3 - end) % 4;
        if (own->bottom[mine] <= other->top[theirs] && other->bottom[theirs] <= own->top[mine])
            return mark <= cm_map_material(map, own->type)->span ? mark + 1 : 0;
    }
    return 0;
}

static int count_unheld(const cm_map *map)
{
    marks held = {0};
    for (cm_surface at = {0, 0, -1}; next_layer(map, &at);)
        *mark_of(&held, at) = cm_map_layer(map, at)->bottom[0] == 0;
    spread_marks(map, &held, hold_rule);
    int count = 0;
    for (cm_surface at = {0, 0, -1}; next_layer(map, &at);)
        count += !*mark_of(&held, at);
    return count;
}

/* The spawns, and the surfaces of land or of `floor` with room to stand, that cannot be walked to
 * from the map's corner. */
static int count_unreached(const cm_map *map, int floor)
{
    marks reached = {0};
    cm_surface start;
    CHECK_OK(cm_map_locate(map, "0,0", &start, &error));
    *mark_of(&reached, start) = 1;
    spread_marks(map, &reached, walk_rule);
    int count = 0;
    for (cm_surface at = {0, 0, -1}; next_layer(map, &at);) {
        const cm_material *material = cm_map_material(map, cm_map_layer(map, at)->type);
        if (material->natural || material->type == floor)
            count += can_stand(map, at) && !*mark_of(&reached, at);
    }
    for (size_t i = 0; cm_map_spawn(map, i); i++)
        count += !*mark_of(&reached, cm_map_spawn(map, i)->at);
    return count;
}

/* The first seeds have it in the middle, and the rest anywhere that leaves a way round. */
static void check_example(const char *path, int floor)
{
    dice d = {11};
    cm_template *building;
    CHECK_OK(cm_template_load(path, &building, &error));
    for (uint32_t seed = 1; seed <= 24; seed++) {
        check_context("%s, seed %u", path, seed);
        int32_t x = dice_int(&d, 1, SIDE - 18), z = dice_int(&d, 1, SIDE - 18);
        cm_stamp_options options = placed_at(x, z);
        options.positioned = seed > 8;
        options.rot = (int32_t)seed;
        options.mirror = seed / 4 % 2;
        cm_map *map = land(CM_LAND_GENTLE, seed);
        cm_commit *commit;
        CHECK_OK(cm_template_stamp(building, map, &options, &commit, &error));
        CHECK_OK(cm_map_apply(map, commit, NULL, &error));
        CHECK_INT(count_unreached(map, floor), 0);
        CHECK_INT(count_unheld(map), 0);
        cm_commit_free(commit);
        cm_map_free(map);
    }
    cm_template_free(building);
}

static void the_examples_stand_and_can_be_walked(void)
{
    check_example("examples/building.yaml", CM_MATERIAL_PLANKS);
    check_example("examples/tower.yaml", CM_MATERIAL_PLANKS);
    check_example("examples/bridge.yaml", CM_MATERIAL_MASONRY);
}

static void a_sealed_room_and_a_long_ledge_are_found_out(void)
{
    cm_map *map = land(CM_LAND_FLAT, 1);
    CHECK_OK(
        stamp(map,
              "legend: {b: {type: brick, bottom: 0, top: 3}, l: {type: brick, bottom: 2, top: 3}}\n"
              "storeys: {plan: [bbbblllll, 'b  b', bbbb]}",
              NULL));
    CHECK_INT(count_unreached(map, CM_MATERIAL_PLANKS), 2);
    CHECK_INT(count_unheld(map), 3);
    cm_map_free(map);
}

/* ---- Hard use ---- */

/* Each lands on the wreck of the last, so the layer commits meet every kind of column. */
static void with_replace_any_stamp_applies(void)
{
    dice d = {7};
    cm_map *map = land(CM_LAND_GENTLE, 3);
    for (int round = 0; round < 200; round++) {
        check_context("round %d", round);
        int32_t x = dice_int(&d, 0, 11), z = dice_int(&d, 0, 11);
        cm_stamp_options options = placed_at(x, z);
        options.replace = true;
        options.rot = dice_int(&d, 0, 3);
        options.seat = (cm_seat)dice_int(&d, CM_SEAT_LEVEL, CM_SEAT_ABSOLUTE);
        options.y = dice_real(&d, 1, 6);
        CHECK_OK(stamp(map, cottage, &options));
    }
    cm_map_free(map);
}

static void fail_each_allocation(const char *text)
{
    cm_map *map = land(CM_LAND_FLAT, 1);
    uint64_t hash = cm_map_hash(map);
    for (size_t n = 0;; n++) {
        check_context("allocation %zu", n);
        allocation_fail_after(n);
        cm_status status = stamp(map, text, NULL);
        if (!allocation_restore())
            break;
        CHECK_INT(status, CM_NO_MEMORY);
        CHECK(cm_map_hash(map) == hash);
    }
    CHECK(cm_map_hash(map) != hash);
    cm_map_free(map);
}

static void any_failed_allocation_leaves_the_map_alone(void)
{
    fail_each_allocation(cottage);
    fail_each_allocation("rules: {inch: 2}\n"
                         "legend: {d: {aperture: true}, g: {token: {label: guard}}}\n"
                         "storeys: {plan: [dd, gg]}\n"
                         "zones: {polygon: [[0, 0], [3, 0], [0, 3]]}\n"
                         "links: {at: [0, 0], to: [2, 2]}\n"
                         "improvements: {at: [0, 2], id: well, hp: 3}\n"
                         "commits: {kind: field_event, event: freeze, after: 2}\n");
}

int main(void)
{
    return RUN_TESTS(TEST(a_turned_stamp_is_the_plain_one_turned),
                     TEST(the_apron_moves_no_more_earth_than_it_must),
                     TEST(the_examples_stand_and_can_be_walked),
                     TEST(a_sealed_room_and_a_long_ledge_are_found_out),
                     TEST(with_replace_any_stamp_applies),
                     TEST(any_failed_allocation_leaves_the_map_alone));
}
