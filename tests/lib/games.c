/* Long random games, in which what a map has prepared for its routers is repaired; and allowances.
 */
#include "check.h"
#include "countryside.h"
#include "random_commit.h"
#include "route_checks.h"
#include "scene.h"

#include <math.h>

static cm_error error;

typedef struct game {
    dice d;
    cm_map *map;
    cm_history *history;
} game;

static void change_something(game *game)
{
    dice *d = &game->d;
    int32_t width = game->map->header.width, height = game->map->header.height;
    int32_t x = dice_int(d, 0, width - 3), z = dice_int(d, 0, height - 3), n = dice_int(d, 0, 5);
    int32_t far_x = dice_int(d, 0, width - 1), far_z = dice_int(d, 0, height - 1);
    const cm_layer *top = cm_map_layer(game->map, (cm_surface){x, z, -1});
    const cm_aperture *door = cm_map_aperture(game->map, (size_t)n);
    double y = top ? top->top[0] : 1;
    switch (dice_int(d, 0, 9)) {
    case 0:
        scene_try_logged(game->history,
                         "{kind: apply_damage, at: [%d.5, %g, %d.5], radius: 1.5, amount: 300}", x,
                         y, z);
        break;
    case 1:
        scene_try_logged(game->history,
                         "{kind: set_link, name: l%d, from: '%d,%d', to: '%d,%d', cost: %d}", n, x,
                         z, far_x, far_z, n * n + 1);
        break;
    case 2:
        scene_try_logged(game->history,
                         "{kind: set_zone, name: z%d, region: [%d,%d,3,3], cost: %g, opacity: 0.1}",
                         n, x, z,
                         dice_chance(d, 0.3) ? 1
                         : n < 4             ? 0.25
                                             : 60);
        break;
    case 3:
        if (door)
            scene_try_logged(game->history, "{kind: set_aperture, name: '%s', closed: %s}",
                             door->name, door->closed ? "false" : "true");
        break;
    case 4:
        scene_try_logged(game->history, "{kind: undo}");
        break;
    case 5:
        scene_try_logged(game->history, "%s", random_commit_text(d, game->map, 4));
        break;
    default:
        scene_try_logged(
            game->history,
            "{kind: place_unit, unit: u%d, at: '%d,%d', team: %s, hp: 9999, relocate: %s}", n, x, z,
            n % 2 ? "red" : "blue", dice_chance(d, 0.7) ? "true" : "false");
    }
}

/* Gives how many landmarks there were. */
static int take_turn(game *game, cm_router *router, const cm_walker *walker)
{
    cm_route_options options = countryside_options(&game->d, game->map);
    options.require = NULL;
    options.topmost = false;
    CHECK_OK(cm_router_set_options(router, &options, &error));
    plain_graph graph = plain_build(game->map, walker, &options);
    check_queries(&game->d, router, &graph, 3);
    plain_free(&graph);
    const precompute *precompute = precompute_of(router);
    return precompute ? check_landmarks(precompute) : 0;
}

static void every_answer_of_a_long_game_is_the_plain_one(void)
{
    enum {
        GAMES = 6,
        TURNS = 100
    };
    int landmarks = 0;
    for (unsigned seed = 0; seed < GAMES; seed++) {
        game game = {.d = {seed}};
        game.map = countryside(&game.d, 24, 18);
        cm_walker walker = seed % 2 ? countryside_walker(&game.d) : *cm_map_walker(game.map);
        cm_router *router;
        walker.size = MAX(walker.size, 1);
        CHECK_OK(cm_history_new(game.map, NULL, &game.history, &error));
        CHECK_OK(cm_router_new(game.map, &walker, &router, &error));
        for (int turn = 0; turn < TURNS; turn++) {
            bool done;
            check_context("seed %u, turn %d", seed, turn);
            for (int stage = 0; stage < 2; stage++) /* so that changes fall between all of them */
                CHECK_OK(cm_router_prepare(router, &done, &error));
            landmarks += take_turn(&game, router, &walker);
            CHECK_OK(cm_router_set_options(router, NULL, &error));
            for (int changes = dice_int(&game.d, 1, 3); changes--;)
                change_something(&game);
        }
        cm_router_free(router);
        cm_history_free(game.history);
        cm_map_free(game.map);
    }
    CHECK((landmarks > GAMES * TURNS * LANDMARKS / 4) == FAST_PATH(FAST_LANDMARKS));
}

/* Its floors are joined by ladders, and the index of each changes as those below it come and go. */
static void a_tower_is_followed_through_all_its_floors(void)
{
    enum {
        FLOORS = 40
    };
    game game = {.d = {7}, .map = scene_empty(10, 3)};
    cm_walker walker = *cm_map_walker(game.map);
    cm_router *router;
    int landmarks = 0;
    walker.size = 1;
    CHECK_OK(cm_history_new(game.map, NULL, &game.history, &error));
    CHECK_OK(cm_router_new(game.map, &walker, &router, &error));
    for (int floor = 0; floor < FLOORS; floor++) {
        scene_apply(
            game.map,
            "{kind: set_layer, region: [0,0,10,3], layer: {type: skystone, bottom: %d, top: %d}}",
            3 * floor, 3 * floor + 1);
        if (floor)
            scene_apply(game.map,
                        "{kind: set_link, name: l%d, from: '%d,0:%d', to: '%d,0:%d', cost: 3}",
                        floor, floor % 2 * 9, floor - 1, floor % 2 * 9, floor);
    }
    for (int turn = 0; turn < 40; turn++) {
        bool done;
        check_context("turn %d", turn);
        CHECK_OK(cm_router_prepare(router, &done, &error));
        landmarks += take_turn(&game, router, &walker);
        int32_t x = dice_int(&game.d, 1, 8), layer = dice_int(&game.d, 0, FLOORS / 2);
        if (turn % 4 == 3)
            scene_try_logged(game.history, "{kind: undo}");
        else
            scene_try_logged(game.history, "{kind: remove_layer, region: [%d,%d,1,1], surface: %d}",
                             x, turn % 3, layer);
    }
    CHECK(cm_map_layer_count(game.map) == 30 * FLOORS - 20);
    CHECK((landmarks > 0) == FAST_PATH(FAST_LANDMARKS));
    cm_router_free(router);
    cm_history_free(game.history);
    cm_map_free(game.map);
}

/* ---- Allowances ---- */

static size_t nodes_known(cm_router *router)
{
    CHECK_OK(router_open(router, &error));
    size_t count = router->work->lazy_graph.nodes.count;
    CHECK_OK(router_close(router, true, &error));
    return count;
}

/* A plain of 600 by 600, with a pillar at 305,300 and a plateau from x = 310 on. */
static void an_allowance_bounds_the_search_and_a_small_enclosure_is_still_told(void)
{
    static const struct {
        cm_surface goal, end;
        cm_reason reason;
        double cost;
    } cases[] = {
        {{305, 300, 0}, {304, 300, 0}, CM_REASON_BLOCKED_PATH, 4},
        {{320, 300, 0}, {309, 300, 0}, CM_REASON_INSUFFICIENT_MOVEMENT, INFINITY},
        {{300, 420, 0}, {300, 420, 0}, CM_REASON_INSUFFICIENT_MOVEMENT, 120},
        {{300, 421, 0}, {300, 310, 0}, CM_REASON_INSUFFICIENT_MOVEMENT, INFINITY},
    };
    cm_map *map = scene_empty(600, 600);
    scene_apply(
        map, "{kind: set_layer, region: [0,0,600,600], layer: {type: stone, bottom: 0, top: 1}}");
    scene_apply(map, "{kind: resize_layer, region: [305,300,1,1], top: 9}");
    scene_apply(map, "{kind: resize_layer, region: [310,0,290,600], top: 9}");
    scene_apply(map, "{kind: set_link, name: stile, from: '0,0', to: '1,0', cost: 9}");
    cm_router *router;
    CHECK_OK(cm_router_new(map, NULL, &router, &error));
    CHECK_INT(cm_router_set_allowance(router, NAN, &error), CM_INVALID);
    CHECK_OK(cm_router_set_allowance(router, 10, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cm_route *route;
        check_context("case %zu", i);
        CHECK_OK(cm_router_find(router, (cm_surface){300, 300, 0}, cases[i].goal, &route, &error));
        CHECK_INT(route->reason, cases[i].reason);
        CHECK(route->cost == cases[i].cost);
        CHECK(surface_key(route->waypoints[route->count - 1].at) == surface_key(cases[i].end));
    }
    CHECK(nodes_known(router) < 600 * 600 / 5);
    cm_router_free(router);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(every_answer_of_a_long_game_is_the_plain_one),
                     TEST(a_tower_is_followed_through_all_its_floors),
                     TEST(an_allowance_bounds_the_search_and_a_small_enclosure_is_still_told));
}
