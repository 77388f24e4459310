/* make_noise, by what it reports: cases worked by hand, random plans against a visibility graph,
 * and random caves against a plain search of cubes. */
#include "allocation.h"
#include "check.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static cm_error error;

#define LAYER(region, type, bottom, top)                                         \
    "{kind: set_layer, replace: true, region: [" region "], layer: {type: " type \
    ", bottom: " #bottom ", top: " #top "}},"
#define SLOPE(region, bottom, top)                                                               \
    "{kind: set_layer, region: [" region "], layer: {type: stone, bottom: " bottom ", top: " top \
    "}},"
#define WALL(region) LAYER(region, "brick", 1, 200)
#define PANEL(line, type, bottom, top) \
    "{kind: set_panel, type: " type ", line: [" line "], bottom: " #bottom ", top: " #top "},"
#define SHEET(line) PANEL(line, "brick", 1, 200)
#define OPENING(name, keys) "{kind: set_aperture, name: " name ", carve: true, " keys "},"
#define DOOR(name, keys) OPENING(name, "y: 1, height: 2.25, closed: true, " keys)
#define UNIT(label, keys) "{kind: place_unit, unit: " label ", team: " label ", at: " keys "},"
#define PAIR(a, b) UNIT("a", "'" a "'") UNIT("b", "'" b "'")
#define ACROSS PAIR("1,1:0", "7,1:0")
#define RAILINGS "{kind: set_material, name: bars, hp: 9, porous: true},"
#define NEVER INFINITY

typedef struct hearers {
    char teams[64];
} hearers;

static void note_effect(void *context, const cm_effect *effect)
{
    char *teams = ((hearers *)context)->teams;
    if (effect->kind == CM_EFFECT_HEARD)
        (void)snprintf(teams + strlen(teams), 8, "%s", effect->team);
}

static cm_commit *noise(const char *unit, double carries)
{
    char text[100];
    cm_commit *commit;
    (void)snprintf(text, sizeof text, "{kind: make_noise, unit: %s, carries: %.9f}", unit, carries);
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    return commit;
}

static hearers who_hears(cm_map *map, const char *unit, double carries)
{
    hearers heard = {""};
    cm_commit *commit = noise(unit, carries);
    cm_apply_options options = {sizeof options, .report = note_effect, .report_context = &heard};
    CHECK_OK(cm_map_apply(map, commit, &options, &error));
    cm_commit_free(commit);
    return heard;
}

/* The least that anyone hears, up to 100 m. */
static double least_heard(cm_map *map, const char *unit)
{
    double low = 0, high = 100;
    if (!*who_hears(map, unit, high).teams)
        return NEVER;
    while (high - low > 0.001) {
        double middle = (low + high) / 2;
        *(*who_hears(map, unit, middle).teams ? &high : &low) = middle;
    }
    return high;
}

/* Of stone from 0 to 1. */
static cm_map *field_with(int side, const char *commits)
{
    cm_map *map = scene_empty(side, side);
    CHECK_OK(scene_try_afloat(map, &error,
                              "{kind: batch, commits: [" LAYER("0,0,%d,%d", "stone", 0, 1) "%s]}",
                              side, side, commits));
    return map;
}

/* ---- By hand ---- */

/* On 12 by 12. Each is heard at the shortest way plus `spare`, and not at a millimetre less than
 * that way. The ears are 1.5 m over the floor. */
static const struct {
    const char *scene;
    double shortest, spare;
} cases[] = {
    {ACROSS, 6, 0},
    {PAIR("1,1", "7,9"), 10, 0},
    {"{kind: set_rules, cell: 2}," ACROSS, 12, 0},
    {UNIT("a", "'1,1', height: 0.5, eye: 0.4") UNIT("b", "'7,1', height: 4, eye: 3.8"), 6, 0},
    {UNIT("a", "'0,0', size: 2") UNIT("b", "'7,9', size: 3"), 10, 0},
    {ACROSS "{kind: place_unit, unit: giant, at: '3,0', size: 3},", 6, 0},
    {LAYER("5,1,1,1", "stone", 1, 4) PAIR("1,1", "5,1"), 5, 0},
    /* What stops it. */
    {WALL("4,0,1,12") ACROSS, NEVER, 0},
    {LAYER("4,0,1,12", "glass", 1, 200) ACROSS, NEVER, 0},
    {PANEL("[4,0], [4,12]", "glass", 1, 200) ACROSS, NEVER, 0},
    {SHEET("[3.5,0], [5.25,12]") ACROSS, NEVER, 0},
    {RAILINGS LAYER("4,0,1,12", "bars", 1, 200) ACROSS, 6, 0},
    {RAILINGS PANEL("[4,0], [4,12]", "bars", 1, 200) ACROSS, 6, 0},
    {LAYER("4,0,1,12", "water", 1, 200) ACROSS, 6, 0},
    {WALL("4,0,1,4") WALL("3,4,1,8") PAIR("3,3", "4,4"), NEVER, 0},
    {WALL("4,0,1,4") SHEET("[4,4], [0,9]") PAIR("3,3", "4,4"), NEVER, 0},
    {LAYER("4,0,1,12", "brick", 1, 3) LAYER("5,0,1,12", "brick", 3, 200) ACROSS, NEVER, 0},
    {LAYER("0,0,12,12", "planks", 4, 4.01) PAIR("1,1:0", "1,1:1"), NEVER, 0},
    /* Doors. */
    {WALL("4,0,1,12") DOOR("d", "region: [4,1,1,1]") ACROSS, 11, 0},
    {WALL("4,0,1,12") DOOR("d", "region: [4,1,1,1], secret: true") ACROSS, 11, 0},
    {WALL("3,0,3,12") DOOR("d", "region: [3,1,3,1]") ACROSS, 11, 0},
    {WALL("3,0,3,12") DOOR("d", "region: [3,1,1,1]") DOOR("e", "region: [4,1,2,1]") ACROSS, 16, 0},
    {SHEET("[4,0], [4,12]") DOOR("d", "line: [[4,0], [4,3]]") ACROSS, 11, 0},
    {SHEET("[4.5,0], [4.5,12]") DOOR("d", "line: [[4.5,4], [4.5,7]]") ACROSS,
     5 + 2 * 3.90512 /* 3 by 2.5 */, 0.03},
    {WALL("3,0,3,12") DOOR("d", "region: [3,4,3,2]") ACROSS, 5 + 3 + 2 * 2.91547 /* 1.5 by 2.5 */,
     0.03},
    /* Round a wall's end is 2 times 2.5 by 1.5, and 1 along it: less than through its door. */
    {WALL("4,0,1,3") DOOR("d", "region: [4,1,1,1]") ACROSS, 1 + 2 * 2.91547, 0.03},
    /* A slit that no centre is in line with: 2.5 by 3.1, and 3.5 by 3.1. */
    {SHEET("[4,0], [4,4.6]") SHEET("[4,4.8], [4,12]") ACROSS, 3.98246 + 4.67546 + 0.002, 0.03},
    /* Over a wall, and through a window, 2 m above the ears. */
    {LAYER("4,0,1,12", "brick", 1, 2) ACROSS, 6, 0},
    {LAYER("4,0,1,12", "brick", 1, 4.5) ACROSS, 1 + 2 * 3.20156, 0.03},
    {LAYER("3,0,3,12", "brick", 1, 4.5) ACROSS, 3 + 2 * 2.5, 0.03},
    {PANEL("[4,0], [4,12]", "brick", 1, 4.5) ACROSS, 3.20156 + 4.03112, 0.03},
    {WALL("4,0,1,12") OPENING("w", "region: [4,1,1,1], y: 4.5, height: 1") ACROSS, 1 + 2 * 3.20156,
     0.03},
    /* Over a ridge, 3 m above them; and not through a sloping floor. */
    {SLOPE("3,0,1,12", "1", "[1, 5.5, 5.5, 1]") SLOPE("4,0,1,12", "1", "[5.5, 1, 1, 5.5]") ACROSS,
     3.90512 + 4.60977, 0.03},
    {LAYER("0,0,4,12", "stone", 4, 4.1) SLOPE("4,0,1,12", "[4, 6, 6, 4]", "[4.1, 6.1, 6.1, 4.1]")
         LAYER("5,0,7,12", "stone", 6, 6.1) PAIR("1,1:1", "7,1:0"),
     NEVER, 0},
    /* Under a wall, 1 m below them. */
    {LAYER("4,0,1,12", "brick", 1.5, 200) ACROSS, 1 + 2 * 2.69258, 0.03},
    /* Up a shaft: 2.5 by 1.5 twice, and 6 straight up. */
    {LAYER("0,0,12,12", "stone", 4, 10) "{kind: remove_layer, region: [4,1,1,1]}," PAIR("1,1:0",
                                                                                        "1,1:1"),
     6 + 2 * 2.91547, 0.03},
};

static void each_case_carries_as_worked_by_hand(void)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("%s", cases[i].scene);
        cm_map *map = field_with(12, cases[i].scene);
        double shortest = cases[i].shortest;
        for (const char *const *unit = (const char *const[]){"a", "b", NULL}; *unit; unit++) {
            CHECK_TEXT(who_hears(map, *unit, MIN(shortest - 0.001, 100)).teams, "");
            CHECK(shortest == NEVER || *who_hears(map, *unit, shortest + cases[i].spare).teams);
        }
        cm_map_free(map);
    }
}

static void each_other_team_is_told_once_in_order(void)
{
    cm_map *map = field_with(12, UNIT("m", "'5,5'") UNIT("z", "'5,6'") UNIT("c", "'5,8'")
                                     UNIT("f", "'11,11'"));
    scene_apply(map, "{kind: batch, commits: [{kind: place_unit, unit: a, team: z, at: '4,4'},"
                     "{kind: place_unit, unit: friend, team: m, at: '6,6'},"
                     "{kind: place_unit, unit: stray, at: '6,5'},"
                     "{kind: drop_object, object: box, team: o, at: '4,5'}]}");
    uint64_t hash = cm_map_hash(map);
    CHECK_TEXT(who_hears(map, "m", 3).teams, "cz");
    CHECK_TEXT(who_hears(map, "stray", 1000).teams, "cfmz");
    CHECK(cm_map_hash(map) == hash);
    CHECK_FAILS(scene_try(map, &error, "{kind: make_noise, unit: box, carries: 1}"), CM_REFUSED,
                "makes no noise");
    cm_commit *commit;
    CHECK_FAILS(cm_commit_parse("{kind: make_noise, unit: m, carries: 1001}", &commit, &error),
                CM_INVALID, "1000");
    cm_map_free(map);
}

/* Round the end of a wall: 2 times 90.5 by 60.5, and 1 along it. */
static void a_long_way_is_measured_as_closely(void)
{
    cm_map *map = field_with(200, WALL("100,0,1,71") PAIR("9,10", "191,10"));
    double shortest = 1 + 2 * sqrt(90.5 * 90.5 + 60.5 * 60.5);
    CHECK_TEXT(who_hears(map, "a", shortest - 0.001).teams, "");
    CHECK_TEXT(who_hears(map, "a", shortest + 0.05).teams, "b");
    cm_map_free(map);
}

static void it_survives_running_out_of_memory(void)
{
    cm_map *map = field_with(12, SHEET("[4,0], [4,12]") DOOR("d", "line: [[4,8], [4,9]]") ACROSS);
    cm_commit *commit = noise("a", 30);
    for (size_t n = 0;; n++) {
        hearers heard = {""};
        cm_apply_options options = {sizeof options, .report = note_effect,
                                    .report_context = &heard};
        allocation_fail_after(n);
        cm_status status = cm_map_apply(map, commit, &options, &error);
        bool failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        CHECK_TEXT(heard.teams, failed ? "" : "b");
        if (!failed)
            break;
    }
    cm_commit_free(commit);
    cm_map_free(map);
}

/* ---- Random scenes ---- */

enum {
    SIDE = 12,
    STOREYS = 6,
    SCENES = 210,
    MOST_WALLS = 70
};

static bool place(cm_map *map, const char *label, int x, int z, double y)
{
    return scene_try_afloat(map, &error,
                            "{kind: place_unit, unit: %s, team: %s, at: '%d,%d@%g', height: 0.9, "
                            "eye: 0.5}",
                            label, label, x, z, y) == CM_OK;
}

/* Each wall is a rectangle a hair larger than itself, so that those which touch overlap. A way
 * bends a hair outside their corners. */
typedef struct plain_plan {
    cm_vertex corners[MOST_WALLS][4], bends[2 + 4 * MOST_WALLS];
    int walls;
} plain_plan;

static void add_wall(plain_plan *plan, cm_vertex from, cm_vertex to, double half_width)
{
    double length = hypot(to.x - from.x, to.z - from.z);
    double x = (to.x - from.x) / length, z = (to.z - from.z) / length;
    for (int i = 0; i < 8; i++) {
        double hair = i < 4 ? 1e-6 : 2e-6, along = i & 2 ? length + hair : -hair,
               aside = (i + 1) & 2 ? half_width + hair : -half_width - hair;
        *(i < 4 ? &plan->corners[plan->walls][i] : &plan->bends[2 + 4 * plan->walls + i - 4]) =
            (cm_vertex){from.x + along * x - aside * z, from.z + along * z + aside * x};
    }
    plan->walls++;
}

static bool are_parted(cm_vertex a, cm_vertex b, cm_vertex c, cm_vertex d)
{
    return ((b.x - a.x) * (c.z - a.z) > (b.z - a.z) * (c.x - a.x)) !=
           ((b.x - a.x) * (d.z - a.z) > (b.z - a.z) * (d.x - a.x));
}

static bool is_clear(const plain_plan *plan, cm_vertex a, cm_vertex b)
{
    for (int i = 0; i < 4 * plan->walls; i++) {
        cm_vertex c = plan->corners[i / 4][i % 4], d = plan->corners[i / 4][(i + 1) % 4];
        if (are_parted(a, b, c, d) && are_parted(c, d, a, b))
            return false;
    }
    return MIN(b.x, b.z) > 0 && MAX(b.x, b.z) < SIDE;
}

/* From the first bend to the second, by Dijkstra. */
static double shortest_way(const plain_plan *plan)
{
    double length[COUNT_OF(plan->bends)];
    bool done[COUNT_OF(plan->bends)] = {0};
    for (size_t i = 0; i < COUNT_OF(length); i++)
        length[i] = i ? NEVER : 0;
    for (int at = 0; at != 1;) {
        int next = 1;
        done[at] = true;
        for (int i = 1; i < 2 + 4 * plan->walls; i++) {
            cm_vertex a = plan->bends[at], b = plan->bends[i];
            if (!done[i] && is_clear(plan, a, b))
                length[i] = fmin(length[i], length[at] + hypot(b.x - a.x, b.z - a.z));
            if (!done[i] && length[i] < length[next])
                next = i;
        }
        at = next;
    }
    return length[1];
}

static void add_random_wall(dice *d, cm_map *map, plain_plan *plan)
{
    int x = dice_int(d, 0, SIDE - 1), z = dice_int(d, 0, SIDE - 1);
    if (dice_chance(d, 0.7)) {
        scene_apply(map, "{kind: batch, commits: [" WALL("%d,%d,1,1") "]}", x, z);
        add_wall(plan, (cm_vertex){x, z + 0.5}, (cm_vertex){x + 1, z + 0.5}, 0.5);
        return;
    }
    cm_vertex from = {x, z}, to = {x + dice_int(d, 1, 16) / 4.0, z + dice_int(d, -16, 16) / 4.0};
    if (scene_try_afloat(map, &error, "{kind: batch, commits: [" SHEET("[%g,%g], [%g,%g]") "]}",
                         from.x, from.z, to.x, to.z) == CM_OK)
        add_wall(plan, from, to, 0);
}

static void on_a_plan_it_is_near_the_shortest_way(void)
{
    int sealed = 0, bent = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        dice d = {seed};
        plain_plan plan = {0};
        cm_map *map = field_with(SIDE, "");
        for (int n = dice_int(&d, 10, MOST_WALLS); n--;)
            add_random_wall(&d, map, &plan);
        for (int i = 0; i < 2;) {
            int x = dice_int(&d, 0, SIDE - 1), z = dice_int(&d, 0, SIDE - 1);
            plan.bends[i] = (cm_vertex){x + 0.5, z + 0.5};
            i += map_column(map, x, z).count == 1 && place(map, i ? "b" : "a", x, z, 1);
        }
        double shortest = shortest_way(&plan);
        for (int i = 0; i < 2; i++) {
            double found = least_heard(map, i ? "b" : "a");
            check_context("seed %d: %g for %g", (int)seed, found, shortest);
            CHECK(found >= shortest - 0.001 && found <= shortest * 1.02);
        }
        sealed += shortest == NEVER;
        bent += !is_clear(&plan, plan.bends[0], plan.bends[1]);
        cm_map_free(map);
    }
    CHECK(sealed > 3 && bent > SCENES / 2);
}

typedef struct plain_cave {
    bool rock[SIDE][SIDE][STOREYS];
    int steps[SIDE][SIDE]
             [STOREYS]; /* 1 more than those from the first unit; 0 if none lead there */
} plain_cave;

static void flood(plain_cave *cave, int x, int z, int y, int steps)
{
    if (MIN(MIN(x, z), y) < 0 || MAX(x, z) >= SIDE || y >= STOREYS || cave->rock[x][z][y] ||
        (cave->steps[x][z][y] && cave->steps[x][z][y] <= steps))
        return;
    cave->steps[x][z][y] = steps;
    for (int way = -1; way <= 1; way += 2) {
        flood(cave, x + way, z, y, steps + 1);
        flood(cave, x, z + way, y, steps + 1);
        flood(cave, x, z, y + way, steps + 1);
    }
}

/* Cubes of a metre, under a roof. With an eye of 0.5 m, the ears are at their centres. */
static void in_a_cave_it_goes_where_air_does(void)
{
    int sealed = 0;
    for (uint64_t seed = 0; seed < SCENES / 3; seed++) {
        dice d = {seed};
        plain_cave cave = {0};
        cm_map *map = field_with(SIDE, LAYER("0,0,12,12", "bedrock", 7, 8) "{kind: set_rules, "
                                                                           "walker: {eye: 0.5}}");
        double share = dice_real(&d, 0.3, 0.7);
        for (int i = 0; i < SIDE * SIDE * STOREYS; i++) {
            int x = i % SIDE, z = i / SIDE % SIDE, y = i / SIDE / SIDE;
            if ((cave.rock[x][z][y] = dice_chance(&d, share)))
                CHECK_OK(scene_try_afloat(map, &error,
                                          "{kind: set_layer, region: [%d,%d,1,1], layer: {type: "
                                          "bedrock, bottom: %d, top: %d}}",
                                          x, z, y + 1, y + 2));
        }
        int x[2], z[2], y[2];
        for (int i = 0; i < 2;) {
            x[i] = dice_int(&d, 0, SIDE - 1);
            z[i] = dice_int(&d, 0, SIDE - 1);
            y[i] = dice_int(&d, 0, STOREYS - 1);
            i += !cave.rock[x[i]][z[i]][y[i]] && (!y[i] || cave.rock[x[i]][z[i]][y[i] - 1]) &&
                 place(map, i ? "b" : "a", x[i], z[i], y[i] + 1);
        }
        flood(&cave, x[0], z[0], y[0], 1);
        int steps = cave.steps[x[1]][z[1]][y[1]] - 1;
        double there = least_heard(map, "a"), back = least_heard(map, "b");
        check_context("seed %d: %g and %g, in %d steps", (int)seed, there, back, steps);
        CHECK((steps < 0) == (there == NEVER) && (steps < 0) == (back == NEVER));
        CHECK(there >= hypot(hypot(x[1] - x[0], z[1] - z[0]), y[1] - y[0]) - 0.001);
        CHECK(steps < 0 || (there <= steps + 0.002 && fabs(there - back) <= 0.07 * there));
        sealed += steps < 0;
        cm_map_free(map);
    }
    CHECK(sealed > 5 && sealed < SCENES / 6);
}

int main(void)
{
    return RUN_TESTS(
        TEST(each_case_carries_as_worked_by_hand), TEST(each_other_team_is_told_once_in_order),
        TEST(a_long_way_is_measured_as_closely), TEST(it_survives_running_out_of_memory),
        TEST(on_a_plan_it_is_near_the_shortest_way), TEST(in_a_cave_it_goes_where_air_does));
}
