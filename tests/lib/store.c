/* The column store against a plain array, and the record table against a sorted one. */
#include "check.h"
#include "scene.h"

#include <string.h>

static cm_error error;

/* Edits fall on these lines, which lie either side of the edges of chunks and pages. */
static const int32_t lines[] = {0, 1, 7, 8, 9, 255, 256, 263, 264, 770};
enum {
    LINES = COUNT_OF(lines),
    SIDE = 771,
    VERSIONS = 4
};

typedef struct model {
    cm_map *map;
    struct {
        size_t count;
        cm_layer layers[4];
    } at[LINES][LINES];
} model;

static void edit_at_random(dice *d, model *model, double holes)
{
    int row = dice_int(d, 0, LINES - 1), file = dice_int(d, 0, LINES - 1);
    column column;
    scene_random_column(d, model->map, (scene_recipe){.holes = holes}, &column);
    CHECK_OK(map_put_column(model->map, lines[file], lines[row], &column, &error));
    store_tidy(&model->map->store, lines[file], lines[row]);
    model->at[row][file].count = column.count;
    memcpy(model->at[row][file].layers, column.layers, column.count * sizeof(cm_layer));
}

static bool inside(cm_region region, int32_t x, int32_t z)
{
    return x >= region.x && x < region.x + region.width && z >= region.z &&
           z < region.z + region.height;
}

/* Checks `region` of the model against `map`, in which it starts at x, z. */
static uint64_t check_region(const model *model, cm_region region, const cm_map *map, int32_t x,
                             int32_t z)
{
    store_cursor cursor = cursor_over(&map->store, (cm_region){x, z, region.width, region.height});
    uint64_t total = 0;
    for (int row = 0; row < LINES; row++)
        for (int file = 0; file < LINES; file++) {
            stack expected = {model->at[row][file].layers, model->at[row][file].count};
            int32_t at_x = lines[file] - region.x + x, at_z = lines[row] - region.z + z;
            if (!inside(region, lines[file], lines[row]))
                continue;
            CHECK(stacks_equal(map_column(map, at_x, at_z), expected));
            if (expected.count)
                CHECK(cursor_next(&cursor) && cursor.x == at_x && cursor.z == at_z &&
                      stacks_equal(cursor.stack, expected));
            total += expected.count;
        }
    CHECK(!cursor_next(&cursor));
    return total;
}

static void check_model(dice *d, const model *model)
{
    cm_region part = {.x = lines[dice_bits(d) % LINES]};
    cm_map *reloaded = scene_reload(model->map), *cropped;
    part.z = lines[dice_bits(d) % LINES];
    part.width = dice_int(d, 1, SIDE - part.x);
    part.height = dice_int(d, 1, SIDE - part.z);
    CHECK_INT(check_region(model, map_region(reloaded), model->map, 0, 0),
              cm_map_layer_count(model->map));
    check_region(model, map_region(reloaded), reloaded, 0, 0);
    check_region(model, part, model->map, part.x, part.z);
    CHECK(scene_same(model->map, reloaded));
    CHECK_INT(model->map->store.bytes, reloaded->store.bytes);
    CHECK_OK(cm_map_crop(model->map, part, &cropped, &error));
    CHECK_INT(check_region(model, part, cropped, 0, 0), cm_map_layer_count(cropped));
    cm_map_free(cropped);
    cm_map_free(reloaded);
}

static void edits_and_clones_match_a_plain_array(void)
{
    static model models[VERSIONS];
    dice d = {3};
    for (int i = 0; i < VERSIONS; i++)
        models[i].map = scene_empty(SIDE, SIDE);
    for (int step = 0; step < 20000; step++) {
        model *one = &models[dice_bits(&d) % VERSIONS], *other = &models[dice_bits(&d) % VERSIONS];
        check_context("step %d", step);
        edit_at_random(&d, one, step / 2500 % 2 ? 0.95 : 0.2);
        if (one != other && dice_chance(&d, 0.03)) {
            cm_map_free(other->map);
            *other = *one;
            CHECK_OK(cm_map_clone(one->map, &other->map, &error));
        }
        if (dice_chance(&d, 0.03))
            check_model(&d, other);
    }
    for (int i = 0; i < VERSIONS; i++)
        cm_map_free(models[i].map);
}

static void a_chunk_holds_every_column_at_its_fullest(void)
{
    cm_map *map = scene_empty(8, 8);
    for (int y = 0; y < CM_MAX_LAYERS; y++)
        scene_apply(
            map, "{kind: set_layer, region: [0,0,8,8], layer: {type: ice, shape: HALF, y: %d}}", y);
    cm_map *reloaded = scene_reload(map);
    CHECK_INT(cm_map_layer_count(reloaded), 64 * 255);
    CHECK_NEAR(cm_map_layer(reloaded, (cm_surface){7, 7, -1})->top[0], 254.5, 0);
    CHECK(scene_same(map, reloaded));
    cm_map_free(reloaded);
    cm_map_free(map);
}

static void the_widest_map_takes_memory_only_for_its_layers(void)
{
    cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
    scene_apply(map,
                "{kind: set_layer, region: [65534,65534,1,1], layer: {type: ice, shape: FULL}}");
    cm_map *reloaded = scene_reload(map);
    CHECK_TEXT(scene_column(reloaded, 65534, 65534), "ice 0..1");
    CHECK_TEXT(scene_column(reloaded, 65535, 65534), "");
    CHECK_TEXT(scene_column(reloaded, -1, 0), "");
    CHECK(reloaded->store.bytes < 1 << 20);
    cm_map_free(reloaded);
    cm_map_free(map);
}

static void the_hash_notices_every_difference_in_play(void)
{
    static const char *const maps[] = {"size: [3,2]",
                                       "size: [2,3]",
                                       "size: [2,3], seed: 2",
                                       "size: [2,3], vertical_bounds: 9",
                                       "size: [2,3], rules: {cell: 2}",
                                       "size: [2,3], materials: [{name: a}]",
                                       "size: [2,3], materials: [{name: a, hp: 1}]",
                                       "size: [2,3], materials: [{name: a, span: 1}]",
                                       "size: [2,3], spawns: [{number: 0, x: 0, z: 1}]",
                                       "size: [2,3], spawns: [{number: 0, x: 1, z: 0}]",
                                       "size: [2,3], spawns: [{number: 0, x: 1, z: 0, team: a}]"};
    static const char *const columns[] = {
        "",
        "{x: 0, z: 0, layers: {type: bedrock, shape: SLOPE}}",
        "{x: 1, z: 0, layers: {type: bedrock, shape: SLOPE}}",
        "{x: 0, z: 1, layers: {type: bedrock, shape: SLOPE}}",
        "{x: 0, z: 1, layers: {type: ice, shape: SLOPE}}",
        "{x: 0, z: 1, layers: {type: ice, shape: SLOPE, rot: 1}}",
        "{x: 0, z: 1, layers: {type: ice, shape: SLOPE, integrity: 1}}"};
    uint64_t seen[COUNT_OF(maps) * COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        cm_map *map = scene_parse("{%s, columns: [%s]}", maps[i % COUNT_OF(maps)],
                                  columns[i / COUNT_OF(maps)]);
        seen[i] = cm_map_hash(map);
        for (size_t earlier = 0; earlier < i; earlier++)
            CHECK(seen[earlier] != seen[i]);
        CHECK_OK(map_add_foreign(map, 1, "note", 4, &error));
        CHECK(cm_map_hash(map) == seen[i]);
        cm_map_free(map);
    }
}

static void a_crop_moves_and_renumbers_its_spawns(void)
{
    cm_map *map = scene_parse("{size: [9, 9], rules: {cell: 2}, materials: [{name: a}], spawns: "
                              "[{number: 0, x: 5, z: 3}, {number: 1, x: 4, z: 3, label: b}], "
                              "sections: [{tag: note, hex: ff}]}");
    cm_map *expected =
        scene_parse("{size: [3, 4], rules: {cell: 2}, materials: [{name: a}], spawns: "
                    "[{number: 0, x: 2, z: 2, label: b}], sections: [{tag: note, hex: ff}]}");
    cm_map *cropped;
    CHECK_FAILS(cm_map_crop(map, (cm_region){2, 1, 8, 4}, &cropped, &error), CM_INVALID,
                "leaves the 9x9 map");
    CHECK_OK(cm_map_crop(map, (cm_region){2, 1, 3, 4}, &cropped, &error));
    CHECK(scene_same(cropped, expected));
    cm_map_free(cropped);
    cm_map_free(expected);
    cm_map_free(map);
}

/* ---- Tables ---- */

enum {
    KEYS = 120
};

typedef struct shelf {
    table *table;
    int32_t x[KEYS]; /* of the spawn with that number; 0 if there is none */
} shelf;

static void check_shelf(const shelf *shelf)
{
    size_t count = 0;
    uint64_t sum = 0;
    for (int32_t number = 0; number < KEYS; number++) {
        const cm_spawn *found = table_find(shelf->table, numbered(number));
        size_t rank;
        CHECK_INT(table_rank(shelf->table, numbered(number)), count);
        CHECK(table_seek(shelf->table, number, &rank) == table_at(shelf->table, count));
        CHECK_INT(rank, count);
        CHECK_INT(found ? found->at.x : 0, shelf->x[number]);
        if (found)
            CHECK(found->number == number && table_at(shelf->table, count++) == found);
        sum += record_hash(found);
    }
    CHECK(table_count(shelf->table) == count && !table_at(shelf->table, count));
    CHECK(table_hash(shelf->table) == sum);
}

static void a_table_matches_a_sorted_array_and_old_versions_last(void)
{
    shelf now = {0}, old = {0};
    dice d = {4};
    for (int step = 1; step <= 4000; step++) {
        cm_spawn spawn = {.number = dice_int(&d, 0, KEYS - 1), .at.x = step};
        bool removing = dice_chance(&d, step / 500 % 2 ? 0.9 : 0.2);
        const void *record = removing ? NULL : record_new(&record_types[RECORD_SPAWN], &spawn);
        CHECK(table_put(&now.table, numbered(spawn.number), record));
        record_release(record);
        now.x[spawn.number] = removing ? 0 : step;
        check_shelf(&now);
        if (step % 50 == 0) {
            check_shelf(&old);
            table_release(old.table);
            old = now;
            table_retain(old.table);
        }
    }
    table_release(now.table);
    table_release(old.table);
}

static void keys_sort_by_number_and_then_by_bytes(void)
{
    static const record_key keys[] = {{-1, "z"}, {0, NULL},       {0, "Z"},         {0, "a"},
                                      {0, "ab"}, {0, "\xc3\xa9"}, {INT64_MAX, NULL}};
    for (size_t a = 0; a < COUNT_OF(keys); a++)
        for (size_t b = 0; b < COUNT_OF(keys); b++) {
            int order = record_key_compare(keys[a], keys[b]);
            CHECK_INT(ORDER(order, 0), ORDER(a, b));
        }
}

int main(void)
{
    return RUN_TESTS(TEST(edits_and_clones_match_a_plain_array),
                     TEST(a_chunk_holds_every_column_at_its_fullest),
                     TEST(the_widest_map_takes_memory_only_for_its_layers),
                     TEST(the_hash_notices_every_difference_in_play),
                     TEST(a_crop_moves_and_renumbers_its_spawns),
                     TEST(a_table_matches_a_sorted_array_and_old_versions_last),
                     TEST(keys_sort_by_number_and_then_by_bytes));
}
