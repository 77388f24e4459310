/* Support and collapse among panels: against a plain model, the whole-map collapse, and the same
 * site turned and mirrored. */
#include "allocation.h"
#include "check.h"
#include "crags.h"
#include "panel_site.h"
#include "world/loose_parts.h"

#include <math.h>

#define TINY 1e-9
enum {
    MOST_PARTS = 1000,
    NOT_HELD = 99
};

static cm_error error;
static const char *const stuffs[] = {"stone", "brick", "planks", "glass", "roof", "timber"};

static panel_site site_for(unsigned seed, int view)
{
    return (panel_site){{seed}, view, {stuffs, COUNT_OF(stuffs)}};
}

/* ---- The plain model: every pair, in floating point ---- */

typedef struct model_part {
    const cm_layer *layer; /* or else a piece */
    cm_piece piece;
    cm_surface at;
    int reach;
} model_part;

typedef struct support_model {
    size_t count;
    model_part parts[MOST_PARTS];
    uint8_t cost[MOST_PARTS][MOST_PARTS]; /* of leaning on another: 0, 1 or NOT_HELD */
} support_model;

static cm_vertex along(cm_line line, double t)
{
    return (cm_vertex){line.from.x + t * (line.to.x - line.from.x),
                       line.from.z + t * (line.to.z - line.from.z)};
}

static double side_of(cm_line line, cm_vertex point)
{
    return (line.to.x - line.from.x) * (point.z - line.from.z) -
           (line.to.z - line.from.z) * (point.x - line.from.x);
}

static double share_of(cm_line line, cm_vertex point)
{
    double dx = line.to.x - line.from.x, dz = line.to.z - line.from.z;
    return ((point.x - line.from.x) * dx + (point.z - line.from.z) * dz) / (dx * dx + dz * dz);
}

/* 0 if they are apart, 1 if they share a point, and 2 if a length. */
static int lines_share(cm_line a, cm_line b)
{
    double one = side_of(a, b.from), other = side_of(a, b.to);
    if (fabs(one) < TINY && fabs(other) < TINY) {
        double s = share_of(a, b.from), t = share_of(a, b.to);
        double length = fmin(fmax(s, t), 1) - fmax(fmin(s, t), 0);
        return (length > -TINY) + (length > TINY);
    }
    double t = one / (one - other), s = share_of(a, along(b, t));
    return t > -TINY && t < 1 + TINY && s > -TINY && s < 1 + TINY;
}

static int piece_on_piece(const cm_piece *a, const cm_piece *b)
{
    int shared = a->bottom > b->top + CM_SLACK || b->bottom > a->top + CM_SLACK
                     ? 0
                     : lines_share(a->ends, b->ends);
    bool lintel = a->bottom - b->bottom >= 1 - CM_SLACK && a->top <= b->top + CM_SLACK;
    return !shared ? NOT_HELD : !(lintel || (shared == 2 && a->bottom > b->bottom));
}

/* Tries a piece's ends, and where it crosses the column's diagonals. */
static int piece_and_layer(const cm_piece *piece, const model_part *solid, bool piece_leans)
{
    double x = solid->at.x, z = solid->at.z, low = INFINITY, high = -INFINITY, places[4] = {0, 1};
    const cm_line diagonals[] = {{{x, z}, {x + 1, z + 1}}, {{x + 1, z}, {x, z + 1}}};
    int ends_in = 0;
    for (int i = 0; i < 4; i++) {
        if (i >= 2)
            places[i] = side_of(diagonals[i - 2], piece->ends.from) /
                        (side_of(diagonals[i - 2], piece->ends.from) -
                         side_of(diagonals[i - 2], piece->ends.to));
        cm_vertex at = along(piece->ends, places[i]);
        if (!(places[i] >= 0 && places[i] <= 1) ||
            fmax(fabs(at.x - x - 0.5), fabs(at.z - z - 0.5)) > 0.5 + TINY)
            continue;
        ends_in += i < 2;
        at = (cm_vertex){fmin(fmax(at.x - x, 0), 1), fmin(fmax(at.z - z, 0), 1)};
        low = fmin(low, cm_face_height(solid->layer->bottom, at.x, at.z));
        high = fmax(high, cm_face_height(solid->layer->top, at.x, at.z));
    }
    if (piece->bottom > high + CM_SLACK || piece->top < low - CM_SLACK)
        return NOT_HELD;
    if (piece_leans)
        return !(ends_in == 2 && piece->bottom >= low);
    return !(ends_in == 2 && piece->top <= high + CM_SLACK &&
             piece->bottom < face_lowest(solid->layer->bottom));
}

static int layer_on_layer(const model_part *a, const model_part *b)
{
    int32_t dx = b->at.x - a->at.x, dz = b->at.z - a->at.z;
    for (int i = 0; i < 4; i++) {
        if (!dx && !dz && b->at.layer == a->at.layer - 1 && a->layer->bottom[i] == b->layer->top[i])
            return 0;
        for (int j = 0; j < 4 && abs(dx) + abs(dz) == 1; j++)
            if (corner_dx(i) == dx + corner_dx(j) && corner_dz(i) == dz + corner_dz(j) &&
                MAX(a->layer->bottom[i], b->layer->bottom[j]) <=
                    MIN(a->layer->top[i], b->layer->top[j]))
                return 1;
    }
    return NOT_HELD;
}

static int cost_of_leaning(const model_part *a, const model_part *b)
{
    if (abs(a->at.x - b->at.x) > 2 || abs(a->at.z - b->at.z) > 2)
        return NOT_HELD;
    if (a->layer)
        return b->layer ? layer_on_layer(a, b) : piece_and_layer(&b->piece, a, false);
    return b->layer ? piece_and_layer(&a->piece, b, true) : piece_on_piece(&a->piece, &b->piece);
}

static void list_parts(const cm_map *map, support_model *model)
{
    static listed_pieces list;
    list_all_pieces(map, &list);
    model->count = 0;
    for (store_cursor at = cursor_over(&map->store, map_region(map)); cursor_next(&at);)
        for (int32_t i = 0; i < (int32_t)at.stack.count; i++)
            model->parts[model->count++] =
                (model_part){&at.stack.layers[i], .at = {at.x, at.z, i},
                             .reach = face_lowest(at.stack.layers[i].bottom) == 0 ? 0 : NOT_HELD};
    CHECK(model->count + list.count <= MOST_PARTS);
    int32_t index = 0;
    for (const cm_piece *p = list.items; p < list.items + list.count; p++) {
        index = p > list.items && p[-1].x == p->x && p[-1].z == p->z ? index + 1 : 0;
        model->parts[model->count++] =
            (model_part){NULL, *p, {p->x, p->z, index}, p->bottom == 0 ? 0 : NOT_HELD};
    }
}

static void solve(const cm_map *map, bool no_span, support_model *model)
{
    list_parts(map, model);
    for (size_t i = 0; i < model->count; i++)
        for (size_t j = 0; j < model->count; j++)
            model->cost[i][j] = (uint8_t)cost_of_leaning(&model->parts[i], &model->parts[j]);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < model->count; i++) {
            model_part *own = &model->parts[i];
            int span =
                no_span ? 0
                        : (own->layer ? material_of(map, own->layer) : own->piece.material)->span;
            for (size_t j = 0; j < model->count; j++) {
                int reach = model->parts[j].reach + model->cost[i][j];
                if (reach < own->reach && (!model->cost[i][j] || reach <= span)) {
                    own->reach = reach;
                    changed = true;
                }
            }
        }
    }
}

/* ---- Tests ---- */

static bool has_key(const uint64_t *keys, size_t count, cm_surface at)
{
    while (count && keys[count - 1] != surface_key(at))
        count--;
    return count;
}

static void support_equals_the_plain_model(void)
{
    static support_model model;
    long unheld = 0, hanging = 0;
    for (unsigned seed = 0; seed < effort(150); seed++) {
        panel_site site = site_for(seed, 0);
        cm_map *map = site_build(&site);
        loose_parts loose = {0};
        for (int i = 0; i < 4; i++)
            (void)scene_try_afloat(map, &error, "%s", site_harm(&site));
        solve(map, seed % 5 == 0, &model);
        CHECK_OK(find_unheld(map, map_region(map), seed % 5 == 0, &loose, &error));
        for (const model_part *part = model.parts; part < model.parts + model.count; part++) {
            check_context("seed %u, %s %d,%d:%d", seed, part->layer ? "layer" : "piece", part->at.x,
                          part->at.z, part->at.layer);
            CHECK_INT(part->layer ? has_key(loose.layers.items, loose.layers.count, part->at)
                                  : has_key(loose.pieces.items, loose.pieces.count, part->at),
                      part->reach == NOT_HELD);
            unheld += part->reach == NOT_HELD;
            hanging += part->reach > 1 && part->reach < NOT_HELD;
        }
        loose_parts_free(&loose);
        cm_map_free(map);
    }
    CHECK(unheld > 1000 && hanging > 300);
}

/* A fire settles at each tick, so it is left out. */
static void the_local_collapse_equals_the_whole_one(void)
{
    long collapses = 0;
    for (unsigned seed = 0; seed < effort(200); seed++) {
        panel_site site = site_for(seed, 0);
        cm_map *map = site_build(&site), *whole;
        scene_apply(map, "{kind: collapse}");
        for (int i = 0; i < 15; i++) {
            const char *harm = site_harm(&site);
            cm_commit *plan;
            check_context("seed %u: %s", seed, harm);
            if (strstr(harm, "fire"))
                continue;
            CHECK_OK(cm_map_clone(map, &whole, &error));
            CHECK_INT(scene_try(map, &error, "%s", harm),
                      scene_try_afloat(whole, &error, "%s", harm));
            CHECK_OK(cm_map_plan_collapse(whole, NULL, &plan, &error));
            if (plan)
                CHECK_OK(cm_map_apply(whole, plan, NULL, &error));
            collapses += plan != NULL;
            CHECK(cm_map_hash(map) == cm_map_hash(whole));
            cm_commit_free(plan);
            cm_map_free(whole);
        }
        cm_map_free(map);
    }
    CHECK(collapses > 200);
}

/* A sum over the pieces and layers of a map, each turned to the site's view. */
static double fingerprint(const cm_map *map, const panel_site *site)
{
    static listed_pieces list;
    double sum = 0;
    list_all_pieces(map, &list);
    for (const cm_piece *p = list.items; p < list.items + list.count; p++) {
        cm_vertex at = site_point(site, along(p->ends, 0.5).x, along(p->ends, 0.5).z);
        sum += sin(at.x + 3 * at.z + 5 * p->bottom + 7 * p->top + p->integrity);
    }
    for (store_cursor w = cursor_over(&map->store, map_region(map)); cursor_next(&w);) {
        cm_vertex at = site_point(site, w.x + 0.5, w.z + 0.5);
        for (const cm_layer *layer = w.stack.layers; layer < w.stack.layers + w.stack.count;
             layer++)
            sum += cos(at.x + 3 * at.z + 5 * face_centre(layer->top) + layer->integrity);
    }
    return sum;
}

static void turned_and_mirrored_sites_agree(void)
{
    for (unsigned seed = 0; seed < effort(100); seed++) {
        panel_site plain = site_for(seed, 0), turned = site_for(seed, 1 + (int)(seed % 7));
        cm_map *one = site_build(&plain), *other = site_build(&turned);
        for (int i = 0; i < 12; i++) {
            const char *(*next)(panel_site *) = i % 4 ? site_harm : site_addition;
            cm_status status = scene_try(one, &error, "%s", next(&plain));
            const char *commit = next(&turned);
            check_context("seed %u: %s", seed, commit);
            CHECK_INT(scene_try(other, &error, "%s", commit), status);
            CHECK_NEAR(fingerprint(other, &plain), fingerprint(one, &turned), 1e-4);
        }
        cm_map_free(one);
        cm_map_free(other);
    }
}

/* With units, doors and links. */
static cm_map *peopled_site(panel_site *site)
{
    cm_map *map = site_build(site);
    for (int i = 0; i < 10; i++) {
        int x = dice_int(&site->d, 0, SITE_SIDE - 2), z = dice_int(&site->d, 0, SITE_SIDE - 2);
        (void)scene_try(map, &error,
                        "{kind: place_unit, unit: u%d, at: [%d,%d], hp: 9999, size: %d}", i, x, z,
                        1 + i % 4 / 3);
        (void)scene_try(map, &error, "{kind: set_link, name: l%d, from: [%d,%d], to: [%d,%d]}", i,
                        x, z, z, x);
        (void)scene_try(map, &error,
                        "{kind: set_aperture, name: d%d, line: [[%d,%d], [%d,%d]], closed: true, "
                        "hp: 250, carve: %s}",
                        i, x | 1, z, (x | 1) + i % 3 / 2, z + 1, i % 2 ? "true" : "false");
    }
    return map;
}

static void no_unit_ends_with_a_piece_across_it(void)
{
    long collisions = 0;
    for (unsigned seed = 0; seed < effort(150); seed++) {
        panel_site site = site_for(seed, 0);
        cm_map *map = peopled_site(&site);
        for (int i = 0; i < 15; i++) {
            const char *commit = (i % 3 ? site_harm : site_addition)(&site);
            const token *unit;
            check_context("seed %u: %s", seed, commit);
            bool collides = scene_try(map, &error, "%s", commit) != CM_OK &&
                            error.reason == CM_REASON_COLLISION;
            CHECK(!collides || i % 3 == 0);
            collisions += collides;
            for (size_t n = 0; (unit = map_record(map, RECORD_TOKEN, n)); n++)
                CHECK(unit->token.kind != CM_TOKEN_UNIT ||
                      !piece_across_unit(map, unit, SOLID_PIECES, &(piece){0}));
        }
        cm_map_free(map);
    }
    CHECK(collisions > 30);
}

static void a_failed_allocation_changes_nothing(void)
{
    for (unsigned seed = 0; seed < effort(25); seed++) {
        panel_site site = site_for(seed, 0);
        cm_map *map = peopled_site(&site);
        uint64_t hash = cm_map_hash(map);
        cm_commit *commit;
        CHECK_OK(
            cm_commit_parse(seed % 8 ? site_harm(&site) : "{kind: collapse}", &commit, &error));
        for (size_t n = 0;; n += 1 + n / 64) {
            check_context("seed %u, allocation %zu", seed, n);
            allocation_fail_after(n);
            cm_status status = cm_map_apply(map, commit, NULL, &error);
            if (!allocation_restore())
                break;
            CHECK(status == CM_NO_MEMORY && cm_map_hash(map) == hash);
        }
        cm_commit_free(commit);
        cm_map_free(map);
    }
}

static void undo_gives_back_the_very_bytes(void)
{
    for (unsigned seed = 0; seed < effort(40); seed++) {
        panel_site site = site_for(seed, 0);
        cm_map *map = peopled_site(&site);
        cm_buffer before = scene_bytes(map);
        cm_history *history;
        check_context("seed %u", seed);
        CHECK_OK(cm_history_new(map, NULL, &history, &error));
        for (int i = 0; i < 12; i++)
            scene_try_logged(history, "%s", site_harm(&site));
        cm_map_free(scene_reload(map));
        for (int i = 0; i < 12; i++)
            scene_try_logged(history, "{kind: undo}");
        CHECK(scene_saves_as(map, &before));
        cm_history_free(history);
        cm_buffer_free(&before);
        cm_map_free(map);
    }
}

/* Each tread rests on the riser before it, so the way to the ground is as long as the map. */
static void a_very_long_stair_stands_and_falls(void)
{
    const int32_t steps = 5000;
    cm_map *map = scene_empty(steps, 1);
    cm_commit *plan;
    for (int32_t x = 0; x < steps; x++)
        scene_apply(
            map,
            "{kind: batch, commits: [{kind: set_layer, region: [%d,0,1,1], layer: {type: stone, "
            "bottom: %.7f, top: %.7f}},"
            "{kind: set_panel, line: [[%d,0], [%d,1]], type: stone, bottom: %.7f, top: %.7f}]}",
            steps - 1 - x, x / 64.0, x / 64.0 + 1 / 128.0, steps - 1 - x, steps - 1 - x,
            x / 64.0 + 1 / 128.0, (x + 1) / 64.0);
    CHECK_OK(cm_map_plan_collapse(map, NULL, &plan, &error));
    CHECK(!plan);
    scene_apply(map, "{kind: remove_layer, region: [%d,0,1,1]}", steps - 1);
    CHECK_INT(map_record_count(map, RECORD_PIECES), 0);
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..0.0078125");
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(support_equals_the_plain_model), TEST(the_local_collapse_equals_the_whole_one),
        TEST(turned_and_mirrored_sites_agree), TEST(no_unit_ends_with_a_piece_across_it),
        TEST(a_failed_allocation_changes_nothing), TEST(undo_gives_back_the_very_bytes),
        TEST(a_very_long_stair_stands_and_falls));
}
