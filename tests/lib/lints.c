/* The lints of reach, against a search from every surface by the plain rules. */
#include "allocation.h"
#include "check.h"
#include "plain_route.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

typedef struct totals {
    uint64_t findings[CM_LINT_UNHELD + 1], surfaces[CM_LINT_UNHELD + 1], results;
} totals;

static void count_finding(void *context, const cm_finding *finding)
{
    totals *totals = context;
    CHECK(finding->message && region_holds(finding->region, finding->at.x, finding->at.z));
    totals->findings[finding->lint]++;
    totals->surfaces[finding->lint] += finding->count;
}

static void count_unheld(void *context, cm_surface surface)
{
    (void)surface;
    ((totals *)context)->surfaces[CM_LINT_UNHELD]++;
}

static void count_result(void *context, const cm_result *result)
{
    ((totals *)context)->results += result->passed;
}

enum {
    SPAWNS = 3
};

/* Row a, column b says whether a reaches b. */
static bool *reach_table(plain_graph *graph)
{
    size_t count = graph->places.count;
    bool *table = calloc(count * count + 1, sizeof *table);
    CHECK(table);
    for (size_t a = 0; a < count; a++) {
        if (!graph->places.items[a].stands)
            continue;
        plain_search(graph, graph->places.items[a].at);
        for (size_t b = 0; b < count; b++)
            table[a * count + b] = !isinf(graph->places.items[b].cost);
    }
    return table;
}

static totals plain_totals(plain_graph *graph, const size_t spawns[SPAWNS])
{
    size_t count = graph->places.count, groups = 0;
    bool *reaches = reach_table(graph);
    totals totals = {0};
    for (size_t i = 0; i < SPAWNS; i++) {
        bool stands = graph->places.items[spawns[i]].stands, first = stands;
        for (size_t j = 0; j < i; j++)
            first &=
                !reaches[spawns[i] * count + spawns[j]] || !reaches[spawns[j] * count + spawns[i]];
        groups += first;
        totals.findings[CM_LINT_BAD_SPAWN] += !stands;
    }
    totals.findings[CM_LINT_UNREACHABLE] = groups ? groups - 1 : 0;
    for (size_t place = 0; place < count; place++) {
        bool reached = false, returns = false;
        for (size_t i = 0; i < SPAWNS; i++) {
            reached |= reaches[spawns[i] * count + place];
            returns |= reaches[place * count + spawns[i]];
        }
        totals.surfaces[CM_LINT_TRAP] += reached && !returns;
    }
    free(reaches);
    return totals;
}

static cm_map *terraces(dice *d)
{
    cm_map *map = scene_empty(10, 9);
    for (int i = 0; i < 24; i++)
        scene_apply(map,
                    "{kind: set_layer, region: [%d,%d,3,3], replace: true, layer: {type: skystone, "
                    "bottom: %d, top: %d.5}}",
                    dice_int(d, 0, 7), dice_int(d, 0, 6), i % 8 ? 0 : 7,
                    i % 8 ? dice_int(d, 0, 3) : 7);
    return map;
}

static void compare_with_plain(dice *d, cm_map *map, totals *seen)
{
    cm_walker walker = *cm_map_walker(map);
    cm_check_options options = {sizeof options, .walker = &walker};
    cm_error error;
    size_t spawns[SPAWNS];
    totals ours = {0};
    walker.size = dice_chance(d, 0.25) ? 2 : 1;
    plain_graph graph = plain_build(map, &walker, NULL);
    for (size_t i = 0; i < SPAWNS; i++) {
        size_t share = graph.places.count / SPAWNS;
        spawns[i] = i * share + (size_t)dice_int(d, 0, (int32_t)share - 1);
        cm_spawn spawn = {.number = (int32_t)i, .at = graph.places.items[spawns[i]].at};
        CHECK_OK(map_add_record(map, RECORD_SPAWN, &spawn, &error));
    }
    totals plain = plain_totals(&graph, spawns);
    CHECK_OK(cm_map_list_unheld(map, NULL, count_unheld, &plain, &error));
    CHECK_OK(cm_map_check(map, &options, count_finding, &ours, &error));
    CHECK_INT(ours.findings[CM_LINT_BAD_SPAWN], plain.findings[CM_LINT_BAD_SPAWN]);
    CHECK_INT(ours.findings[CM_LINT_UNREACHABLE], plain.findings[CM_LINT_UNREACHABLE]);
    CHECK_INT(ours.surfaces[CM_LINT_TRAP], plain.surfaces[CM_LINT_TRAP]);
    CHECK_INT(ours.surfaces[CM_LINT_UNHELD], plain.surfaces[CM_LINT_UNHELD]);
    for (size_t lint = 0; lint < COUNT_OF(ours.findings); lint++)
        seen->findings[lint] += ours.findings[lint];
    plain_free(&graph);
}

static void findings_agree_with_a_search_from_every_surface(void)
{
    totals seen = {0};
    for (uint64_t seed = 1; seed <= 400; seed++) {
        dice d = {seed};
        check_context("seed %d", (int)seed);
        cm_map *map =
            seed % 4 ? terraces(&d) : scene_random(&d, (scene_recipe){9, 7, .holes = 0.1});
        compare_with_plain(&d, map, &seen);
        cm_map_free(map);
    }
    for (cm_lint lint = 0; cm_lint_name(lint); lint++)
        CHECK(lint == CM_LINT_SEALED_ROOM || seen.findings[lint] > 50);
}

/* A yard of 3 by 3, within a wall of a material that bears no walker. */
static uint64_t sealed_rooms_within(const char *opacity)
{
    cm_map *map = scene_empty(9, 9);
    cm_error error;
    totals totals = {0};
    scene_apply(map,
                "{kind: batch, commits: ["
                "{kind: set_material, name: screen, hp: 9, cost: 0, opacity: %s},"
                "{kind: set_layer, region: [0,0,9,9], layer: {type: stone, bottom: 0, top: 1}},"
                "{kind: set_layer, region: [2,2,5,5], layer: {type: screen, bottom: 1, top: 4}},"
                "{kind: remove_layer, region: [3,3,3,3], surface: 1},"
                "{kind: set_spawn, at: '0,0'}]}",
                opacity);
    CHECK_OK(cm_map_check(map, NULL, count_finding, &totals, &error));
    cm_map_free(map);
    return totals.findings[CM_LINT_SEALED_ROOM];
}

static void a_clear_solid_encloses_as_glass_does(void)
{
    CHECK_INT(sealed_rooms_within("0"), 1);
    CHECK_INT(sealed_rooms_within("0.5"), 0); /* like foliage */
}

/* ---- Rooms of panels, against a flood over a table of sides ---- */

enum {
    FLOOR_SIDE = 7,
    FLOOR_COLUMNS = FLOOR_SIDE * FLOOR_SIDE
};

typedef enum side_use {
    SIDE_OPEN,
    SIDE_WALL,
    SIDE_FENCE, /* too high to step over, and too low to be a wall */
    SIDE_DOOR
} side_use;

/* The west and the north side of each column, and of those just off the map. */
typedef struct floor_sides {
    side_use west[FLOOR_SIDE + 1][FLOOR_SIDE + 1], north[FLOOR_SIDE + 1][FLOOR_SIDE + 1];
} floor_sides;

typedef struct flooded_room {
    int columns, sides, walls;
} flooded_room;

static side_use build_side(dice *d, cm_map *map, int x, int z, bool west)
{
    static const char *const doors[] = {"closed", "locked", "secret"};
    int to_x = x + !west, to_z = z + west, roll = dice_int(d, 0, 99);
    side_use use = roll < 44   ? SIDE_OPEN
                   : roll < 88 ? SIDE_WALL
                   : roll < 95 ? SIDE_FENCE
                               : SIDE_DOOR;
    if (use == SIDE_DOOR)
        scene_apply(map, "{kind: set_aperture, name: d%d%d%d, line: [[%d,%d],[%d,%d]], %s: true}",
                    x, z, west, x, z, to_x, to_z, doors[dice_int(d, 0, 2)]);
    else if (use != SIDE_OPEN)
        scene_apply(map, "{kind: set_panel, line: [[%d,%d],[%d,%d]], type: stone, height: %s}", x,
                    z, to_x, to_z, use == SIDE_WALL ? "3" : "1.25");
    return use;
}

static side_use side_of(const floor_sides *sides, int x, int z, int side)
{
    return side_dx(side) ? sides->west[x + (side == CM_EAST)][z]
                         : sides->north[x][z + (side == CM_SOUTH)];
}

static flooded_room flood_room(const floor_sides *sides, bool flooded[FLOOR_COLUMNS], int first)
{
    int queue[FLOOR_COLUMNS] = {first};
    flooded_room room = {.columns = 1};
    flooded[first] = true;
    for (int i = 0; i < 4 * room.columns; i++) {
        int x = queue[i / 4] % FLOOR_SIDE, z = queue[i / 4] / FLOOR_SIDE, side = i % 4;
        side_use use = side_of(sides, x, z, side);
        x += side_dx(side);
        z += side_dz(side);
        if (use == SIDE_WALL || use == SIDE_FENCE || MIN(x, z) < 0 || MAX(x, z) == FLOOR_SIDE) {
            room.sides++;
            room.walls += use == SIDE_WALL;
        } else if (!flooded[z * FLOOR_SIDE + x]) {
            flooded[z * FLOOR_SIDE + x] = true;
            queue[room.columns++] = z * FLOOR_SIDE + x;
        }
    }
    return room;
}

static totals flood_rooms(const floor_sides *sides)
{
    bool flooded[FLOOR_COLUMNS] = {0};
    totals totals = {0};
    (void)flood_room(sides, flooded, FLOOR_COLUMNS / 2);
    for (int first = 0; first < FLOOR_COLUMNS; first++) {
        flooded_room room = flooded[first] ? (flooded_room){0} : flood_room(sides, flooded, first);
        bool sealed = room.columns >= 4 && 4 * room.walls > 3 * room.sides;
        totals.findings[CM_LINT_SEALED_ROOM] += sealed;
        totals.surfaces[CM_LINT_SEALED_ROOM] += sealed ? (uint64_t)room.columns : 0;
    }
    return totals;
}

static void rooms_of_panels_agree_with_a_flood(void)
{
    uint64_t seen = 0;
    for (uint64_t seed = 1; seed <= 80; seed++) {
        dice d = {seed};
        floor_sides sides = {0};
        totals ours = {0};
        cm_error error;
        cm_map *map = scene_empty(FLOOR_SIDE, FLOOR_SIDE);
        check_context("seed %d", (int)seed);
        scene_apply(
            map, "{kind: set_layer, region: [0,0,7,7], layer: {type: stone, bottom: 0, top: 1}}");
        scene_apply(map, "{kind: set_spawn, at: '3,3'}");
        for (int along = 0; along < FLOOR_SIDE; along++)
            for (int across = 0; across <= FLOOR_SIDE; across++) {
                sides.west[across][along] = build_side(&d, map, across, along, true);
                sides.north[along][across] = build_side(&d, map, along, across, false);
            }
        totals plain = flood_rooms(&sides);
        CHECK_OK(cm_map_check(map, NULL, count_finding, &ours, &error));
        CHECK_INT(ours.findings[CM_LINT_SEALED_ROOM], plain.findings[CM_LINT_SEALED_ROOM]);
        CHECK_INT(ours.surfaces[CM_LINT_SEALED_ROOM], plain.surfaces[CM_LINT_SEALED_ROOM]);
        seen += plain.findings[CM_LINT_SEALED_ROOM];
        cm_map_free(map);
    }
    CHECK(seen > 40);
}

/* ---- Failures ---- */

static cm_status check_all(const cm_map *map, totals *totals, cm_error *error)
{
    static const char waived[] = "- {lint: trap, at: '4,4', reason: a pit}";
    static const char wished[] =
        "- {from: 'spawn:0', to: '3,0,2,2', cost: 3m, profile: {height: 1}}\n"
        "- {from: 'team:red', to: '0,5', sight: clear, route: yes}\n"
        "- {from: ['0,1', '1,0'], to: '1,1', spread: 0}";
    cm_waivers *waivers;
    cm_expectations *expectations = NULL;
    TRY(cm_waivers_new(&waivers, error));
    cm_check_options options = {sizeof options, .waivers = waivers};
    cm_status status = cm_waivers_add(waivers, waived, strlen(waived), NULL, error);
    if (status == CM_OK)
        status = cm_waivers_add_short(waivers, "unheld=7,7 a cloud", error);
    if (status == CM_OK)
        status = cm_map_check(map, &options, count_finding, totals, error);
    if (status == CM_OK)
        status = cm_expectations_parse(wished, strlen(wished), NULL, &expectations, error);
    if (status == CM_OK)
        status = cm_map_expect(map, expectations, NULL, count_result, totals, error);
    cm_waivers_free(waivers);
    cm_expectations_free(expectations);
    return status;
}

static void any_allocation_may_fail(void)
{
    cm_map *map = scene_empty(9, 9);
    cm_error error;
    CHECK_OK(scene_try_afloat(
        map, &error, "%s",
        "{kind: batch, commits: ["
        "{kind: set_layer, region: [0,0,9,9], layer: {type: stone, bottom: 0, top: 3}},"
        "{kind: resize_layer, region: [4,4,1,1], top: 1.5},"
        "{kind: resize_layer, region: [8,0,1,1], top: 9},"
        "{kind: set_spawn, at: '0,0'}, {kind: set_spawn, at: '8,0'}, {kind: set_spawn, at: "
        "'7,7:0'},"
        "{kind: place_unit, unit: scout, team: red, at: '0,3'},"
        "{kind: set_layer, region: [7,7,1,1], layer: {type: stone, bottom: 4, top: 5}}]}"));
    for (size_t n = 0;; n++) {
        totals totals = {0};
        allocation_fail_after(n);
        cm_status status = check_all(map, &totals, &error);
        bool failed = allocation_restore();
        check_context("allocation %zu", n);
        if (status != CM_OK) {
            CHECK(failed && status == CM_NO_MEMORY);
            continue;
        }
        CHECK_INT(totals.results, 3);
        for (cm_lint lint = 0; cm_lint_name(lint); lint++)
            CHECK_INT(totals.findings[lint], lint != CM_LINT_SEALED_ROOM);
        if (!failed)
            break;
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(findings_agree_with_a_search_from_every_surface),
                     TEST(a_clear_solid_encloses_as_glass_does),
                     TEST(rooms_of_panels_agree_with_a_flood), TEST(any_allocation_may_fail));
}
