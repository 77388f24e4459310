/* The method for flat ground, against plain Dijkstra and the rules for ties said again. */
#include "allocation.h"
#include "check.h"
#include "plain_route.h"
#include "route/flat_route.h"
#include "scene.h"

#include <math.h>

static cm_error error;

typedef struct pattern {
    dice *dice;
    double holes;
} pattern;

static size_t ground_or_hole(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const pattern *pattern = context;
    layers[0] = (cm_layer){.top = {1, 1, 1, 1}, .type = CM_MATERIAL_STONE, .integrity = 1};
    return x + z == 0 || !dice_chance(pattern->dice, pattern->holes);
}

static cm_map *random_grid(dice *d, int32_t width, int32_t height, double holes)
{
    cm_map *base = scene_empty(width, height), *map;
    CHECK_OK(cm_map_build(base, ground_or_hole, &(pattern){d, holes}, &map, &error));
    cm_map_free(base);
    return map;
}

/* Whether flat ground gives the answer itself. */
static bool flat_answers(cm_router *router, cm_surface from, cm_surface to, bool in_full)
{
    CHECK_OK(router_begin_query(router, &from, &to, &error));
    grid_status status = router->at_goal.reason == CM_REASON_VALID
                             ? search_flat_ground(router, from, to, INFINITY, in_full)
                             : GRID_DONE;
    if (status == GRID_DONE && in_full && router->route.reason != CM_REASON_VALID)
        status = search_flat_nearest(router, from, to, INFINITY);
    CHECK_OK(router_close(router, true, &error));
    return status == GRID_DONE;
}

/* ---- What the answers should be ---- */

static bool is_same_cost(double a, double b)
{
    return fabs(a - b) < 1e-8;
}

static bool is_best_way_in(const plain_graph *graph, const plain_place *from, const plain_place *to)
{
    double plan = hypot(to->at.x - from->at.x, to->at.z - from->at.z);
    for (const plain_step *step = from->steps.items; step < vec_end(&from->steps); step++)
        if (&graph->places.items[step->to] == to && is_same_cost(from->cost + step->cost, to->cost))
            return from->hazards + to->hazard == to->hazards &&
                   is_same_cost(from->plan + plan, to->plan);
    return false;
}

/* Of the best ways in, that with the dearest step, and then the first. */
static const plain_place *place_before(const plain_graph *graph, const plain_place *to)
{
    const plain_place *best = NULL;
    for (int i = 0; i < 9; i++) {
        cm_surface at = {to->at.x + i % 3 - 1, to->at.z + i / 3 - 1, 0};
        for (; cm_map_layer(graph->map, at); at.layer++) {
            const plain_place *from = plain_at(graph, at);
            if (is_best_way_in(graph, from, to) && (!best || from->cost < best->cost - 1e-8))
                best = from;
        }
    }
    return best;
}

static const plain_place *nearest_to(const plain_graph *graph, const plain_place *goal)
{
    const cm_map *map = graph->map;
    const plain_place *best = NULL;
    double least = INFINITY;
    for (const plain_place *at = graph->places.items; at < vec_end(&graph->places); at++) {
        double gap =
            squared_distance(map, surface_position(map, goal->at), surface_position(map, at->at));
        if (at->cost < INFINITY && (!at->no_stop || at->cost == 0) &&
            (!best || gap < least || (gap == least && at->cost < best->cost - 1e-8))) {
            best = at;
            least = gap;
        }
    }
    CHECK(best);
    return best;
}

static void check_waypoints(const plain_graph *graph, const cm_route *route, const plain_place *end)
{
    double cost = 0, distance = 0;
    CHECK_NEAR(route->cost, end->cost, 1e-8);
    for (size_t i = route->count; i--;) {
        const cm_waypoint *point = &route->waypoints[i];
        const plain_place *before = place_before(graph, end);
        CHECK(surface_key(point->at) == surface_key(end->at) && !before == !i);
        CHECK(point->y == surface_position(graph->map, end->at).y);
        CHECK(point->hazard == end->hazard && !point->link);
        CHECK_NEAR(point->cost, before ? end->cost - before->cost : 0, 1e-8);
        cost += point->cost;
        distance += point->distance;
        end = before;
    }
    CHECK(route->count && cost == route->cost && distance == route->distance);
}

/* ---- Random games ---- */

enum {
    UNITS = 12
};

typedef struct flat_game {
    dice dice;
    cm_map *map;
    cm_history *history;
    cm_walker walker;
    cm_router *router;
    int kinds_of_turn;
    int asked, served, asked_in_vain, served_in_vain;
} flat_game;

/* Every column, even an empty one, is left with just that layer. */
static void rebuild(flat_game *game, const char *region, const char *layer)
{
    scene_try_logged(
        game->history,
        "{kind: batch, commits: ["
        "{kind: set_layer, %s, replace: true, layer: {type: stone, bottom: 0, top: 9}}, "
        "{kind: remove_layer, %s}, {kind: set_layer, %s, layer: {bottom: 0, type: %s}}]}",
        region, region, region, layer);
}

static void place_unit(flat_game *game, int unit, int32_t x, int32_t z)
{
    char label[16];
    (void)snprintf(label, sizeof label, "u%d", unit);
    if (cm_map_find_token(game->map, label))
        scene_try_logged(game->history, "{kind: place_unit, unit: %s, at: '%d,%d', relocate: true}",
                         label, x, z);
    else
        scene_try_logged(game->history,
                         "{kind: place_unit, unit: %s, at: '%d,%d', hp: 999, size: %d, team: %s%s}",
                         label, x, z, unit % 4 == 3 ? 2 + unit / 8 : 1, unit % 2 ? "red" : "blue",
                         unit % 5 ? "" : ", detection: hidden");
}

enum {
    LEVEL_TURNS = 10, /* the first so many kinds leave no column rough */
    ROUGH_TURNS = 13
};

static void take_turn(flat_game *game)
{
    static const char *const rough[] = {"rubble, top: 1",  "stone, top: 1.2",
                                        "stone, top: 0.5", "stone, top: 2",
                                        "stone, top: 3",   "stone, top: [1,1,2,2]"};
    dice *d = &game->dice;
    const cm_header *header = &game->map->header;
    int32_t x = dice_int(d, 0, header->width - 1), z = dice_int(d, 0, header->height - 1);
    int32_t width = dice_int(d, 1, 3), height = dice_int(d, 1, 3);
    int kind = dice_int(d, 0, game->kinds_of_turn - 1), name = dice_int(d, 0, 2);
    char region[64];
    (void)snprintf(region, sizeof region, "region: [%d,%d,%d,%d]", x, z, width, height);
    if (kind < 3)
        place_unit(game, dice_int(d, 0, UNITS - 1), x, z);
    else if (kind == 3)
        rebuild(game, region, "brick, top: 4");
    else if (kind < 6)
        rebuild(game, region, "stone, top: 1");
    else if (kind == 6)
        scene_try_logged(
            game->history,
            "{kind: apply_damage, at: [%d.5, 3, %d.5], radius: 1.5, amount: 80, element: blast}", x,
            z);
    else if (kind == 7)
        scene_try_logged(
            game->history,
            "{kind: set_aperture, name: d%d, region: [%d,%d,1,%d], y: 1, height: 2, closed: %s}",
            name, x, z, height, width > 1 ? "true" : "false");
    else if (kind < LEVEL_TURNS)
        (void)(kind == 8 ? cm_history_undo : cm_history_redo)(game->history, NULL, &error);
    else if (kind == LEVEL_TURNS)
        scene_try_logged(game->history, "{kind: set_zone, name: z%d, %s, %s}", name, region,
                         name ? "cost: 2" : "hazard: true");
    else
        rebuild(game, region, rough[dice_int(d, 0, COUNT_OF(rough) - 1)]);
}

static const plain_place *any_place(dice *d, const plain_graph *graph)
{
    return &graph->places.items[dice_int(d, 0, (int32_t)graph->places.count - 1)];
}

static void check_route(flat_game *game, const plain_graph *graph, cm_surface from,
                        const plain_place *goal)
{
    const cm_route *route;
    bool reached = goal->cost < INFINITY && !goal->no_stop;
    cm_status status = cm_router_measure(game->router, from, goal->at, &route, &error);
    if (status != CM_OK) {
        CHECK(status == CM_INVALID && !reached);
        return;
    }
    cm_route measured = *route;
    CHECK_OK(cm_router_find(game->router, from, goal->at, &route, &error));
    CHECK(route->reason == measured.reason && reached == (route->reason == CM_REASON_VALID));
    CHECK(!reached || (route->cost == measured.cost && route->distance == measured.distance));
    check_waypoints(graph, route, reached ? goal : nearest_to(graph, goal));
    if (surface_position(game->map, from).y != 1 || surface_position(game->map, goal->at).y != 1)
        return;
    bool served = flat_answers(game->router, from, goal->at, true);
    *(reached ? &game->asked : &game->asked_in_vain) += 1;
    *(reached ? &game->served : &game->served_in_vain) += served;
}

/* A map's first question always goes to the general search. */
static void check_with_allowance(flat_game *game, cm_route_options options, cm_surface from,
                                 cm_surface to)
{
    double allowance = dice_int(&game->dice, 0, 20);
    const cm_route *route, *expected;
    cm_router *fresh;
    cm_map *copy;
    CHECK_OK(map_copy(game->map, &copy, &error));
    CHECK_OK(router_new(copy, &game->walker, options, &fresh, &error));
    fresh->allowance = game->router->allowance = allowance;
    cm_status status = cm_router_find(fresh, from, to, &expected, &error);
    CHECK_INT(cm_router_find(game->router, from, to, &route, &error), status);
    game->router->allowance = INFINITY;
    if (status == CM_OK) {
        CHECK(route->reason == expected->reason && route->count == expected->count);
        CHECK(route->cost == expected->cost && route->distance == expected->distance);
        for (size_t i = 0; i < route->count; i++) {
            const cm_waypoint *a = &route->waypoints[i], *b = &expected->waypoints[i];
            CHECK(surface_key(a->at) == surface_key(b->at) && a->y == b->y);
            CHECK(a->cost == b->cost && a->distance == b->distance);
        }
    }
    cm_router_free(fresh);
    cm_map_free(copy);
}

/* Mostly for a unit, from where it is. */
static void check_routes(flat_game *game)
{
    dice *d = &game->dice;
    int32_t units = (int32_t)map_record_count(game->map, RECORD_TOKEN);
    const cm_token *unit = cm_map_token(game->map, (size_t)dice_int(d, 0, units));
    cm_route_options options;
    cm_route_options_init(&options, sizeof options);
    options.unit = unit ? unit->label : NULL;
    options.as_team = unit && dice_chance(d, 0.5) ? unit->team : NULL;
    CHECK_OK(cm_router_set_options(game->router, &options, &error));
    plain_graph graph = plain_build(game->map, &game->walker, &options);
    const plain_place *start = graph.places.count ? any_place(d, &graph) : NULL;
    if (unit && position_layer(game->map, unit->at) >= 0 && dice_chance(d, 0.8))
        start = plain_at(&graph,
                         (cm_surface){unit->at.x, unit->at.z, position_layer(game->map, unit->at)});
    if (start && start->stands) {
        plain_search(&graph, start->at);
        for (int goals = 0; goals < 12; goals++)
            check_route(game, &graph, start->at, any_place(d, &graph));
        check_with_allowance(game, options, start->at, any_place(d, &graph)->at);
    }
    plain_free(&graph);
    cm_route_options_init(&options, sizeof options);
    CHECK_OK(cm_router_set_options(game->router, &options, &error));
}

static void play(flat_game *game, int round, int turns)
{
    dice *d = &game->dice;
    int32_t sides[2];
    bool is_hall = round % 8 == 7; /* with runs longer than a word of a bitmap */
    for (int i = 0; i < 2; i++)
        sides[i] = !is_hall ? dice_int(d, 1, 30) : round / 8 % 2 == i ? 150 : 5;
    int32_t width = sides[0], height = sides[1];
    game->map = random_grid(d, width, height, is_hall ? 0.004 : round % 6 * 0.06);
    game->walker = *cm_map_walker(game->map);
    game->walker.size = round % 5 == 1 ? 2 : 1;
    game->walker.passes_team = round % 3 == 0;
    game->walker.opens_doors = round % 4 == 0;
    CHECK_OK(cm_history_new(game->map, NULL, &game->history, &error));
    CHECK_OK(cm_router_new(game->map, &game->walker, &game->router, &error));
    for (int unit = 0; unit < UNITS; unit++) {
        int32_t x = dice_int(d, 0, width - 1);
        place_unit(game, unit, x, dice_int(d, 0, height - 1));
    }
    cm_map *clone = NULL;
    for (int turn = 0; turn < turns; turn++) {
        check_context("round %d, turn %d", round, turn);
        check_routes(game);
        if (turn % 8 == 3) { /* so the next change is to a copy of what they share */
            cm_map_free(clone);
            CHECK_OK(cm_map_clone(game->map, &clone, &error));
        }
        for (int commits = dice_int(d, 1, 3); commits--;)
            take_turn(game);
    }
    cm_router_free(game->router);
    cm_history_free(game->history);
    cm_map_free(clone);
    cm_map_free(game->map);
}

static void check_share(int served, int asked, double least)
{
    CHECK(asked > 100);
    CHECK_INT(served > least * asked, FAST_PATH(FAST_SUBGOAL_GRAPH));
}

static void play_games(flat_game *game, int turns)
{
    const char *effort = getenv("TEST_EFFORT");
    for (int round = 0; round < 32 * (effort ? strtol(effort, NULL, 10) : 1); round++)
        play(game, round, turns);
}

static void routes_are_right_as_units_move_and_walls_change(void)
{
    flat_game game = {{1}, .kinds_of_turn = LEVEL_TURNS};
    play_games(&game, 30);
    check_share(game.served, game.asked, 0.95);
    check_share(game.served_in_vain, game.asked_in_vain, 0.7);
}

static void routes_are_right_as_the_ground_grows_rough(void)
{
    flat_game game = {{2}, .kinds_of_turn = ROUGH_TURNS};
    play_games(&game, 20);
    check_share(game.served, game.asked, 0.4);
}

/* ---- Particular cases ---- */

static double cost_across(cm_router *router, int32_t x, int32_t z)
{
    const cm_route *route;
    CHECK_OK(cm_router_measure(router, (cm_surface){0}, (cm_surface){x, z, 0}, &route, &error));
    return route->cost;
}

static void units_zones_and_links_are_heeded(void)
{
    static const struct {
        const char *commit;
        double cost;
        bool flat;
    } cases[] = {
        {"{kind: place_unit, unit: a, at: '4,0'}", 6 + 2 * M_SQRT2, true},
        {"{kind: set_zone, name: bog, region: [4,0,1,3], cost: 3}", 10, false},
        {"{kind: set_zone, name: bog, region: [4,2,1,1], cost: 3}", 8, true},
        {"{kind: set_zone, name: road, region: [1,1,7,1], cost: 0.5}", 3 + 1.5 * M_SQRT2, false},
        {"{kind: set_link, name: rope, from: '1,0', to: '7,0', cost: 1}", 3, false},
        {"{kind: set_rules, cell: 2}", 16, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_map *map = random_grid(&(dice){1}, 9, 3, 0);
        cm_router *router;
        check_context("%s", cases[i].commit);
        CHECK_OK(cm_router_new(map, NULL, &router, &error));
        CHECK(cost_across(router, 8, 0) == 8 && cost_across(router, 8, 0) == 8);
        scene_apply(map, "%s", cases[i].commit);
        for (int again = 0; again < 3; again++)
            CHECK_NEAR(cost_across(router, 8, 0), cases[i].cost, 1e-9);
        CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){8, 0, 0}, true),
                  cases[i].flat && FAST_PATH(FAST_SUBGOAL_GRAPH));
        cm_router_free(router);
        cm_map_free(map);
    }
}

/* The top of the wall is out of reach from the level, until there are stairs. */
static void stairs_may_lead_over_a_wall(void)
{
    static const char layer[] =
        "{kind: set_layer, region: [%s], layer: {type: stone, bottom: 1, top: %d}}";
    cm_map *map = random_grid(&(dice){1}, 9, 12, 0);
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    scene_apply(map, layer, "3,0,3,1", 3);
    scene_apply(map, layer, "3,1,3,10", 9);
    for (int again = 0; again < 9; again++)
        CHECK_NEAR(cost_across(router, 8, 0), 22 + 4 * M_SQRT2, 1e-8);
    CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){8, 0, 0}, true),
              FAST_PATH(FAST_SUBGOAL_GRAPH));
    scene_apply(map, layer, "2,0,1,1", 2);
    CHECK(cost_across(router, 8, 0) == 10);
    scene_apply(map, "{kind: retype_layer, region: [4,0,1,1], type: dirt}");
    CHECK(cost_across(router, 8, 0) == 10);
    CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){0, 9, 0}, true),
              FAST_PATH(FAST_SUBGOAL_GRAPH));
    cm_router_free(router);
    cm_map_free(map);
}

static void a_stranded_unit_may_cross_its_own_place(void)
{
    cm_map *map = random_grid(&(dice){1}, 9, 3, 0);
    cm_router *router;
    scene_apply(map, "{kind: place_unit, unit: a, at: '4,0'}");
    CHECK_OK(router_new(map, NULL, (cm_route_options){.unit = "a"}, &router, &error));
    scene_apply(map, "{kind: set_material, name: thorns, cost: 0}");
    scene_apply(map, "{kind: retype_layer, region: [4,0,1,1], type: thorns}");
    for (int again = 0; again < 9; again++)
        CHECK(cost_across(router, 8, 0) == 8);
    cm_router_free(router);
    cm_map_free(map);
}

static void short_routes_do_not_prepare_a_large_map(void)
{
    cm_map *map = random_grid(&(dice){1}, 256, 256, 0);
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    for (int i = 0; i < 10; i++)
        CHECK(cost_across(router, 9, 0) == 9);
    CHECK(!flat_answers(router, (cm_surface){0}, (cm_surface){9, 0, 0}, false));
    cm_router_free(router);
    cm_map_free(map);
}

/* Each short route alone would not have it prepared again. */
static void the_ground_outlasts_moves_and_edits(void)
{
    static const char *const commits[] = {
        "{kind: place_unit, unit: a, at: '2,0'}",
        "{kind: set_layer, region: [5,0,1,2], layer: {type: brick, bottom: 1, top: 4}}",
        "{kind: set_layer, region: [9,9,2,2], layer: {type: rubble, bottom: 1, top: 1.5}}",
        "{kind: remove_layer, region: [20,20,40,40]}"};
    static const double costs[] = {7 + 2 * M_SQRT2, 5 + 4 * M_SQRT2, 5 + 4 * M_SQRT2,
                                   5 + 4 * M_SQRT2};
    cm_map *map = random_grid(&(dice){1}, 128, 128, 0);
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    for (int i = 0; i < 9; i++)
        CHECK_NEAR(cost_across(router, 127, 60), 67 + 60 * M_SQRT2, 1e-8);
    for (size_t i = 0; i < COUNT_OF(commits); i++) {
        scene_apply(map, "%s", commits[i]);
        CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){9, 0, 0}, true),
                  FAST_PATH(FAST_SUBGOAL_GRAPH));
        CHECK_NEAR(cost_across(router, 9, 0), costs[i], 1e-8);
    }
    cm_router_free(router);
    cm_map_free(map);
}

static size_t winding_lane(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    int32_t width = *(const int32_t *)context;
    layers[0] = (cm_layer){.top = {1, 1, 1, 1}, .type = CM_MATERIAL_STONE, .integrity = 1};
    return z % 2 == 0 || x == (z % 4 == 1 ? width - 1 : 0);
}

static void a_route_too_long_for_whole_lengths_is_still_found(void)
{
    int32_t width = 1000;
    cm_map *base = scene_empty(width, 61), *map;
    cm_router *router;
    CHECK_OK(cm_map_build(base, winding_lane, &width, &map, &error));
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    for (int32_t z = 60; z > 0; z -= 12)
        CHECK(cost_across(router, 0, z) == 0.5 * z * (width + 1));
    CHECK(!flat_answers(router, (cm_surface){0}, (cm_surface){0, 60, 0}, false));
    CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){0, 48, 0}, true),
              FAST_PATH(FAST_SUBGOAL_GRAPH));
    cm_router_free(router);
    cm_map_free(map);
    cm_map_free(base);
}

static cm_map *small_field(void)
{
    cm_map *map = random_grid(&(dice){3}, 12, 12, 0.15);
    scene_apply(map, "{kind: set_layer, replace: true, region: [10,10,2,2], layer: {type: stone, "
                     "bottom: 0, top: 1}}");
    scene_apply(map, "{kind: place_unit, unit: a, at: '10,10'}");
    return map;
}

static cm_status ask_often(cm_router *router)
{
    const cm_route *route;
    cm_status status = CM_OK;
    for (int32_t i = 0; i < 9 && status == CM_OK; i++)
        status = (i % 2 ? cm_router_find : cm_router_measure)(
            router, (cm_surface){0}, (cm_surface){11 - i % 3 / 2, 11 - i % 3 / 2, 0}, &route,
            &error);
    return status;
}

static void fail_each_allocation(bool prepared)
{
    double cost = 0;
    for (size_t n = 0, failed = 1; failed; n++) {
        cm_map *map = small_field(), *clone;
        cm_router *router;
        CHECK_OK(cm_router_new(map, NULL, &router, &error));
        if (prepared)
            CHECK_OK(ask_often(router));
        CHECK_OK(cm_map_clone(map, &clone, &error));
        scene_apply(map, "{kind: set_layer, region: [5,4,2,3], replace: true, layer: {type: stone, "
                         "bottom: 0, top: 5}}");
        scene_apply(map, "{kind: set_zone, name: bog, region: [0,9,2,2], cost: 2}");
        allocation_fail_after(n);
        cm_status status = ask_often(router);
        failed = allocation_restore();
        CHECK(status == CM_OK || (failed && status == CM_NO_MEMORY));
        CHECK_OK(ask_often(router));
        cost = n ? cost : cost_across(router, 11, 11);
        CHECK(cost > 11 * M_SQRT2 && cost_across(router, 11, 11) == cost);
        CHECK_INT(flat_answers(router, (cm_surface){0}, (cm_surface){11, 11, 0}, true),
                  FAST_PATH(FAST_SUBGOAL_GRAPH));
        cm_router_free(router);
        cm_map_free(clone);
        cm_map_free(map);
    }
}

static void any_allocation_may_fail(void)
{
    fail_each_allocation(false);
    fail_each_allocation(true);
}

int main(void)
{
    return RUN_TESTS(
        TEST(routes_are_right_as_units_move_and_walls_change),
        TEST(routes_are_right_as_the_ground_grows_rough), TEST(units_zones_and_links_are_heeded),
        TEST(stairs_may_lead_over_a_wall), TEST(a_stranded_unit_may_cross_its_own_place),
        TEST(short_routes_do_not_prepare_a_large_map), TEST(the_ground_outlasts_moves_and_edits),
        TEST(a_route_too_long_for_whole_lengths_is_still_found), TEST(any_allocation_may_fail));
}
