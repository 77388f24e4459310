/* Schema 1, against bytes written out by hand. */
#include "check.h"
#include "scene.h"

#include <string.h>

static cm_error error;

#define F0 0, 0, 0, 0
#define F1 0, 0, 0x80, 0x3F
#define F2 0, 0, 0, 0x40
#define F3 0, 0, 0x40, 0x40
#define TENTH 0xCD, 0xCC, 0xCC, 0x3D

// clang-format off
static const uint8_t by_hand[] = {
    /*   0 */ 'C', 'M', 'A', 'P',  1, 0, 0, 0,  1, 0, 0, 0,  4, 3, 2, 1,
    /*  16 */ 0x2C, 1, 0, 0,  2, 0, 0, 0,  16, 0, 0, 0,
    /*  28 */ 2, 0,
    /*  30 */ 2, 1,  0, 0,  0xFF, 0xFF,
    /*  36 */ 1, 0,  1, 0,  0, 0,
    /*  42 */ 2, 1,  0, 0,  2,
    /*  47 */ 1, 200,  F0, F0, F0, F0,  F1, F1, F1, F1,
    /*  81 */ 3, 7,    F1, F1, F1, F1,  F1, F2, F3, F2,
    /* 115 */ 1, 0,  1, 0,  1,
    /* 120 */ 10, 9,   F0, F0, F0, F0,  TENTH, TENTH, TENTH, TENTH,
};
// clang-format on

static cm_map *the_same_map(const char *more)
{
    return scene_parse(
        "size: [300, 2]\nvertical_bounds: 16\nseed: 16909060\n%s\n"
        "spawns: [{number: 0, x: 258, z: 0}, {number: 1, x: 1, z: 1, layer: 0}]\ncolumns:\n"
        "- {x: 1, z: 1, layers: [{type: water, integrity: 9, bottom: 0, top: 0.1}]}\n"
        "- {x: 258, z: 0, layers: [{type: stone, shape: FULL},\n"
        "    {type: grass, integrity: 7, bottom: 1, top: [1, 2, 3, 2]}]}\n",
        more);
}

static cm_status save(const cm_map *map, bool lossy, cm_buffer *file)
{
    cm_save_options options = {sizeof options, .schema = 1, .lossy = lossy};
    return cm_map_write(map, &options, cm_buffer_sink(file), &error);
}

static void check_writes_the_bytes(const cm_map *map, bool lossy)
{
    cm_buffer file = {0};
    CHECK_OK(save(map, lossy, &file));
    CHECK_INT(file.size, sizeof by_hand);
    CHECK(memcmp(file.bytes, by_hand, sizeof by_hand) == 0);
    cm_buffer_free(&file);
}

static void the_bytes_are_read_and_written(void)
{
    cm_map *expected = the_same_map(""), *map;
    CHECK_OK(cm_map_load(by_hand, sizeof by_hand, &map, &error));
    CHECK_TEXT(scene_column(map, 258, 0), "stone 0..1; grass:7 1..1,2,3,2");
    CHECK(scene_same(map, expected));
    check_writes_the_bytes(expected, false);
    cm_map_free(map);
    cm_map_free(expected);
}

static void minus_zero_is_read_as_zero(void)
{
    uint8_t file[sizeof by_hand];
    cm_map *map;
    memcpy(file, by_hand, sizeof file);
    file[52] = 0x80;
    CHECK_OK(cm_map_load(file, sizeof file, &map, &error));
    check_writes_the_bytes(map, false);
    cm_map_free(map);
}

#define AT(offset, text) offset, text, sizeof(text) - 1

static void each_fault_is_refused_by_name(void)
{
    static const struct {
        size_t offset;
        const char *bytes;
        size_t size;
        cm_status status;
        const char *words;
    } cases[] = {
        {AT(3, "Q"), CM_INVALID, "not a map"},
        {AT(4, "\0"), CM_INVALID, "schema version 0"},
        {AT(4, "\4"), CM_UNSUPPORTED, "schema version 4, and this release knows versions 1 to 3"},
        {AT(8, "\0"), CM_INVALID, "catalog version 0"},
        {AT(8, "\2"), CM_UNSUPPORTED, "catalog version 2, and this release knows version 1"},
        {AT(18, "\1"), CM_LIMIT, "1 to 65535 columns, not 65836x2"},
        {AT(20, "\0"), CM_LIMIT, "not 300x0"},
        {AT(24, "\0"), CM_LIMIT, "vertical_bounds is 1 to 65536"},
        {AT(24, "\2"), CM_INVALID, "column 258,0, layer 1, corner SE: the top, 3, is outside"},
        {AT(29, "\1"), CM_INVALID, "cut short at byte 154, in the spawns"},
        {AT(38, "\2"), CM_INVALID, "spawn 1: 1,2 is off the 300x2 map"},
        {AT(43, "\2"), CM_INVALID, "column 514,0 is off the 300x2 map"},
        {AT(46, "\0"), CM_INVALID, "column 258,0 has a layer count of 0"},
        {AT(44, "\1"), CM_INVALID, "column 1,1 is out of order after 258,1"},
        {AT(115, "\2\1\0"), CM_INVALID, "column 258,0 is given twice"},
        {AT(47, "\x7F"), CM_INVALID, "column 258,0, layer 0: unknown material number 127"},
        {AT(82, "\0"), CM_INVALID, "the integrity of grass is 1 to 40, not 0"},
        {AT(85, "\0"), CM_INVALID, "layer 1, corner NW: the bottom, 0.5, overlaps"},
        {AT(67, "\xC0\x7F"), CM_INVALID, "layer 0, corner NW: the top is not a finite number"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t file[sizeof by_hand];
        cm_map *map;
        memcpy(file, by_hand, sizeof file);
        memcpy(file + cases[i].offset, cases[i].bytes, cases[i].size);
        CHECK_FAILS(cm_map_load(file, sizeof file, &map, &error), cases[i].status, cases[i].words);
        CHECK(!map);
    }
}

static void a_cut_is_noticed_unless_it_falls_between_columns(void)
{
    for (size_t size = 0; size < sizeof by_hand; size++) {
        cm_map *map;
        cm_status status = cm_map_load(by_hand, size, &map, &error);
        check_context("%zu bytes", size);
        if (size == 42 || size == 115)
            CHECK(status == CM_OK && cm_map_layer_count(map) == (size == 42 ? 0 : 2));
        else
            CHECK_FAILS(status, CM_INVALID, size ? "cut short" : "empty");
        cm_map_free(map);
    }
}

static void what_does_not_fit_is_named_or_left_out(void)
{
    cm_map *map =
        the_same_map("rules: {cell: 2}\nmaterials: [{name: a}]\nsections: [{tag: note, hex: ''}]");
    cm_buffer file = {0};
    scene_apply(map, "{kind: set_spawn, number: 0, at: '258,0', team: red}");
    scene_apply(map, "{kind: set_layer, region: [0,1,2,1], layer: {type: a, shape: FULL, y: 5}}");
    CHECK_FAILS(save(map, false, &file), CM_INVALID,
                "rules, own materials and their layers, spawn labels and teams, unknown sections");
    CHECK_INT(file.size, 0);
    check_writes_the_bytes(map, true);
    cm_map_free(map);
}

static void random_maps_come_back(void)
{
    dice d = {11};
    for (int round = 0; round < 200; round++) {
        cm_map *map = scene_random(&d, (scene_recipe){.holes = round % 10 / 9.0}), *loaded;
        cm_buffer file = {0};
        CHECK_OK(save(map, false, &file));
        CHECK_OK(cm_map_load(file.bytes, file.size, &loaded, &error));
        CHECK(scene_same(loaded, map));
        cm_buffer_free(&file);
        cm_map_free(loaded);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(the_bytes_are_read_and_written), TEST(minus_zero_is_read_as_zero),
                     TEST(each_fault_is_refused_by_name),
                     TEST(a_cut_is_noticed_unless_it_falls_between_columns),
                     TEST(what_does_not_fit_is_named_or_left_out), TEST(random_maps_come_back));
}
