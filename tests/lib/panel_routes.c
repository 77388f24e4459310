/* Routes, ranges and the gate among random panels and doors, against plain versions. */
#include "allocation.h"
#include "check.h"
#include "countryside.h"
#include "crags.h"
#include "map/detection.h"
#include "random_commit.h"
#include "route_checks.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

static cm_error error;

#define ONE_OF(d, choices) ((choices)[dice_bits(d) % COUNT_OF(choices)])

/* ---- Scenes ---- */

/* Along sides, through centres and corners, or anywhere. */
static void choose_line(dice *d, const cm_map *map, cm_point ends[2])
{
    static const int32_t grids[] = {1, 1, 1, 1, 2, 2, 4, 256};
    int32_t grid = ONE_OF(d, grids), width = map->header.width * grid,
            height = map->header.height * grid;
    int32_t x = dice_int(d, 0, width), z = dice_int(d, 0, height);
    int32_t dx = dice_int(d, -4 * grid, 4 * grid), dz = dice_int(d, -4 * grid, 4 * grid);
    int32_t form = dice_int(d, 0, 5);
    dz = form == 0 ? 0 : form == 1 ? dx : dz;
    dx = form == 2 ? 0 : dx;
    ends[0] = (cm_point){(double)x / grid, 0, (double)z / grid};
    ends[1] = (cm_point){(double)MIN(MAX(x + dx, 0), width) / grid, 0,
                         (double)MIN(MAX(z + dz, 0), height) / grid};
}

/* A commit for `original` as turned_map would turn it. The text lasts until the next call. */
static const char *wall_text(dice *d, const cm_map *original, int way)
{
    static const char *const panels[] = {"height: 3",
                                         "height: 3",
                                         "height: 0.2",
                                         "height: 0.5",
                                         "height: 0.9",
                                         "bottom: 0, top: 5",
                                         "bottom: 2.4, top: 2.9",
                                         "bottom: 2.8, top: 3.3",
                                         "bottom: 4, top: 4.6",
                                         "bottom: 4.4, top: 7"};
    static const char *const doors[] = {
        "closed: true", "closed: true, hp: 5",      "locked: true", "secret: true",
        "width: 0.5",   "closed: true, width: 0.5", "hp: 5"};
    static char text[300];
    cm_point ends[2];
    choose_line(d, original, ends);
    cm_point a = turned_point(original, way, ends[0]), b = turned_point(original, way, ends[1]);
    int size = snprintf(text, sizeof text, "{line: [[%.8f, %.8f], [%.8f, %.8f]], kind: ", a.x, a.z,
                        b.x, b.z);
    char *rest = text + size;
    if (dice_chance(d, 0.7)) {
        (void)snprintf(rest, 200, "set_panel, type: brick, %s}", ONE_OF(d, panels));
        return text;
    }
    int32_t form = dice_int(d, 0, 29);
    (void)snprintf(rest, 200, "set_aperture, name: d%d, y: %g, height: %g, %s}", form,
                   form % 5 ? 2.0 : 4.4, form % 3 ? 2.4 : 0.9, ONE_OF(d, doors));
    return text;
}

static void add_walls(dice d, const cm_map *original, int way, int count, cm_map *map)
{
    while (count--)
        CHECK(scene_try_afloat(map, &error, "%s", wall_text(&d, original, way)) <= CM_REFUSED);
}

static cm_map *level_ground(int32_t width, int32_t height)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 2}}",
                width, height);
    return map;
}

static void edit(dice *d, const cm_map *map, cm_history *history)
{
    int32_t form = dice_int(d, 0, 9), number = dice_int(d, 0, 2);
    if (form < 2)
        scene_try_logged(history, "{kind: undo}");
    else if (form < 3)
        scene_try_logged(history, "{kind: set_aperture, name: a%d, closed: true, %s: true}", number,
                         number % 2 ? "locked" : "secret");
    else
        scene_try_logged(history, "%s",
                         form < 4   ? random_commit_text(d, map, 10)
                         : form < 7 ? random_panel_text(d, map, 10)
                                    : wall_text(d, map, 0));
}

/* ---- The gate ---- */

static cm_verdict *judge_route(const cm_map *map, const cm_walker *walker, cm_route_options options,
                               const cm_waypoint *points, size_t count)
{
    static char texts[400][24];
    static const char *places[COUNT_OF(texts)];
    cm_verdict *verdict;
    cm_move move;
    CHECK(count >= 2 && count <= COUNT_OF(texts));
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(texts[i], sizeof texts[i], "%d,%d:%d", points[i].at.x, points[i].at.z,
                       points[i].at.layer);
        places[i] = texts[i];
    }
    cm_move_init(&move, sizeof move);
    move.unit = options.unit;
    move.as_team = options.as_team;
    move.require = options.require;
    move.topmost = options.topmost;
    move.from = places[0];
    move.via = (cm_names){places + 1, count - 2};
    move.to = places[count - 1];
    move.allowance = "unlimited";
    move.walker = walker;
    CHECK_OK(cm_map_judge(map, &move, &verdict, &error));
    return verdict;
}

static cm_verdict *judge_line(const cm_map *map, const cm_walker *walker, cm_route_options options,
                              cm_surface from, cm_surface to)
{
    return judge_route(map, walker, options, (cm_waypoint[]){{.at = from}, {.at = to}}, 2);
}

static struct {
    int routes, doors, panels, refusals;
} met;

/* The gate knows of hidden units. */
static void check_gate_takes_route(dice *d, cm_router *router, const plain_graph *graph)
{
    const plain_place *from = free_place(d, graph), *to = free_place(d, graph);
    const cm_route *route;
    const cm_route_details *details;
    if (!from || !to)
        return;
    CHECK_OK(cm_router_set_allowance(router, INFINITY, &error));
    CHECK_OK(cm_router_explain(router, from->at, to->at, &route, &details, &error));
    if (route->reason != CM_REASON_VALID || route->count < 2)
        return;
    cm_verdict *verdict =
        judge_route(graph->map, &graph->walker, graph->options, route->waypoints, route->count);
    if (verdict->reason == CM_REASON_VALID) {
        CHECK_NEAR(verdict->route.cost, route->cost, 0);
        for (size_t i = 0; i < route->count; i++) {
            CHECK(same_text(verdict->doors.items[i], details->doors.items[i]) ||
                  graph->options.unit);
            met.doors += details->doors.items[i] != NULL;
        }
        met.routes++;
    } else if (verdict->reason != CM_REASON_COLLISION || !graph->options.as_team) {
        FAIL("%s", verdict->message);
    }
    cm_verdict_free(verdict);
}

/* It takes a step to a neighbour only if the plain rules do, and tells a team of no secret. */
static void check_gate_on_step(dice *d, const plain_graph *graph)
{
    const plain_place *from = free_place(d, graph);
    int32_t way = dice_int(d, 0, 8);
    if (!from || way == 4 || graph->walker.neighbours == 4)
        return;
    cm_surface to = {from->at.x + way % 3 - 1, from->at.z + way / 3 - 1, from->at.layer};
    if (!cm_map_layer(graph->map, to))
        return;
    bool legal = false;
    for (size_t i = 0; i < from->steps.count; i++)
        legal |= &graph->places.items[from->steps.items[i].to] == plain_at(graph, to);
    cm_verdict *verdict = judge_line(graph->map, &graph->walker, graph->options, from->at, to);
    const cm_aperture *door =
        verdict->name ? cm_map_find_aperture(graph->map, verdict->name) : NULL;
    CHECK(legal || verdict->reason != CM_REASON_VALID);
    CHECK(!door || !door->secret || !door->closed ||
          !(graph->options.as_team || graph->options.unit));
    met.refusals += !legal;
    met.panels += same_text(verdict->what, "panel");
    cm_verdict_free(verdict);
}

/* ---- Routes ---- */

static int play(dice *d, cm_map *map, const cm_walker *walker, cm_route_options options, int turns,
                unsigned seed)
{
    cm_history *history;
    cm_router *router;
    int found = 0;
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    CHECK_OK(cm_router_new(map, walker, &router, &error));
    CHECK_OK(cm_router_set_options(router, &options, &error));
    if (seed % 2)
        CHECK_OK(cm_router_prepare(router, NULL, &error));
    for (int turn = 0; turn < turns; turn++) {
        const cm_token *unit = options.unit ? cm_map_find_token(map, options.unit) : NULL;
        if (options.unit && (!unit || unit->kind != CM_TOKEN_UNIT))
            break;
        check_context("seed %u, turn %d", seed, turn);
        plain_graph graph = plain_build(map, walker, &options);
        found += check_queries(d, router, &graph, 3);
        for (int i = 0; i < 4; i++) {
            check_gate_takes_route(d, router, &graph);
            check_gate_on_step(d, &graph);
        }
        plain_free(&graph);
        for (int edits = 0; edits < 3; edits++)
            edit(d, map, history);
    }
    cm_router_free(router);
    cm_history_free(history);
    return found;
}

static void routes_and_ranges_are_cheapest_and_pass_the_gate_through_edits(void)
{
    int found = 0;
    for (unsigned seed = 0; seed < effort(90); seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 12, 10);
        cm_walker walker = countryside_walker(&d);
        cm_route_options options = countryside_options(&d, map);
        walker.opens_doors |= seed % 3 == 0;
        options.unit = seed % 4 == 0 && cm_map_find_token(map, "u0") ? "u0" : NULL;
        if (options.unit && is_hidden_from(cm_map_find_token(map, "u0"), options.as_team))
            options.as_team = NULL;
        add_walls((dice){dice_bits(&d)}, map, 0, 24 / walker.size, map);
        found += play(&d, map, &walker, options, 4, seed);
        cm_map_free(map);
    }
    CHECK(found > 300 && met.routes > 400 && met.doors > 40 && met.panels > 40);
}

/* The panels are few enough for the subgoal graph. */
static void level_ground_gives_the_same_routes(void)
{
    int flat = 0;
    for (unsigned seed = 0; seed < effort(8); seed++) {
        dice d = {seed};
        cm_map *map = level_ground(22, 18);
        cm_walker walker = *cm_map_walker(map);
        cm_route_options options = {.struct_size = sizeof options};
        cm_router *router;
        walker.size = seed % 4 == 3 ? 2 : 1;
        add_walls((dice){dice_bits(&d)}, map, 0, 4 / walker.size, map);
        CHECK_OK(cm_router_new(map, &walker, &router, &error));
        for (int turn = 0; turn < 4; turn++) {
            check_context("seed %u, turn %d", seed, turn);
            plain_graph graph = plain_build(map, &walker, &options);
            for (int i = 0; i < 4; i++)
                check_queries(&d, router, &graph, 8);
            flat += precompute_of(router)->flat_ground != NULL;
            plain_free(&graph);
            add_walls((dice){dice_bits(&d)}, map, 0, 1, map);
            (void)scene_try_afloat(map, &error, "%s", random_panel_text(&d, map, 10));
        }
        cm_router_free(router);
        cm_map_free(map);
    }
    CHECK(flat > 12 || !FAST_PATH(FAST_SUBGOAL_GRAPH));
}

/* ---- Lines at any angle ---- */

static cm_surface any_place(dice *d, const cm_map *map, int32_t size)
{
    int32_t x = dice_int(d, 0, map->header.width - size);
    return (cm_surface){x, dice_int(d, 0, map->header.height - size), 0};
}

static bool any_is_swept(const plain_wall_list *walls, cm_surface from, cm_surface to, int32_t size)
{
    for (size_t i = 0; i < walls->count; i++)
        if (plain_wall_is_swept(walls->items[i], from, size, to.x - from.x, to.z - from.z))
            return true;
    return false;
}

static cm_map *ground_with_panels(dice *d, int count, double height)
{
    cm_map *map = level_ground(10, 9);
    for (cm_point ends[2]; count--;) {
        choose_line(d, map, ends);
        (void)scene_try(
            map, &error,
            "{kind: set_panel, type: brick, height: %g, line: [[%.8f, %.8f], [%.8f, %.8f]]}",
            height, ends[0].x, ends[0].z, ends[1].x, ends[1].z);
    }
    return map;
}

/* On a diagonal a large body is tested only where it stands and along its columns' lines. */
static void a_segment_is_stopped_by_just_the_walls_that_it_meets(void)
{
    int counts[2] = {0};
    for (unsigned seed = 0; seed < effort(90); seed++) {
        dice d = {seed};
        int32_t size = seed % 2 ? 1 : 2 + (int32_t)seed % 4 / 2;
        cm_map *map = ground_with_panels(&d, 6 / size, size > 1 && seed % 3 ? 0.4 : 3);
        plain_wall_list walls = plain_walls_of(map);
        cm_walker walker = *cm_map_walker(map);
        walker.size = size;
        walker.metric = seed % 5 ? CM_METRIC_METRES : CM_METRIC_TILES;
        for (int n = 0; n < 30; n++) {
            cm_surface from = any_place(&d, map, size), to = any_place(&d, map, size);
            if (size > 1 && abs(to.x - from.x) == abs(to.z - from.z))
                continue;
            check_context("seed %u, from %d,%d to %d,%d", seed, from.x, from.z, to.x, to.z);
            cm_verdict *verdict = judge_line(map, &walker, (cm_route_options){0}, from, to);
            bool stopped = any_is_swept(&walls, from, to, size);
            CHECK_INT(verdict->reason != CM_REASON_VALID, stopped);
            if (stopped)
                CHECK_TEXT(verdict->what, "panel");
            counts[stopped]++;
            cm_verdict_free(verdict);
        }
        free(walls.items);
        cm_map_free(map);
    }
    CHECK(counts[0] > 500 && counts[1] > 500);
}

static void a_straight_fence_is_climbed_once_at_any_angle(void)
{
    int climbed = 0;
    for (unsigned seed = 0; seed < effort(150); seed++) {
        dice d = {seed};
        cm_map *map = ground_with_panels(&d, 1, 0.75);
        plain_wall_list walls = plain_walls_of(map);
        for (int n = 0; n < 30; n++) {
            cm_surface from = any_place(&d, map, 1), to = any_place(&d, map, 1);
            int32_t dx = to.x - from.x, dz = to.z - from.z;
            if (!walls.count || dx * walls.items->dz == dz * walls.items->dx || !dx || !dz ||
                abs(dx) == abs(dz) || any_is_swept(&walls, from, from, 1) ||
                any_is_swept(&walls, to, to, 1))
                continue;
            check_context("seed %u, from %d,%d to %d,%d", seed, from.x, from.z, to.x, to.z);
            cm_verdict *verdict = judge_line(map, NULL, (cm_route_options){0}, from, to);
            bool crosses = any_is_swept(&walls, from, to, 1);
            CHECK_INT(verdict->reason, CM_REASON_VALID);
            CHECK_NEAR(verdict->route.cost, hypot(dx, dz) + 0.75 * crosses, ROUNDING);
            climbed += crosses;
            cm_verdict_free(verdict);
        }
        free(walls.items);
        cm_map_free(map);
    }
    CHECK(climbed > 100);
}

/* ---- Secret doors ---- */

/* Two walls, each with a secret door, and a link. */
static cm_map *ground_with_secrets(dice *d, bool thick)
{
    cm_map *map = level_ground(10, 9);
    for (int n = 0; n < 2; n++) {
        int32_t x = 2 + 4 * n, z = dice_int(d, 1, 7);
        double slant = dice_int(d, 0, 2) / 8.0, sill = 2 + dice_int(d, 0, 1) / 2.0;
        if (thick) {
            scene_apply(
                map,
                "{kind: set_layer, region: [%d,0,1,9], layer: {type: masonry, bottom: 2, top: 6}}",
                x);
            scene_apply(map,
                        "{kind: set_aperture, name: d%d, region: [%d,%d,1,1], y: %g, height: 2, "
                        "carve: true, secret: true}",
                        n, x, z, sill);
        } else {
            scene_apply(map, "{kind: set_panel, type: masonry, line: [[%d,0], [%g,9]]}", x,
                        x + 9 * slant);
            scene_apply(map,
                        "{kind: set_aperture, name: d%d, line: [[%g,%d], [%g,%d]], y: %g, height: "
                        "2, carve: true, secret: true}",
                        n, x + z * slant, z, x + (z + 1) * slant, z + 1, sill);
        }
    }
    int32_t row = dice_int(d, 0, 8);
    scene_apply(map, "{kind: set_link, name: slide, from: '0,%d', to: '9,%d'}", row, row);
    return map;
}

static void the_gate_tells_a_team_what_its_copy_of_the_map_would(void)
{
    for (unsigned seed = 0; seed < effort(40); seed++) {
        dice d = {seed};
        bool thick = seed % 2;
        cm_map *map = ground_with_secrets(&d, thick), *known;
        cm_walker walker = *cm_map_walker(map);
        cm_route_options options = {.as_team = "red"};
        const cm_link *link = cm_map_link(map, 0);
        walker.size = seed % 5 ? 1 : 2;
        walker.opens_doors = seed % 3;
        CHECK_OK(cm_map_known_to(map, "red", &known, &error));
        for (int n = 0; n < 40; n++) {
            cm_surface from =
                           n ? any_place(&d, map, walker.size) : (cm_surface){0, link->from.z, 0},
                       to = n ? any_place(&d, map, walker.size) : (cm_surface){9, link->to.z, 0};
            check_context("seed %u, from %d,%d to %d,%d", seed, from.x, from.z, to.x, to.z);
            cm_verdict *real = judge_line(map, &walker, options, from, to),
                       *told = judge_line(known, &walker, options, from, to);
            CHECK_INT(real->reason == CM_REASON_VALID, told->reason == CM_REASON_VALID);
            CHECK(same_text(real->name, told->name));
            if (!thick) {
                CHECK_TEXT(real->message, told->message);
                CHECK_INT(real->at.layer, told->at.layer);
            }
            cm_verdict_free(real);
            cm_verdict_free(told);
        }
        cm_map_free(known);
        cm_map_free(map);
    }
}

/* ---- Symmetry ---- */

static cm_surface turned_place(const plain_graph *graph, int way, const plain_place *place)
{
    cm_surface best = {INT32_MAX / 2, INT32_MAX / 2, 0};
    for (int32_t i = 0; i < graph->walker.size * graph->walker.size; i++) {
        cm_surface own = place->under[i];
        cm_point at = turned_point(graph->map, way, (cm_point){own.x + 0.5, 0, own.z + 0.5});
        if ((int32_t)at.x + (int32_t)at.z < best.x + best.z)
            best = (cm_surface){(int32_t)at.x, (int32_t)at.z, own.layer};
    }
    return best;
}

static void check_turned_alike(dice d, const plain_graph *graph, int way, const cm_map *other)
{
    cm_router *router = router_of_plain(graph), *second;
    const plain_place *from, *to;
    const cm_route *a, *b;
    CHECK_OK(cm_router_new(other, &graph->walker, &second, &error));
    for (int n = 0; n < 8 && (from = free_place(&d, graph)) && (to = free_place(&d, graph)); n++) {
        cm_surface start = turned_place(graph, way, from), goal = turned_place(graph, way, to);
        CHECK_OK(cm_router_measure(router, from->at, to->at, &a, &error));
        CHECK_OK(cm_router_measure(second, start, goal, &b, &error));
        CHECK_INT(a->reason, b->reason);
        CHECK(a->reason != CM_REASON_VALID || fabs(a->cost - b->cost) < ROUNDING);
        cm_verdict *one = judge_line(graph->map, &graph->walker, graph->options, from->at, to->at),
                   *turned = judge_line(other, &graph->walker, graph->options, start, goal);
        CHECK_INT(one->reason == CM_REASON_VALID, turned->reason == CM_REASON_VALID);
        CHECK(one->reason != CM_REASON_VALID ||
              fabs(one->route.cost - turned->route.cost) < ROUNDING);
        cm_verdict_free(one);
        cm_verdict_free(turned);
    }
    cm_router_free(router);
    cm_router_free(second);
}

static void the_eight_turns_and_mirrors_agree(void)
{
    for (unsigned seed = 0; seed < effort(24); seed++) {
        dice d = {seed};
        cm_map *bare = countryside_bare(&d, 9, 7), *map = turned_map(bare, 0);
        cm_walker walker = countryside_walker(&d);
        add_walls(d, bare, 0, 10 / walker.size, map);
        plain_graph graph = plain_build(map, &walker, NULL);
        for (int way = 1; way < 8; way++) {
            cm_map *other = turned_map(bare, way);
            check_context("seed %u, way %d", seed, way);
            add_walls(d, bare, way, 10 / walker.size, other);
            check_turned_alike((dice){8 * seed + (unsigned)way}, &graph, way, other);
            cm_map_free(other);
        }
        plain_free(&graph);
        cm_map_free(map);
        cm_map_free(bare);
    }
}

/* ---- Memory ---- */

static cm_status judge_and_explain(const cm_map *map)
{
    const cm_route *route;
    const cm_route_details *details;
    cm_verdict *verdict;
    cm_router *router;
    cm_move move;
    cm_move_init(&move, sizeof move);
    move.from = "0,0";
    move.to = "5,2";
    move.allowance = "unlimited";
    TRY(cm_map_judge(map, &move, &verdict, &error));
    CHECK_TEXT(verdict->name, "door");
    cm_verdict_free(verdict);
    TRY(cm_router_new(map, NULL, &router, &error));
    cm_status status =
        cm_router_explain(router, (cm_surface){0}, (cm_surface){5, 2, 0}, &route, &details, &error);
    if (status == CM_OK)
        CHECK_TEXT(details->name, "door");
    cm_router_free(router);
    return status;
}

static void any_allocation_may_fail(void)
{
    cm_map *map = level_ground(6, 3);
    scene_apply(map, "{kind: set_panel, line: [[2,0], [1,3]], type: planks, height: 0.5}");
    scene_apply(map, "{kind: set_aperture, name: door, line: [[4,0], [4,3]], y: 2, locked: true}");
    bool failed = true;
    for (size_t n = 0; failed; n++) {
        cm_map_drop_cache(map);
        allocation_fail_after(n);
        cm_status status = judge_and_explain(map);
        failed = allocation_restore();
        CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
    }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(routes_and_ranges_are_cheapest_and_pass_the_gate_through_edits),
                     TEST(level_ground_gives_the_same_routes),
                     TEST(a_segment_is_stopped_by_just_the_walls_that_it_meets),
                     TEST(a_straight_fence_is_climbed_once_at_any_angle),
                     TEST(the_gate_tells_a_team_what_its_copy_of_the_map_would),
                     TEST(the_eight_turns_and_mirrors_agree), TEST(any_allocation_may_fail));
}
