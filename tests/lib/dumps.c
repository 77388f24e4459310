/* YAML and JSON dumps rebuild the exact bytes. */
#include "check.h"
#include "scene.h"

#include <float.h>
#include <math.h>
#include <string.h>

static cm_error error;

static void check_round_trips(const cm_map *map)
{
    for (cm_format format = CM_FORMAT_YAML; format <= CM_FORMAT_JSON; format++) {
        cm_buffer text = {0};
        cm_map *rebuilt;
        CHECK_OK(cm_map_dump(map, format, NULL, cm_buffer_sink(&text), &error));
        if (cm_map_rebuild(text.bytes, text.size, "dump", &rebuilt, &error) != CM_OK)
            FAIL("%s in\n%s", error.message, text.bytes);
        if (!scene_same(rebuilt, map))
            FAIL("another map came from\n%s", text.bytes);
        cm_map_free(rebuilt);
        cm_buffer_free(&text);
    }
}

static void random_maps_come_back(void)
{
    dice d = {7};
    for (int round = 0; round < 150; round++) {
        cm_map *map = scene_random(
            &d, (scene_recipe){.height = 9, .holes = round % 5 / 4.0, .furnished = round % 4});
        check_context("round %d", round);
        check_round_trips(map);
        cm_map_free(map);
    }
}

static float any_height(dice *d)
{
    static const float awkward[] = {FLT_TRUE_MIN,  FLT_MIN,    0.1F,        1.0F / 3,
                                    1e-7F,         1e-10F,     0.99999994F, 1.0000001F,
                                    7.038531e-26F, 65535.996F, 65536};
    uint32_t bits = 1 + dice_bits(d) % 0x47800000; /* the bits of 65536 */
    float height;
    memcpy(&height, &bits, sizeof height);
    return dice_chance(d, 0.1) ? awkward[dice_bits(d) % COUNT_OF(awkward)] : height;
}

static void any_float_and_any_ignored_integrity_come_back(void)
{
    cm_map *map = scene_parse("{size: [64, 64], vertical_bounds: 65536, seed: 4294967295}");
    dice d = {8};
    for (int32_t i = 0; i < 64 * 64; i++) {
        column column = {1, {{.type = CM_MATERIAL_STEEL, .integrity = (uint8_t)i}}};
        for (int corner = 0; corner < 4; corner++) {
            column.layers[0].top[corner] = any_height(&d);
            column.layers[0].bottom[corner] = nextafterf(column.layers[0].top[corner], 0);
        }
        CHECK_OK(map_put_column(map, i % 64, i / 64, &column, &error));
    }
    check_round_trips(map);
    cm_map_free(map);
}

static void a_dump_is_laid_out_an_item_to_a_line(void)
{
    cm_map *map =
        scene_parse("{size: [2, 1], spawns: [{number: 0, x: 1, z: 0, label: 'no'}], columns: "
                    "[{x: 1, z: 0, layers: {type: ice, integrity: 3, bottom: 0.1, top: [1, 2, 2, "
                    "1]}}], sections: [{tag: note, hex: 00fF}]}");
    cm_buffer yaml = {0}, table = {0};
    CHECK_OK(cm_map_dump(map, CM_FORMAT_YAML, NULL, cm_buffer_sink(&yaml), &error));
    CHECK_TEXT(yaml.bytes, "colmap: 1\n# whole only with its line \"# end of dump\"\n"
                           "catalog_version: 1\nsize: [2, 1]\nvertical_bounds: 256\nseed: 1\n"
                           "materials: []\nspawns:\n  - {number: 0, x: 1, z: 0, label: \"no\"}\n"
                           "sections:\n  - {tag: note, hex: \"00ff\"}\ncolumns:\n"
                           "  - {x: 1, z: 0, layers: [{type: ice, bottom: 0.1, top: [1, 2, 2, 1], "
                           "integrity: 3}]}\n# end of dump\n");
    CHECK_OK(cm_map_dump(map, CM_FORMAT_TSV, NULL, cm_buffer_sink(&table), &error));
    CHECK_TEXT(strchr(table.bytes, '\n'), "\n1\t0\t0\tice\t3\t0.1\t0.1\t0.1\t0.1\t1\t2\t2\t1\n");
    cm_buffer_free(&table);
    cm_buffer_free(&yaml);
    cm_map_free(map);
}

static void an_exponent_comes_with_a_point_for_older_yaml_readers(void)
{
    cm_map *map = scene_parse("{size: [1, 1], columns: [{x: 0, z: 0, layers: {type: ice, bottom: "
                              "1e-20, top: 2.5e-20}}]}");
    cm_buffer yaml = {0};
    CHECK_OK(cm_map_dump(map, CM_FORMAT_YAML, NULL, cm_buffer_sink(&yaml), &error));
    CHECK(strstr(yaml.bytes, "bottom: 1.0e-20, top: 2.5e-20}"));
    cm_buffer_free(&yaml);
    cm_map_free(map);
}

static void the_order_of_keys_and_columns_does_not_matter(void)
{
    static const char head[] =
        "size: [2, 1]\nvertical_bounds: 9\ncatalog_version: 1\nmaterials: [{name: a}]\n",
                      west[] = "- {x: 0, z: 0, layers: {type: a, shape: FULL}}\n",
                      east[] = "- {x: 1, z: 0, layers: {type: ice, shape: HALF}}\n";
    cm_map *one = scene_parse("%scolumns:\n%s%sseed: 5\n", head, west, east);
    cm_map *other = scene_parse("seed: 5\ncolumns:\n%s%s%s", east, west, head);
    CHECK_TEXT(scene_column(one, 0, 0), "a 0..1");
    CHECK(cm_map_header(one)->seed == 5 && scene_same(one, other));
    cm_map_free(one);
    cm_map_free(other);
}

static void a_bad_dump_names_its_line(void)
{
    static const char *const cases[][2] = {
        {"colums: []", "'columns'"},
        {"columns: 3", "a list"},
        {"columns: [{x: 2, z: 0, layers: []}]", "column 2,0 is off the 2x2 map"},
        {"columns: [&a {x: 0, z: 0, layers: {type: ice, shape: FULL}}, *a]",
         "column 0,0 is given twice"},
        {"columns: [{x: 0, z: 0, layers: {type: ise, shape: FULL}}]", "unknown material 'ise'"},
        {"columns: [{x: 0, z: 0, layers: {type: ice, bottom: 2, top: 1}}]", "below the bottom"},
        {"sections: [{tag: SPWN, hex: ''}]", "colmap's own"},
        {"sections: [{tag: note, hex: abc}]", "pairs of digits"},
        {"sections: [{tag: notes, hex: ab}]", "four letters"}};
    cm_map *map;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "size: [2, 2]\n%s\n", cases[i][0]);
        check_context("%s", cases[i][0]);
        CHECK_FAILS(cm_map_rebuild(text, strlen(text), "a.yaml", &map, &error), CM_INVALID,
                    cases[i][1]);
        CHECK(!map && strncmp(error.message, "a.yaml:2:", 9) == 0);
    }
    CHECK_FAILS(cm_map_rebuild("{colmap: 2, new: 1}", 19, NULL, &map, &error), CM_UNSUPPORTED,
                "version 2, and this release knows version 1");
}

int main(void)
{
    return RUN_TESTS(
        TEST(random_maps_come_back), TEST(any_float_and_any_ignored_integrity_come_back),
        TEST(a_dump_is_laid_out_an_item_to_a_line),
        TEST(an_exponent_comes_with_a_point_for_older_yaml_readers),
        TEST(the_order_of_keys_and_columns_does_not_matter), TEST(a_bad_dump_names_its_line));
}
