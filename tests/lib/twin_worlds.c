/* Two worlds that differ only in what a team never saw or heard give it the same bytes.
 *
 * Red plays in the west, alike in both worlds. Each has a game of its own in the east, which is
 * kept from red by something that needs no tracer to be believed. */
#include "check.h"
#include "crags.h"
#include "random_commit.h"
#include "scene.h"

static cm_error error;

enum {
    WIDTH = 31,
    HEIGHT = 9,
    TURNS = 70
};

typedef enum parting {
    THICK_WALL,
    THIN_WALL,
    DISTANCE,
    NIGHT,
    PARTINGS
} parting;

typedef struct twins {
    dice d;
    int seed;
    parting parting;
    cm_map *maps[2];
    fog_author west, east;
} twins;

static void both(const twins *game, const char *text)
{
    for (int i = 0; i < 2; i++)
        scene_apply(game->maps[i], "%s", text);
}

static cm_buffer bytes_for_red(const cm_map *map)
{
    cm_map *known;
    CHECK_OK(cm_map_known_to(map, "red", &known, &error));
    cm_buffer bytes = scene_bytes(known);
    cm_map_free(scene_reload(known));
    cm_map_free(known);
    return bytes;
}

static bool look_alike(const twins *game)
{
    cm_buffer one = bytes_for_red(game->maps[0]), other = bytes_for_red(game->maps[1]);
    bool same = one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
    cm_buffer_free(&one);
    cm_buffer_free(&other);
    return same;
}

/* The seed differs, and so do the numbers of the materials. */
static cm_map *new_world(dice *d, int more_materials)
{
    cm_map *map;
    CHECK_OK(cm_map_new(&(cm_header){WIDTH, HEIGHT, 64, .seed = dice_bits(d)}, &map, &error));
    for (int i = 0; i < more_materials; i++)
        scene_apply(map, "{kind: set_material, name: unused%d}", i);
    scene_apply(map, "{kind: set_material, name: adamant, anchored: true}");
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: adamant, bottom: 0, top: 1}}",
                WIDTH, HEIGHT);
    return map;
}

static void play_alike(twins *game, const fog_author *author)
{
    const char *text = dice_chance(&game->d, 0.05)
                           ? "{kind: wait}"
                           : random_fog_text(&game->d, game->maps[0], author);
    check_context("seed %d: %s", game->seed, text);
    cm_status status = scene_try(game->maps[0], &error, "%s", text);
    CHECK_INT(scene_try(game->maps[1], &error, "%s", text), status);
}

static void play_apart(twins *game)
{
    cm_map *map = game->maps[dice_int(&game->d, 0, 1)];
    const char *text = random_fog_text(&game->d, map, &game->east);
    check_context("seed %d, in one world: %s", game->seed, text);
    (void)scene_try(map, &error, "%s", text);
}

static void send_a_scout(twins *game)
{
    both(game, "{kind: set_layer, region: [20,4,1,1], layer: {type: adamant, bottom: 0, top: 1}, "
               "replace: true}");
    both(game, "{kind: place_unit, unit: scout, at: '20,4:0', team: red, height: 0.1, eye: 3, "
               "dark_sight: 20}");
}

static void start(twins *game, int seed)
{
    *game = (twins){{(uint64_t)seed},
                    seed,
                    (parting)(seed % PARTINGS),
                    .west = {{0, 0, 9, HEIGHT}, "w", "<red|red|blue>"},
                    .east = {{23, 0, 8, HEIGHT}, "e", "<blue|green>"}};
    for (int i = 0; i < 2; i++)
        game->maps[i] = new_world(&game->d, 3 * i);
    both(game, "{kind: set_rules, detection: sight}");
    both(game, "{kind: place_unit, unit: wr, at: '2,4', team: red, hp: 999, sight_range: 6}");
    both(game, "{kind: place_unit, unit: b, at: '11,0', team: blue, hp: 999}");
    both(game, "{kind: place_unit, unit: g, at: '18,0', team: green, hp: 999}");
    if (game->parting == DISTANCE)
        both(game, "{kind: set_rules, walker: {sight_range: 6}}");
    else
        both(game, "{kind: place_unit, unit: r, at: '11,8', team: red, hp: 999}");
    if (game->parting != NIGHT && seed % 3 == 0)
        both(game, "{kind: set_rules, light: dark}");
}

static void part(const twins *game)
{
    if (game->parting == THICK_WALL)
        both(game,
             "{kind: set_layer, region: [15,0,1,9], layer: {type: adamant, bottom: 1, top: 60}}");
    if (game->parting == THIN_WALL)
        both(game,
             "{kind: set_panel, line: [[15.25,0],[15.75,9]], type: adamant, bottom: 1, top: 60}");
    if (game->parting == NIGHT)
        both(game, "{kind: set_zone, name: night, type: DARKNESS, region: [15,0,16,9]}");
    if (game->parting == THICK_WALL)
        scene_apply(game->maps[0], "{kind: set_aperture, name: way, region: [15,3,1,1], y: 1, "
                                   "height: 2.25, carve: true, closed: true, secret: true}");
    if (game->parting == THIN_WALL)
        scene_apply(game->maps[0],
                    "{kind: set_aperture, name: way, line: [[15.375,2.25],[15.5,4.5]], y: 1, "
                    "height: 2.25, carve: true, closed: true, secret: true}");
}

/* In half of the games red first sees the east, so what changes there is remembered. */
static void a_hidden_game_changes_no_byte(void)
{
    int games = (int)effort(24), told_apart = 0;
    for (int seed = 0; seed < games; seed++) {
        twins game;
        start(&game, seed);
        for (int turn = 0; turn < 30; turn++)
            play_alike(&game, turn % 2 ? &game.west : &game.east);
        if (seed / PARTINGS % 2) {
            send_a_scout(&game);
            both(&game, "{kind: remove_token, token: scout}");
        }
        part(&game);
        for (int turn = 0; turn < TURNS; turn++) {
            if (turn % 2)
                play_alike(&game, &game.west);
            else
                play_apart(&game);
            CHECK(look_alike(&game));
        }
        send_a_scout(&game);
        told_apart += !look_alike(&game);
        cm_map_free(game.maps[0]);
        cm_map_free(game.maps[1]);
    }
    CHECK(told_apart > games * 9 / 10);
}

/* ---- Single secrets ---- */

static cm_map *yard(const char *secret)
{
    cm_map *map = scene_empty(12, 7);
    scene_apply(map,
                "{kind: batch, commits: ["
                "{kind: set_layer, region: [0,0,12,7], layer: {type: stone, bottom: 0, top: 5}},"
                "{kind: set_layer, region: [0,0,2,7], layer: {type: stone, bottom: 5, top: 12}},"
                "{kind: set_layer, region: [5,1,5,5], layer: {type: steel, bottom: 5, top: 8}},"
                "{kind: place_unit, unit: hero, at: '1,3', team: red},"
                "{kind: place_unit, unit: page, at: '3,3', team: red},"
                "{kind: place_unit, unit: lookout, at: '3,6', team: blue}, %s]}",
                secret);
    scene_apply(map, "{kind: set_rules, detection: sight}");
    return map;
}

#define ROOM                                                                                       \
    "{kind: remove_layer, region: [6,2,3,3]}, {kind: set_layer, region: [6,2,3,3], layer: {type: " \
    "steel, bottom: 7.5, top: 8}}"

/* Red looks down on a steel block, and stands beside it. */
static void each_secret_changes_no_byte(void)
{
    static const char *const secrets[] = {
        ROOM,
        ROOM ", {kind: place_unit, unit: orc, at: '7,3@5', team: green}",
        ROOM ", {kind: drop_object, object: gold, at: '7,3@5'}",
        ROOM ", {kind: set_zone, name: gas, type: SMOKE, region: [6,2,3,3], bottom: 5, top: 7}",
        ROOM ", {kind: set_link, name: tunnel, from: '7,3@5', to: '3,2', tag: portal}",
        ROOM ", {kind: set_light, name: lamp, at: '7,3@5', radius: 9}",
        ROOM ", {kind: set_spawn, at: '7,3@5', label: lair}",
        ROOM ", {kind: set_panel, line: [[7,2],[7,5]], type: planks, bottom: 5, top: 7}",
        "{kind: set_layer, region: [3,2,1,3], layer: {type: dirt, bottom: 4, top: 4.98}, replace: "
        "true}",
        "{kind: split_layer, region: [0,0,12,7], surface: 0, y: 2}, {kind: retype_layer, region: "
        "[0,0,12,7], surface: 0, type: bedrock}",
        "{kind: set_layer, region: [7,3,1,1], layer: {type: brick, bottom: 5, top: 7}, replace: "
        "true}",
        "{kind: set_spawn, at: '3,1', team: blue}",
        "{kind: set_zone, name: mines, region: [2,0,2,2], hazard: true, teams: [blue]}",
        "{kind: field_event, event: rise, level: 6, after: 3}",
        ("{kind: place_unit, unit: ghost, at: '2,0', team: blue, size: 2},"
         "{kind: set_detection, unit: ghost, detection: HIDDEN, hold: true}"),
        "{kind: set_detection, unit: page, detection: HIDDEN, hold: true}",
        "{kind: set_detection, unit: lookout, by: green, detection: HIDDEN, hold: true}",
    };
    twins game = {.maps = {yard("{kind: wait, ticks: 0}")}};
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        check_context("%s", secrets[i]);
        game.maps[1] = yard(secrets[i]);
        CHECK(!scene_same(game.maps[0], game.maps[1]) && look_alike(&game));
        cm_map_free(game.maps[1]);
    }
    game.maps[1] = yard("{kind: retype_layer, region: [7,3,1,1], type: brick}");
    CHECK(!look_alike(&game));
    cm_map_free(game.maps[0]);
    cm_map_free(game.maps[1]);
}

int main(void)
{
    return RUN_TESTS(TEST(each_secret_changes_no_byte), TEST(a_hidden_game_changes_no_byte));
}
