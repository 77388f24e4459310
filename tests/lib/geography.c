/* Origins, biomes, towns and roads: what they answer, what is refused, and how they are cropped. */
#include "map/geography.h"
#include "check.h"
#include "scene.h"

static cm_error error;

enum {
    WIDTH = 40,
    HEIGHT = 5
};

static int biome_number(const cm_map *map, int32_t x, int32_t z)
{
    const cm_biome *biome = cm_map_biome_at(map, x, z);
    return biome ? biome->number : 0;
}

static cm_map *paint(dice *d, uint8_t grid[HEIGHT][WIDTH])
{
    cm_map *map = scene_empty(WIDTH, HEIGHT);
    CHECK_OK(map_add_biome(map, &(cm_biome){1, "heath", 0}, &error));
    CHECK_OK(map_add_biome(map, &(cm_biome){255, "fen", 0}, &error));
    for (int32_t z = 0; z < HEIGHT; z++) {
        double change = dice_int(d, 0, 3) / 3.0;
        for (int32_t x = 0, biome = 0; x < WIDTH; x++) {
            biome = dice_chance(d, change) ? dice_int(d, -1, 1) : biome;
            grid[z][x] = (uint8_t)biome;
        }
        CHECK_OK(map_add_biome_row(map, z, grid[z], &error));
    }
    return map;
}

static void biomes_are_those_of_a_plain_grid_even_when_cropped(void)
{
    dice d = {5};
    for (int round = 0; round < 100; round++) {
        uint8_t grid[HEIGHT][WIDTH];
        cm_map *made = paint(&d, grid), *map = scene_reload(made), *cropped;
        cm_region part = {dice_int(&d, 0, 20), round % 3, 1 + round % 20, 3};
        CHECK_OK(cm_map_crop(map, part, &cropped, &error));
        for (int32_t z = -1; z <= HEIGHT; z++)
            for (int32_t x = -1; x <= WIDTH; x++) {
                CHECK_INT(biome_number(map, x, z), map_contains(map, x, z) ? grid[z][x] : 0);
                CHECK_INT(biome_number(cropped, x - part.x, z - part.z),
                          region_holds(part, x, z) ? grid[z][x] : 0);
            }
        cm_map_free(cropped);
        cm_map_free(map);
        cm_map_free(made);
    }
}

#define TOWNS "towns: [{label: a, rank: 1, x: 2, z: 1}, {label: b, rank: 2, x: 3, z: 7}]"

static void check_crop(const char *line, cm_region region, const char *roads)
{
    cm_map *cropped,
        *map = scene_parse("{size: [12, 12], origin: {generator: 1, recipe: {}}, " TOWNS
                           ", roads: [{number: 4, tier: rugged, from: a, to: b, line: %s}]}",
                           line);
    cm_buffer text = {0};
    CHECK_OK(cm_map_crop(map, region, &cropped, &error));
    CHECK_OK(cm_map_dump(cropped, CM_FORMAT_YAML, NULL, cm_buffer_sink(&text), &error));
    CHECK_INT(cm_map_origin(cropped) != NULL, region.width == 12 && region.height == 12);
    *strstr(text.bytes, "columns:") = '\0';
    CHECK_TEXT(strstr(text.bytes, "roads:") ? strstr(text.bytes, "roads:") + 7 : "", roads);
    cm_buffer_free(&text);
    cm_map_free(cropped);
    cm_map_free(map);
}

static void a_crop_cuts_roads_at_its_edge(void)
{
    const char *loop = "[[2, 1], [9, 1], [9, 7], [3, 7]]";
    check_crop(
        loop, (cm_region){0, 0, 12, 12},
        "  - {number: 4, tier: rugged, from: a, to: b, line: [[2, 1], [9, 1], [9, 7], [3, 7]]}\n");
    check_crop(
        loop, (cm_region){1, 1, 9, 9},
        "  - {number: 0, tier: rugged, from: a, to: b, line: [[1, 0], [8, 0], [8, 6], [2, 6]]}\n");
    check_crop(loop, (cm_region){0, 0, 6, 12},
               "  - {number: 0, tier: rugged, from: a, line: [[2, 1], [5, 1]]}\n"
               "  - {number: 1, tier: rugged, to: b, line: [[5, 7], [3, 7]]}\n");
    check_crop(loop, (cm_region){7, 0, 5, 4},
               "  - {number: 0, tier: rugged, line: [[0, 1], [2, 1], [2, 3]]}\n");
    check_crop(loop, (cm_region){0, 2, 5, 4}, "");
    check_crop("[[0, 0], [10, 10]]", (cm_region){4, 2, 3, 8},
               "  - {number: 0, tier: rugged, line: [[0, 2], [2, 4]]}\n");
}

static void bad_records_are_refused(void)
{
    static const char *const cases[][2] = {
        {"origin: {generator: 0, recipe: {}}", "must be from 1"},
        {"origin: {generator: 1}", "recipe"},
        {"biomes: [{number: 256, name: a}]", "from 1 to 255"},
        {"biomes: [{number: 1, name: a}, {number: 2, name: A}]", "belongs to biome"},
        {"biome_rows: [{z: 0, runs: [[0, 2]]}]", "there is no biome 2"},
        {"biome_rows: [{z: 0, runs: [[0, 0]]}]", "must change the biome"},
        {"biome_rows: [{z: 0, runs: [[1, 1], [1, 0]]}]", "east of the one before"},
        {"biome_rows: [{z: 0, runs: []}]", "run"},
        {"biomes: [{number: 1, name: a}], biome_rows: [{z: 9, runs: [[0, 1]]}]", "0,9 is off"},
        {"biomes: [{number: 1, name: a}], biome_rows: [{z: 0, runs: [[9, 1]]}]", "9,0 is off"},
        {"towns: [{label: a, rank: 1, x: 9, z: 0}]", "town 'a': 9,0 is off"},
        {"towns: [{label: ' a b', rank: 1, x: 0, z: 0}]", "a space at an end"},
        {TOWNS ", tokens: [{label: a, kind: object, x: 0, z: 0, y: 0, walker: {size: 1}}]",
         "belongs to a town"},
        {"roads: [{number: 0, tier: canal, line: [[0, 0]]}]", "canal"},
        {"roads: [{number: 0, tier: trail, line: []}]", "line"},
        {"roads: [{number: 0, tier: trail, line: [[0, 0], [0, 9]]}]", "road 0: 0,9 is off"},
        {"roads: [{number: 0, tier: trail, to: c, line: [[0, 0]]}]", "there is no town 'c'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[300];
        cm_map *map;
        check_context("%s", cases[i][0]);
        snprintf(text, sizeof text, "{size: [9, 9], %s}", cases[i][0]);
        CHECK_FAILS(cm_map_rebuild(text, strlen(text), NULL, &map, &error), CM_INVALID,
                    cases[i][1]);
    }
}

static void a_road_is_as_long_as_its_stretches(void)
{
    cm_map *map = scene_parse("{size: [9, 9], rules: {cell: 2}, roads: [{number: 0, tier: branch, "
                              "line: [[0, 0], [3, 4], [3, 8]]}]}");
    CHECK(cm_road_length(map, cm_map_road(map, 0)) == 18);
    CHECK_TEXT(cm_road_tier_name(cm_map_road(map, 0)->tier), "branch");
    CHECK(!cm_road_tier_name((cm_road_tier)(CM_ROAD_TRAIL + 1)));
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(biomes_are_those_of_a_plain_grid_even_when_cropped),
                     TEST(a_crop_cuts_roads_at_its_edge), TEST(bad_records_are_refused),
                     TEST(a_road_is_as_long_as_its_stretches));
}
