/* Each rule that a map must keep, and what is said when it is broken. */
#include "map/invariants.h"
#include "check.h"
#include "scene.h"

#include <math.h>
#include <string.h>

static cm_error error;

#define LEVEL(y)   \
    {              \
        y, y, y, y \
    }

/* Tries `layer` on top of stone from 0 to 1. */
static cm_status put_on_stone(cm_layer layer)
{
    cm_map *map = scene_empty(4, 4);
    column column = {2, {{LEVEL(0), LEVEL(1), CM_MATERIAL_STONE, 200, 0}, layer}};
    cm_status status = map_put_column(map, 2, 3, &column, &error);
    CHECK_INT(cm_map_layer_count(map), status == CM_OK ? 2 : 0);
    cm_map_free(map);
    return status;
}

static void a_breach_names_the_column_layer_corner_and_rule(void)
{
    static const struct {
        cm_layer layer;
        const char *rest;
    } cases[] = {
        {{{1, 1, 0.9F, 1}, LEVEL(2), CM_MATERIAL_DIRT, 60, 0},
         ", corner SE: the bottom, 0.9, overlaps the layer beneath, whose top is 1"},
        {{LEVEL(2), {3, 1.5F, 3, 3}, CM_MATERIAL_DIRT, 60, 0},
         ", corner NE: the top, 1.5, is below the bottom, 2"},
        {{{1, 2, 3, 4}, {1, 2, 3, 4}, CM_MATERIAL_DIRT, 60, 0},
         ": no volume: the top must be above the bottom at some corner"},
        {{LEVEL(1), {2, 2, 2, 256.5F}, CM_MATERIAL_DIRT, 60, 0},
         ", corner SW: the top, 256.5, is outside the vertical bounds of 0 to 256"},
        {{{-1, 1, 1, 1}, LEVEL(2), CM_MATERIAL_DIRT, 60, 0},
         ", corner NW: the bottom, -1, is outside the vertical bounds of 0 to 256"},
        {{LEVEL(1), {2, INFINITY, 2, 2}, CM_MATERIAL_DIRT, 60, 0},
         ", corner NE: the top is not a finite number"},
        {{{1, 1, 1, NAN}, LEVEL(2), CM_MATERIAL_DIRT, 60, 0},
         ", corner SW: the bottom is not a finite number"},
        {{LEVEL(1), LEVEL(2), 127, 1, 0}, ": unknown material number 127"},
        {{LEVEL(1), LEVEL(2), 128, 1, 0}, ": unknown material number 128"},
        {{LEVEL(1), LEVEL(2), CM_MATERIAL_DIRT, 0, 0}, ": the integrity of dirt is 1 to 60, not 0"},
        {{LEVEL(1), LEVEL(2), CM_MATERIAL_DIRT, 61, 0},
         ": the integrity of dirt is 1 to 60, not 61"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char message[200];
        snprintf(message, sizeof message, "column 2,3, layer 1%s", cases[i].rest);
        CHECK_INT(put_on_stone(cases[i].layer), CM_INVALID);
        CHECK_TEXT(error.message, message);
    }
}

static void the_edge_of_each_rule_is_allowed(void)
{
    CHECK_OK(put_on_stone((cm_layer){LEVEL(1), {1, 1, 1.0000001F, 1}, CM_MATERIAL_DIRT, 1, 0}));
    CHECK_OK(put_on_stone((cm_layer){LEVEL(1), LEVEL(256), CM_MATERIAL_DIRT, 60, 0}));
    CHECK_OK(put_on_stone((cm_layer){LEVEL(1), LEVEL(2), CM_MATERIAL_STEEL, 77, 0}));
}

static bool is_valid(const cm_map *map, const column *column)
{
    bool valid = true;
    for (size_t i = 0; i < column->count; i++) {
        const cm_layer *layer = &column->layers[i];
        const cm_material *material = cm_map_material(map, layer->type);
        bool volume = false;
        for (int corner = 0; corner < 4; corner++) {
            valid &= layer->bottom[corner] >= (i ? layer[-1].top[corner] : 0) &&
                     layer->top[corner] >= layer->bottom[corner] && layer->top[corner] <= 256;
            volume |= layer->top[corner] > layer->bottom[corner];
        }
        valid &= volume && material &&
                 (!material->hp || (layer->integrity && layer->integrity <= material->hp));
    }
    return valid;
}

static void the_fast_check_agrees_with_the_plain_rules(void)
{
    cm_map *map = scene_empty(1, 1);
    dice d = {2};
    int refused = 0;
    for (int round = 0; round < 40000; round++) {
        column column;
        scene_random_column(&d, map, (scene_recipe){0}, &column);
        uint8_t *bytes = (uint8_t *)&column.layers[dice_bits(&d) % column.count];
        uint32_t bit = dice_bits(&d) % (8 * offsetof(cm_layer, reserved));
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        bool valid = is_valid(map, &column);
        check_context("round %d", round);
        CHECK_INT(map_put_column(map, 0, 0, &column, &error), valid ? CM_OK : CM_INVALID);
        refused += !valid;
    }
    CHECK(refused > 5000 && refused < 35000);
    cm_map_free(map);
}

static void a_column_holds_255_layers_on_the_map(void)
{
    cm_map *map = scene_empty(2, 2);
    column column = {.count = 256};
    for (size_t i = 0; i < column.count; i++)
        CHECK_OK(cm_layer_shape(&column.layers[i], CM_SHAPE_FULL, (double)i, 1, &error));
    CHECK_FAILS(map_put_column(map, 1, 1, &column, &error), CM_INVALID,
                "column 1,1: a column holds 255 layers at most");
    column.count = 255;
    CHECK_OK(map_put_column(map, 1, 1, &column, &error));
    CHECK_FAILS(map_put_column(map, 2, 1, &column, &error), CM_INVALID,
                "column 2,1 is off the 2x2 map");
    cm_map_free(map);
}

static void a_header_past_a_limit_names_it(void)
{
    static const struct {
        cm_header header;
        cm_status status;
        const char *words;
    } cases[] = {
        {{0, 1, 1, 0, 1}, CM_LIMIT, "1 to 65535 columns, not 0x1"},
        {{1, 65536, 1, 0, 1}, CM_LIMIT, "1 to 65535 columns, not 1x65536"},
        {{1, 1, 0, 0, 1}, CM_LIMIT, "vertical_bounds is 1 to 65536, not 0"},
        {{1, 1, 65537, 0, 1}, CM_LIMIT, "not 65537"},
        {{1, 1, 1, 0, 2}, CM_UNSUPPORTED, "catalog version 2, and this release knows version 1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cm_map *map;
        CHECK_FAILS(cm_map_new(&cases[i].header, &map, &error), cases[i].status, cases[i].words);
        CHECK(!map);
    }
}

static void a_bad_record_is_named(void)
{
    static const char *const cases[][2] = {
        {"spawns: [{number: 0, x: 2, z: 0}]", "spawn 0: 2,0 is off the 2x2 map"},
        {"spawns: [{number: 1, x: 0, z: 0}]", "spawn 1: spawns are numbered from 0, with no gaps"},
        {"spawns: [{number: 0, x: 0, z: 0}, {number: 0, x: 1, z: 0}]", "spawn 0 is given twice"},
        {"spawns: [{number: 0, x: 0, z: 0, label: 'a b '}]", "a space at an end"},
        {"materials: [{number: 128, name: a}, {number: 129, name: A}]", "the name 'A' is taken"},
        {"materials: [{name: Stone}]", "the name 'Stone' is taken"},
        {"materials: [{name: nothing}]", "the name 'nothing' is taken"},
        {"materials: [{name: a, burns_to: ash}]", "material 'a': unknown material 'ash'"},
        {"materials: [{name: a, freezes_to: nothing}]", "unknown material 'nothing'"},
        {"materials: [{name: a, thaws_to: watr}]", "'water'"},
        {"materials: [{name: a, number: 127}]", "128 to 255"},
        {"materials: [{name: a, span: 17}]", "0 to 16"},
        {"materials: [{name: a, glyph: ab}]", "one printable ASCII character"},
        {"rules: {cell: 0}", "0.001"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        cm_map *map;
        snprintf(text, sizeof text, "size: [2, 2]\n%s\n", cases[i][0]);
        check_context("%s", cases[i][0]);
        CHECK_FAILS(cm_map_rebuild(text, strlen(text), "dump", &map, &error), CM_INVALID,
                    cases[i][1]);
    }
}

/* Stored maps rely on these meanings. */
static void the_catalog_keeps_its_numbers(void)
{
    static const char expected[] =
        "bedrock 0 0 1 inf, stone 200 0 1 inf, dirt 60 0 1 inf, grass 40 0 1 inf, sand 30 0 1.5 "
        "inf, "
        "snow 20 0 2 inf, wasteland 60 0 1 inf, asphalt 120 0 0.75 inf, gravel 60 0 1 inf, "
        "rubble 40 0 1.5 inf, water 0 0 2 0.25, ice 30 2 1.25 inf, lava 0 0 0 inf, brick 150 2 1 "
        "inf, "
        "planks 50 4 1 inf, roof 40 8 1 inf, concrete 250 6 1 inf, steel 0 12 1 inf, glass 10 1 1 "
        "0, "
        "foliage 15 3 0 0.4, skystone 200 0 1 inf, dry_grass 40 0 1 inf, lush_grass 40 0 1.25 inf, "
        "timber 90 6 1 inf, masonry 220 3 1 inf, ";
    char text[1000];
    size_t used = 0;
    for (int type = 0; type <= CM_MATERIAL_MASONRY; type++) {
        const cm_material *material = cm_map_material(NULL, type);
        CHECK(material->type == type && cm_map_find_material(NULL, material->name) == material);
        CHECK_INT(material->state == CM_STATE_FLUID, type == 10 || type == 12);
        used +=
            (size_t)snprintf(text + used, sizeof text - used, "%s %d %d %g %g, ", material->name,
                             material->hp, material->span, material->cost, material->opacity);
    }
    CHECK_TEXT(text, expected);
    CHECK(!cm_map_material(NULL, -1) && !cm_map_material(NULL, 128));
}

int main(void)
{
    return RUN_TESTS(
        TEST(a_breach_names_the_column_layer_corner_and_rule),
        TEST(the_edge_of_each_rule_is_allowed), TEST(the_fast_check_agrees_with_the_plain_rules),
        TEST(a_column_holds_255_layers_on_the_map), TEST(a_header_past_a_limit_names_it),
        TEST(a_bad_record_is_named), TEST(the_catalog_keeps_its_numbers));
}
