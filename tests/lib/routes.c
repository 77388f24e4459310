/* Routes and ranges on random maps, against a plain search. */
#include "check.h"
#include "countryside.h"
#include "map/token.h"
#include "random_commit.h"
#include "route_checks.h"
#include "scene.h"

#include <math.h>

static cm_error error;

static void edit_or_undo(dice *d, const cm_map *map, cm_history *history)
{
    cm_commit *commit;
    cm_apply_options options;
    cm_apply_options_init(&options, sizeof options);
    options.no_collapse = dice_chance(d, 0.7);
    CHECK_OK(cm_commit_parse(dice_chance(d, 0.3) ? "{kind: undo}" : random_commit_text(d, map, 10),
                             &commit, &error));
    (void)cm_history_apply(history, commit, &options, &error); /* many are refused */
    cm_commit_free(commit);
}

static int play(dice *d, cm_map *map, unsigned seed)
{
    cm_walker walker = countryside_walker(d);
    cm_route_options options = countryside_options(d, map);
    cm_history *history;
    cm_router *router;
    int found = 0;
    options.unit = cm_map_find_token(map, "u0") ? "u0" : NULL;
    CHECK_OK(cm_history_new(map, NULL, &history, &error));
    CHECK_OK(cm_router_new(map, &walker, &router, &error));
    CHECK_OK(cm_router_set_options(router, &options, &error));
    for (int turn = 0; turn < 8 && (!options.unit || cm_map_find_token(map, "u0")); turn++) {
        check_context("seed %u, turn %d", seed, turn);
        plain_graph graph = plain_build(map, &walker, &options);
        found += check_queries(d, router, &graph, 4);
        plain_free(&graph);
        for (int edits = 0; edits < 3; edits++)
            edit_or_undo(d, map, history);
    }
    cm_router_free(router);
    cm_history_free(history);
    cm_map_free(map);
    return found;
}

static void routes_and_ranges_are_cheapest_through_edits_and_undo(void)
{
    int found = 0;
    for (unsigned seed = 0; seed < 100; seed++) {
        dice d = {seed};
        found += play(&d, countryside(&d, 19, 12), seed);
    }
    CHECK(found > 1000 && stranded_starts > 20);
}

/* Long enough for a router to prepare whatever it will. */
static void a_much_used_router_gives_the_same_routes(void)
{
    for (unsigned seed = 0; seed < 6; seed++) {
        dice d = {seed};
        cm_map *map = countryside(&d, 30, 24);
        cm_walker walker = *cm_map_walker(map);
        walker.size = 1;
        plain_graph graph = plain_build(map, &walker, NULL);
        cm_router *router = router_of_plain(&graph);
        for (int turn = 0; turn < 20; turn++) {
            check_context("seed %u, turn %d", seed, turn);
            check_queries(&d, router, &graph, 8);
        }
        cm_router_free(router);
        plain_free(&graph);
        cm_map_free(map);
    }
}

/* ---- Symmetry ---- */

/* Where the NW column of a square goes when a map is turned clockwise, or else mirrored. */
static cm_surface moved(cm_surface at, int32_t side, int32_t size, bool turn)
{
    return turn ? (cm_surface){side - size - at.z, at.x, at.layer}
                : (cm_surface){side - size - at.x, at.z, at.layer};
}

static cm_map *moved_map(const cm_map *map, bool turn)
{
    int32_t side = map->header.width;
    cm_map *made = scene_empty(side, side);
    column column;
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);) {
        cm_surface to = moved((cm_surface){cursor.x, cursor.z, 0}, side, 1, turn);
        column_copy(&column, cursor.stack);
        for (size_t i = 0; i < column.count; i++)
            turn ? cm_layer_turn(&column.layers[i], 1) : cm_layer_mirror(&column.layers[i]);
        CHECK_OK(map_put_column(made, to.x, to.z, &column, &error));
    }
    return made;
}

/* Both turns and mirrors bring a square's SW or NE column to its NW. */
static cm_surface moved_place(const plain_graph *graph, const plain_place *place, bool turn)
{
    int32_t size = graph->walker.size;
    cm_surface at = moved(place->at, graph->map->header.width, size, turn);
    at.layer = place->under[turn ? size * (size - 1) : size - 1].layer;
    return at;
}

static void costs_are_the_same_turned_or_mirrored(void)
{
    for (unsigned seed = 0; seed < 80; seed++) {
        dice d = {seed};
        bool turn = seed % 2;
        cm_map *map = countryside_bare(&d, 12, 12), *other = moved_map(map, turn);
        cm_walker walker = countryside_walker(&d);
        plain_graph graph = plain_build(map, &walker, NULL);
        cm_router *router = router_of_plain(&graph), *second;
        const plain_place *from, *to;
        const cm_route *a, *b;
        check_context("seed %u", seed);
        CHECK_OK(cm_router_new(other, &walker, &second, &error));
        for (int n = 0; n < 10 && (from = free_place(&d, &graph)) && (to = free_place(&d, &graph));
             n++) {
            CHECK_OK(cm_router_measure(router, from->at, to->at, &a, &error));
            CHECK_OK(cm_router_measure(second, moved_place(&graph, from, turn),
                                       moved_place(&graph, to, turn), &b, &error));
            CHECK_INT(a->reason, b->reason);
            CHECK(a->reason != CM_REASON_VALID || fabs(a->cost - b->cost) < ROUNDING);
        }
        cm_router_free(router);
        cm_router_free(second);
        plain_free(&graph);
        cm_map_free(map);
        cm_map_free(other);
    }
}

/* ---- Squares on flat ground ---- */

enum {
    SIDE = 16
};

typedef struct board {
    bool wall[SIDE][SIDE], reached[SIDE][SIDE];
    int32_t size;
    size_t count;
} board;

static void slide(board *board, int32_t x, int32_t z)
{
    if (MIN(x, z) < 0 || MAX(x, z) + board->size > SIDE || board->reached[z][x])
        return;
    for (int32_t i = 0; i < board->size * board->size; i++)
        if (board->wall[z + i / board->size][x + i % board->size])
            return;
    board->reached[z][x] = true;
    board->count++;
    for (int side = 0; side < 4; side++)
        slide(board, x + side_dx(side), z + side_dz(side));
}

static cm_map *walled_ground(dice *d, board *board)
{
    cm_map *map = scene_empty(SIDE, SIDE);
    column column = {.count = 1};
    layer_retype(column.layers, cm_map_material(NULL, CM_MATERIAL_STONE));
    for (int32_t z = 0; z < SIDE; z++)
        for (int32_t x = 0; x < SIDE; x++) {
            board->wall[z][x] =
                MAX(x, z) >= board->size && dice_chance(d, 0.3 / board->size / board->size);
            face_fill(column.layers[0].top, board->wall[z][x] ? 5 : 1);
            CHECK_OK(map_put_column(map, x, z, &column, &error));
        }
    return map;
}

static void a_large_walker_goes_where_a_square_slides(void)
{
    for (unsigned seed = 0; seed < 100; seed++) {
        dice d = {seed};
        board board = {.size = 1 + (int32_t)seed % 5};
        cm_map *map = walled_ground(&d, &board);
        cm_walker walker = *cm_map_walker(map);
        cm_router *router;
        const cm_reach *reached;
        size_t count;
        check_context("seed %u", seed);
        walker.size = board.size;
        slide(&board, 0, 0);
        CHECK_OK(cm_router_new(map, &walker, &router, &error));
        CHECK_OK(cm_router_range(router, (cm_surface){0}, INFINITY, &reached, &count, &error));
        CHECK_INT(count, board.count);
        for (size_t i = 0; i < count; i++)
            CHECK(board.reached[reached[i].at.z][reached[i].at.x]);
        cm_router_free(router);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(routes_and_ranges_are_cheapest_through_edits_and_undo),
                     TEST(a_much_used_router_gives_the_same_routes),
                     TEST(costs_are_the_same_turned_or_mirrored),
                     TEST(a_large_walker_goes_where_a_square_slides));
}
