/* The layer algebra: what each commit does, and that a refused one does nothing. */
#include "check.h"
#include "scene.h"

static cm_error error;

#define GROUND "stone 0..2; "
#define DECK "planks:7 4..5,6,6,5"

/* Two columns of GROUND and DECK, one of water, and one with nothing. */
static cm_map *pier(void)
{
    return scene_parse("size: [4, 1]\ncolumns:\n"
                       "- {x: 0, z: 0, layers: &pier [{type: stone, bottom: 0, top: 2},\n"
                       "    {type: planks, integrity: 7, bottom: 4, top: [5, 6, 6, 5]}]}\n"
                       "- {x: 1, z: 0, layers: *pier}\n"
                       "- {x: 2, z: 0, layers: [{type: water, bottom: 0, top: 1}]}\n");
}

static void each_commit_gives_the_column_worked_by_hand(void)
{
    static const char *const cases[][2] = {
        {"set_layer, layer: {type: dirt, bottom: 2, top: 4}", GROUND "dirt 2..4; " DECK},
        {"insert_layer, layer: {type: ice, shape: SLOPE, y: 6, rot: 1, integrity: 3}",
         GROUND DECK "; ice:3 6..6,6,7,7"},
        {"set_layer, layer: {type: steel, bottom: 2.1, top: 2.2}", GROUND "steel 2.1..2.2; " DECK},
        {"set_layer, replace: true, layer: {type: ice, bottom: 0.5, top: 1}",
         "stone 0..0.5; ice 0.5..1; stone 1..2; " DECK},
        {"set_layer, replace: true, layer: {type: ice, bottom: 1, top: 5.5}",
         "stone 0..1; ice 1..5.5; planks:7 5.5..5.5,6,6,5.5"},
        {"set_layer, replace: true, layer: {type: ice, bottom: 0, top: 9}", "ice 0..9"},
        {"remove_layer", "stone 0..2"},
        {"remove_layer, surface: -2", "planks:7 0..1,2,2,1"},
        {"remove_layer, where: {type: [ice, stone]}", GROUND DECK},
        {"resize_layer, top: 7", GROUND "planks:7 4..7"},
        {"resize_layer, surface: 0, bottom: 1, top: [1, 4, 4, 1]", "stone 1..1,4,4,1; " DECK},
        {"retype_layer, type: brick", GROUND "brick 4..5,6,6,5"},
        {"retype_layer, type: steel", GROUND "steel 4..5,6,6,5"},
        {"retype_layer, type: planks", GROUND DECK},
        {"split_layer, surface: 0, y: 0.5", "stone 0..0.5; stone 0.5..2; " DECK},
        {"split_layer, y: 5.5", GROUND "planks:7 4..5,5.5,5.5,5; planks:7 5,5.5,5.5,5..5,6,6,5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_map *map = pier();
        check_context("%s", cases[i][0]);
        scene_apply(map, "{region: [1,0,1,1], kind: %s}", cases[i][0]);
        CHECK_TEXT(scene_column(map, 1, 0), cases[i][1]);
        CHECK_TEXT(scene_column(map, 0, 0), GROUND DECK);
        cm_map_free(map);
    }
}

static void where_passes_over_other_and_empty_columns(void)
{
    cm_map *map = pier();
    scene_apply(map, "{kind: retype_layer, region: [0,0,4,1], where: {type: water}, type: ice}");
    CHECK_TEXT(scene_column(map, 1, 0), GROUND DECK);
    CHECK_TEXT(scene_column(map, 2, 0), "ice 0..1");
    CHECK_TEXT(scene_column(map, 3, 0), "");
    cm_map_free(map);
}

static void a_refusal_says_why_and_changes_no_byte(void)
{
    static const char *const cases[][2] = {
        {"set_layer, region: [0,0,4,1], layer: {type: ice, bottom: [6, 6, 5.5, 6], top: 7}",
         "column 0,0, layer 1, corner NW: the new layer overlaps planks"},
        {"set_layer, region: [3,0,2,1], layer: {type: ice, shape: FULL}",
         "region 3,0,2,1 leaves the 4x1 map"},
        {"set_layer, region: [3,0,1,1], layer: {type: ice, bottom: 1, top: 1}", "no volume"},
        {"set_layer, region: [3,0,1,1], layer: {type: ice, bottom: 1, top: 257}",
         "vertical bounds"},
        {"set_layer, region: [3,0,1,1], layer: {type: ice, shape: FULL, integrity: 31}",
         "1 to 30, not 31"},
        {"remove_layer, region: [0,0,4,1]", "column 3,0 has no layer -1"},
        {"retype_layer, region: [0,0,3,1], surface: 1, type: ice",
         "column 2,0 has no layer 1: it has 1"},
        {"resize_layer, region: [0,0,1,1], surface: 0, top: 4.5", "column 0,0, layer 1, corner NW"},
        {"split_layer, region: [0,0,3,1], surface: 0, y: 1",
         "column 2,0, layer 0: it lies from 0 to 1, so the upper"},
        {"split_layer, region: [0,0,1,1], y: 4", "lower part would have no volume"},
        {"set_spawn, at: '3,0'", "column 3,0 has no layers"},
        {"set_spawn, at: '0,0', number: 1", "no gaps"},
        {"set_material, name: Stone", "belongs to material 1"},
        {"batch, commits: [{kind: set_material, name: a}, {kind: set_rules, cell: 2}, {kind: "
         "set_spawn, at: '0,0'},"
         " {kind: retype_layer, region: [0,0,3,1], type: a}, {kind: remove_spawn, number: 1}]",
         "remove_spawn refused: there is no spawn 1"}};
    cm_map *map = pier(), *before = pier();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("%s", cases[i][0]);
        CHECK_FAILS(scene_try(map, &error, "{kind: %s}", cases[i][0]), CM_REFUSED, cases[i][1]);
        CHECK(scene_same(map, before));
    }
    CHECK(!cm_map_material(map, 128) && cm_map_rules(map)->cell == 1);
    cm_map_free(before);
    cm_map_free(map);
}

static void undoing_by_hand_gives_the_first_bytes_again(void)
{
    cm_map *map = pier(), *before = pier();
    scene_apply(map, "{kind: batch, commits: [{kind: set_rules, cell: 2}, {kind: set_spawn, at: "
                     "'0,0', label: a},"
                     " {kind: set_spawn, at: '1,0:0'}, {kind: set_layer, region: [0,0,4,1], layer: "
                     "{type: ice, shape: FULL, y: 9}}]}");
    scene_apply(map, "{kind: remove_spawn, label: a}");
    CHECK(cm_map_spawn(map, 0)->at.x == 1 && !cm_map_spawn(map, 1));
    scene_apply(map, "{kind: remove_spawn, number: 0}");
    scene_apply(map, "{kind: set_rules, cell: 1}");
    scene_apply(map, "{kind: remove_layer, region: [0,0,4,1]}");
    scene_apply(map, "{kind: resize_layer, region: [0,0,1,1], surface: 0, bottom: -0.0}");
    scene_apply(map, "{kind: set_layer, region: [2,0,1,1], replace: true, layer: {type: water, "
                     "bottom: -0.0, top: 1}}");
    CHECK(scene_same(map, before));
    cm_map_free(before);
    cm_map_free(map);
}

/* The material at a height on one corner's edge, or -1 for air. */
static int material_at(const cm_map *map, int corner, float y)
{
    stack stack = map_column(map, 0, 0);
    for (size_t i = 0; i < stack.count; i++)
        if (stack.layers[i].bottom[corner] < y && y < stack.layers[i].top[corner])
            return stack.layers[i].type;
    return -1;
}

static void replacing_changes_only_the_room_it_takes(void)
{
    dice d = {5};
    for (int round = 0; round < 1000; round++) {
        cm_map *map =
            scene_random(&d, (scene_recipe){.width = 1, .height = 1, .max_layers = 6, .steps = 4});
        cm_map *before = scene_reload(map);
        int low[4], high[4];
        for (int corner = 0; corner < 4; corner++) {
            low[corner] = dice_int(&d, 0, 5);
            high[corner] = low[corner] + dice_int(&d, corner == 0, 3);
        }
        check_context("round %d", round);
        CHECK_OK(scene_try_afloat(
            map, &error,
            "{kind: set_layer, region: [0,0,1,1], replace: true, layer: {type: lava, "
            "bottom: [%d,%d,%d,%d], top: [%d,%d,%d,%d]}}",
            low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]));
        for (int sample = 0; sample < 4 * 100; sample++) {
            int corner = sample % 4, quarter = sample / 4;
            float y = (float)quarter / 4 + 0.125F;
            bool taken = quarter >= 4 * low[corner] && quarter < 4 * high[corner];
            CHECK_INT(material_at(map, corner, y),
                      taken ? CM_MATERIAL_LAVA : material_at(before, corner, y));
        }
        cm_map_free(before);
        cm_map_free(map);
    }
}

static void random_commit(dice *d, char text[200])
{
    static const char *const kinds[][2] = {
        {"set_layer, layer: {type: ice, shape: WEDGE, y: ", "}"},
        {"set_layer, replace: true, layer: {type: sand, shape: SLOPE, height: 3, y: ", "}"},
        {"remove_layer, surface: -", ""},
        {"remove_layer, where: {type: [ice, sand]}, surface: ", ""},
        {"resize_layer, top: ", ".5"},
        {"retype_layer, type: ice, surface: ", ""},
        {"split_layer, y: ", ".1"}};
    const char *const *kind = kinds[dice_bits(d) % COUNT_OF(kinds)];
    int x = dice_int(d, 4, 9), z = dice_int(d, 4, 9), width = dice_int(d, 1, 4),
        value = dice_int(d, 0, 3);
    snprintf(text, 200, "{region: [%d,%d,%d,2], kind: %s%d%s}", x, z, width, kind[0], value,
             kind[1]);
}

static void a_batch_is_its_commits_in_turn_or_nothing(void)
{
    dice d = {6};
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
        cm_map *map =
            scene_random(&d, (scene_recipe){.width = 12, .height = 12, .holes = round % 3 / 2.0});
        cm_map *before = scene_reload(map), *stepped;
        char first[200], second[200];
        random_commit(&d, first);
        random_commit(&d, second);
        check_context("round %d: %s %s", round, first, second);
        CHECK(scene_same(map, before));
        CHECK_OK(cm_map_clone(map, &stepped, &error));
        bool fits = scene_try_afloat(stepped, NULL, "%s", first) == CM_OK &&
                    scene_try_afloat(stepped, NULL, "%s", second) == CM_OK;
        CHECK_INT(scene_try_afloat(map, &error, "{kind: batch, commits: [%s, %s]}", first, second),
                  fits ? CM_OK : CM_REFUSED);
        CHECK(scene_same(map, fits ? stepped : before));
        CHECK_INT(map->store.bytes, (fits ? stepped : before)->store.bytes);
        refused += !fits;
        cm_map_free(stepped);
        cm_map_free(before);
        cm_map_free(map);
    }
    CHECK(refused > 100 && refused < 1400);
}

int main(void)
{
    return RUN_TESTS(TEST(each_commit_gives_the_column_worked_by_hand),
                     TEST(where_passes_over_other_and_empty_columns),
                     TEST(a_refusal_says_why_and_changes_no_byte),
                     TEST(undoing_by_hand_gives_the_first_bytes_again),
                     TEST(replacing_changes_only_the_room_it_takes),
                     TEST(a_batch_is_its_commits_in_turn_or_nothing));
}
