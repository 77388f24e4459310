/* Collapse against a plain version that looks at the whole map, over random maps and streams. */
#include "check.h"
#include "commit/commit.h"
#include "edit/edit.h"
#include "scene.h"

#include <math.h>

enum {
    SIDE = 20,
    DEPTH = 96,
    UNHELD = 99
};

static cm_error error;
static long fallen, fallen_afar, left_floating;

typedef struct reaches {
    int of[SIDE][SIDE][DEPTH];
} reaches;

/* ---- The plain version ---- */

static bool touch(const cm_layer *lower, const cm_layer *upper)
{
    bool any = false;
    for (int c = 0; c < 4; c++)
        any |= lower->top[c] == upper->bottom[c];
    return any;
}

/* Pairs the corners of two columns by where they are on the plan. */
static bool join(const cm_layer *a, const cm_layer *b, int dx, int dz)
{
    static const int east[] = {0, 1, 1, 0}, south[] = {0, 0, 1, 1};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (east[i] == dx + east[j] && south[i] == dz + south[j] &&
                MAX(a->bottom[i], b->bottom[j]) <= MIN(a->top[i], b->top[j]))
                return true;
    return false;
}

static int offered(const cm_map *map, bool spans, const reaches *reach, int x, int z, int i)
{
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const cm_layer *layers = map_column(map, x, z).layers;
    CHECK(layers);
    const cm_layer *layer = &layers[i];
    bool solid = is_solid(map, layer);
    int best = material_of(map, layer)->anchored || face_lowest(layer->bottom) == 0 ? 0 : UNHELD;
    for (int j = i - 1; j >= 0; j--) {
        if (touch(&layers[j], layer) && (!solid || is_solid(map, &layers[j])))
            best = MIN(best, reach->of[x][z][j]);
        if (solid && is_solid(map, &layers[j]))
            break;
    }
    for (int s = 0; solid && spans && s < 4; s++) {
        int dx = steps[s][0], dz = steps[s][1];
        stack next = map_column(map, x + dx, z + dz);
        for (size_t j = 0; j < next.count; j++)
            if (is_solid(map, &next.layers[j]) && join(layer, &next.layers[j], dx, dz) &&
                reach->of[x + dx][z + dz][j] < material_of(map, layer)->span)
                best = MIN(best, reach->of[x + dx][z + dz][j] + 1);
    }
    return best;
}

static void find_reaches(const cm_map *map, bool no_span, reaches *reach)
{
    for (store_cursor w = cursor_over(&map->store, map_region(map)); cursor_next(&w);) {
        CHECK(w.stack.count <= DEPTH);
        for (size_t i = 0; i < w.stack.count; i++)
            reach->of[w.x][w.z][i] = UNHELD;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (store_cursor w = cursor_over(&map->store, map_region(map)); cursor_next(&w);)
            for (int i = 0; i < (int)w.stack.count; i++) {
                int best = offered(map, map->rules->spans && !no_span, reach, w.x, w.z, i);
                changed |= best != reach->of[w.x][w.z][i];
                reach->of[w.x][w.z][i] = best;
            }
    }
}

static void let_fall(const cm_map *map, column *pile, cm_layer layer)
{
    size_t rest = pile->count;
    while (rest && is_solid(map, &layer) && !is_solid(map, &pile->layers[rest - 1]))
        rest--;
    if (!rest && map->rules->floor == CM_FLOOR_VOID &&
        (!pile->count || face_lowest(pile->layers[0].bottom) > 0))
        return;
    cm_layer base = rest ? pile->layers[rest - 1] : (cm_layer){0}, was = layer;
    double gap[4], drop = INFINITY;
    for (int c = 0; c < 4; c++) {
        gap[c] = (double)was.bottom[c] - base.top[c];
        drop = MIN(drop, gap[c]);
    }
    for (int c = 0; c < 4; c++) {
        layer.bottom[c] =
            gap[c] == drop ? base.top[c] : fmaxf(base.top[c], (float)(was.bottom[c] - drop));
        layer.top[c] = was.top[c] == was.bottom[c] ? layer.bottom[c] : (float)(was.top[c] - drop);
    }
    fallen += drop > 0;
    if (drop > 0)
        column_carve(pile, &layer);
    column_insert(pile, column_place_for(pile, &layer), &layer);
}

static bool above_a_loss(const cm_map *map, stack before, stack after, int origin)
{
    for (int lower = 1; lower < origin; lower++) {
        bool stands = false;
        for (size_t i = 0; i < after.count; i++)
            stands |= (after.layers[i].reserved & TAG_ORIGIN) == lower &&
                      face_under(before.layers[lower - 1].top, after.layers[i].top);
        if (!stands && is_solid(map, &before.layers[lower - 1]))
            return true;
    }
    return false;
}

/* Checks one column of `result` against an edit that has run and has not settled. */
static void check_column_of(const cm_map *result, edit *edit, const reaches *before,
                            const reaches *after, int x, int z)
{
    static column now, pile;
    edit_take_column(edit, x, z, &now);
    pile.count = 0;
    for (size_t i = 0; i < now.count; i++) {
        int tag = now.layers[i].reserved, origin = tag & TAG_ORIGIN;
        bool unheld = after->of[x][z][i] == UNHELD;
        if (unheld && origin && !(tag & TAG_LIFTED) &&
            (before->of[x][z][origin - 1] != UNHELD ||
             above_a_loss(result, edit_column_before(edit, x, z), column_stack(&now), origin))) {
            fallen_afar += !journal_find(&edit->substep, x, z);
            let_fall(result, &pile, now.layers[i]);
        } else {
            left_floating += unheld;
            pile.layers[pile.count++] = now.layers[i];
        }
    }
    if (!stacks_equal(column_stack(&pile), map_column(result, x, z)))
        FAIL("column %d,%d is %s", x, z, scene_column(result, x, z));
}

/* ---- Random maps and commits ---- */

static const char *const materials[] = {"stone", "brick", "planks", "roof", "steel",    "glass",
                                        "water", "lava",  "steel",  "roof", "skystone", "ice"};

static const char *any_material(dice *d)
{
    return materials[dice_int(d, 0, COUNT_OF(materials) - 1)];
}

/* Wide decks, which lean on what they run into and on a few piers. */
static void add_decks(dice *d, cm_map *map, int steps)
{
    int width = map->header.width, height = map->header.height;
    for (int n = dice_int(d, 1, 5), i = 0; i < n; i++) {
        double y = dice_int(d, 1, 8 * steps) / (double)steps;
        scene_apply(map,
                    "{kind: set_layer, replace: true, region: [0,%d,%d,1], layer: {type: %s, "
                    "bottom: %g, top: %g}}",
                    dice_int(d, 0, height - 1), width, any_material(d), y, y + 0.5);
        scene_apply(map,
                    "{kind: set_layer, replace: true, region: [%d,0,1,%d], layer: {type: %s, "
                    "bottom: 0, top: %g}}",
                    dice_int(d, 0, width - 1), height, any_material(d), y);
    }
}

static cm_map *random_map(dice *d, int steps)
{
    cm_map *map = scene_random(d, (scene_recipe){.steps = steps,
                                                 .holes = dice_int(d, 0, 2) * 0.45,
                                                 .materials = {materials, COUNT_OF(materials)}});
    if (dice_chance(d, 0.6))
        scene_apply(map, "{kind: collapse}");
    add_decks(d, map, steps);
    scene_apply(map, "{kind: set_rules, floor: %s, spans: %s}",
                dice_chance(d, 0.25) ? "void" : "solid", dice_chance(d, 0.1) ? "false" : "true");
    return map;
}

static int random_change(dice *d, const cm_map *map, int steps, char *text, size_t size)
{
    int x = dice_int(d, 0, map->header.width - 1), z = dice_int(d, 0, map->header.height - 1);
    int rows = dice_chance(d, 0.3) ? map->header.height - z : 1, surface = dice_int(d, -2, 1);
    double y = dice_int(d, 0, 6 * steps) / (double)steps;
    const char *type = any_material(d);
    char rest[6][160];
    (void)snprintf(rest[0], 160, "remove_layer, surface: %d", surface);
    (void)snprintf(rest[1], 160, "retype_layer, surface: %d, type: %s", surface, type);
    (void)snprintf(rest[2], 160, "resize_layer, surface: %d, top: %g", surface, y);
    (void)snprintf(rest[3], 160, "resize_layer, surface: %d, bottom: %g", surface, y);
    (void)snprintf(rest[4], 160, "split_layer, surface: %d, y: %g", surface, y);
    (void)snprintf(rest[5], 160,
                   "set_layer, replace: true, layer: {type: %s, bottom: %g, top: [%g,%g,%g,%g]}",
                   type, y, y + 1, y + 1, y + 0.5, y);
    return snprintf(text, size, "{region: [%d,%d,1,%d], kind: %s},", x, z, rows,
                    rest[dice_int(d, 0, 7) % 6]);
}

static cm_commit *random_commit(dice *d, const cm_map *map, int steps)
{
    char text[1024] = "{kind: batch, commits: [";
    cm_commit *commit;
    for (int parts = dice_chance(d, 0.3) ? 2 : 1; parts > 0; parts--)
        CHECK(random_change(d, map, steps, text + strlen(text), 300) < 300);
    memcpy(text + strlen(text) - 1, "]}", 3);
    CHECK_OK(cm_commit_parse(text, &commit, &error));
    return commit;
}

/* ---- Tests ---- */

static void check_commit(cm_map *map, const cm_commit *commit, bool no_span)
{
    static reaches before, after;
    cm_apply_options options;
    cm_map *plain;
    edit edit;
    cm_apply_options_init(&options, sizeof options);
    options.no_span = no_span;
    CHECK_OK(cm_map_clone(map, &plain, &error));
    cm_status status = cm_map_apply(map, commit, &options, &error);
    edit_begin(&edit, plain, NULL, &error);
    if (status == CM_OK)
        find_reaches(plain, no_span, &before);
    CHECK_INT(status, commit_run(&edit, &commit->root));
    if (status == CM_OK)
        find_reaches(plain, no_span, &after);
    for (int z = 0; status == CM_OK && z < map->header.height; z++)
        for (int x = 0; x < map->header.width; x++)
            check_column_of(map, &edit, &before, &after, x, z);
    (void)edit_end(&edit, CM_REFUSED);
    cm_map_free(plain);
}

static void the_local_collapse_equals_the_plain_one(void)
{
    for (unsigned seed = 0; seed < 1000; seed++) {
        dice d = {seed};
        int steps = seed % 2 ? 4 : 10;
        cm_map *map = random_map(&d, steps);
        for (int i = 0; i < 40; i++) {
            check_context("seed %u, commit %d", seed, i);
            cm_commit *commit = random_commit(&d, map, steps);
            check_commit(map, commit, seed % 7 == 0);
            cm_commit_free(commit);
        }
        cm_map_free(map);
    }
    check_context("%ld fell, %ld afar; %ld floated", fallen, fallen_afar, left_floating);
    CHECK(fallen > 3000 && fallen_afar > 1000 && left_floating > 1000);
}

static void cross_off(void *context, cm_surface at)
{
    int *reach = &((reaches *)context)->of[at.x][at.z][at.layer];
    CHECK_INT(*reach, UNHELD);
    *reach = 0;
}

/* Checks the list of unheld layers, and gives its length. */
static int count_unheld(const cm_map *map, const cm_collapse_options *options)
{
    static reaches reach, rest;
    int count = 0;
    find_reaches(map, options->no_span, &reach);
    rest = reach;
    CHECK_OK(cm_map_list_unheld(map, options, cross_off, &rest, &error));
    for (store_cursor w = cursor_over(&map->store, options->region); cursor_next(&w);)
        for (size_t i = 0; i < w.stack.count; i++) {
            CHECK(rest.of[w.x][w.z][i] != UNHELD);
            count += reach.of[w.x][w.z][i] == UNHELD;
        }
    return count;
}

static void apply_as_text(cm_map *map, const cm_commit *commit)
{
    cm_buffer text = {0};
    cm_commit *read;
    CHECK_OK(cm_commit_write(commit, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_commit_parse(text.bytes, &read, &error));
    CHECK_OK(cm_map_apply(map, read, NULL, &error));
    cm_commit_free(read);
    cm_buffer_free(&text);
}

static void a_collapse_leaves_all_held_and_a_second_changes_nothing(void)
{
    for (unsigned seed = 0; seed < 400; seed++) {
        dice d = {seed};
        cm_map *map = random_map(&d, seed % 2 ? 4 : 10), *planned = scene_reload(map);
        cm_collapse_options options = {sizeof options, map_region(map), seed % 5 == 0};
        cm_region *part = &options.region;
        cm_commit *plan;
        check_context("seed %u", seed);
        if (seed % 3 == 0)
            *part = region_overlap(*part, (cm_region){part->width / 2, part->height / 3, 7, 9});
        CHECK_OK(cm_map_plan_collapse(map, &options, &plan, &error));
        CHECK_INT(plan != NULL, count_unheld(map, &options) > 0);
        if (plan)
            apply_as_text(planned, plan);
        for (int run = 0; run < 2; run++) {
            scene_apply(map, "{kind: collapse, region: [%d,%d,%d,%d], no_span: %s}", part->x,
                        part->z, part->width, part->height, options.no_span ? "true" : "false");
            CHECK(scene_same(map, planned));
            CHECK_INT(count_unheld(map, &options), 0);
        }
        cm_commit_free(plan);
        cm_map_free(planned);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(TEST(the_local_collapse_equals_the_plain_one),
                     TEST(a_collapse_leaves_all_held_and_a_second_changes_nothing));
}
