/* Panels as a map keeps them: laying and cutting, files, dumps, diffs, undo, crops and turns. */
#include "allocation.h"
#include "check.h"
#include "commit/transform.h"
#include "map/fixtures.h"
#include "map/pieces.h"
#include "random_commit.h"
#include "scene.h"

#include <stdlib.h>

static cm_error error;

static cm_map *flat(int32_t width, int32_t height)
{
    cm_map *map = scene_empty(width, height);
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                width, height);
    return map;
}

/* ---- What is at a point ---- */

typedef struct probe {
    cm_point at;
    cm_vertex along; /* only pieces that run this way count */
    const char *material;
    int found;
} probe;

static void try_piece(void *context, const cm_piece *piece)
{
    probe *probe = context;
    double dx = piece->ends.to.x - piece->ends.from.x, dz = piece->ends.to.z - piece->ends.from.z;
    double x = probe->at.x - piece->ends.from.x, z = probe->at.z - piece->ends.from.z;
    double t = (x * dx + z * dz) / (dx * dx + dz * dz);
    if (fabs(dx * probe->along.z - dz * probe->along.x) < 1e-9 && fabs(x * dz - z * dx) < 1e-9 &&
        t > 0 && t < 1 && probe->at.y > piece->bottom && probe->at.y < piece->top) {
        probe->material = piece->material->name;
        probe->found++;
    }
}

/* "air" if there is no piece. */
static const char *material_at(const cm_map *map, cm_point at, cm_vertex along)
{
    probe probe = {at, along, "air", 0};
    cm_map_list_pieces(map, NULL, try_piece, &probe);
    CHECK(probe.found < 2);
    return probe.material;
}

enum {
    STOPS = 12, /* evenly along a line */
    LEVELS = 5
};

/* The plain version is a table of what was last put on each stretch of a line, at each height. */
static void the_last_to_be_laid_or_cut_is_what_is_there(void)
{
    static const char *const materials[] = {"brick", "brick", "glass", "air"};
    static const cm_line lines[] = {{{0, 2}, {6, 2}},          {{6, 0}, {6, 3}},
                                    {{0, 6}, {6, 0}},          {{0.25, 0.5}, {5.875, 2.75}},
                                    {{1.5, 6}, {2.25, 0.375}}, {{0, 6}, {3, 6}}};
    dice d = {4};
    for (size_t round = 0; round < 10 * COUNT_OF(lines); round++) {
        cm_line line = lines[round % COUNT_OF(lines)];
        cm_vertex step = {(line.to.x - line.from.x) / STOPS, (line.to.z - line.from.z) / STOPS};
        int expected[STOPS][LEVELS] = {{0}};
        cm_map *map = flat(6, 6);
        for (int turn = 0; turn < 8; turn++) {
            int a = dice_int(&d, 0, STOPS), b = (a + dice_int(&d, 1, STOPS)) % (STOPS + 1);
            int low = dice_int(&d, 0, LEVELS - 1), high = dice_int(&d, low + 1, LEVELS);
            int which = dice_int(&d, 0, 3);
            (void)scene_try_afloat(
                map, &error,
                "{kind: %s%s, line: [[%.8f, %.8f], [%.8f, %.8f]], bottom: %d, top: %d}",
                which == 3 ? "remove_panel" : "set_panel, type: ",
                which == 3 ? "" : materials[which], line.from.x + a * step.x,
                line.from.z + a * step.z, line.from.x + b * step.x, line.from.z + b * step.z,
                1 + low, 1 + high);
            for (int i = MIN(a, b) * LEVELS; i < MAX(a, b) * LEVELS; i++)
                if (i % LEVELS >= low && i % LEVELS < high)
                    expected[i / LEVELS][i % LEVELS] = which + 1;
        }
        for (int i = 0; i < STOPS * LEVELS; i++) {
            int stop = i / LEVELS, which = expected[stop][i % LEVELS];
            double t = stop + dice_real(&d, 0.01, 0.99);
            cm_point at = {line.from.x + t * step.x, 1.5 + i % LEVELS, line.from.z + t * step.z};
            check_context("round %zu, at %g,%g,%g", round, at.x, at.y, at.z);
            CHECK_TEXT(material_at(map, at, step), which ? materials[which - 1] : "air");
        }
        cm_map_free(map);
    }
}

static void a_wall_is_the_same_however_it_was_drawn(void)
{
    cm_map *once = flat(9, 4), *in_parts = flat(9, 4);
    scene_apply(once, "{kind: set_panel, line: [[0,0], [9,3]], type: brick}");
    scene_apply(in_parts, "{kind: set_panel, line: [[9,3], [4.5,1.5], [7.5,2.5]], type: brick}");
    scene_apply(in_parts, "{kind: set_panel, line: [[-3,-1], [0.75,0.25], [0.75,0.25], [4.5,1.5]], "
                          "clip: true, type: BRICK, bottom: 1, top: 4}");
    CHECK(scene_same(once, in_parts));
    cm_map_free(in_parts);
    cm_map_free(once);
}

static void a_panel_that_follows_the_ground_leaves_no_gap_beneath(void)
{
    dice d = {5};
    for (int round = 0; round < 100; round++) {
        cm_map *map =
            scene_random(&d, (scene_recipe){5, 5, 1, .materials = {(const char *[]){"dirt"}, 1}});
        CHECK_OK(scene_try_afloat(
            map, &error, "{kind: set_panel, line: [[%g, 0], [%g, 5]], type: brick, height: 2}",
            dice_real(&d, 0.1, 2.4), dice_real(&d, 2.6, 4.9)));
        for (pieces near = pieces_kept_in(map, map_region(map), PANEL_PIECES); next_piece(&near);) {
            const piece *found = &near.found;
            const float *ground = map_column(map, found->home.x, found->home.z).layers->top;
            cm_line ends = line_ends(&found->line);
            double lowest = INFINITY;
            for (int i = 0; i <= 200; i++) {
                double y = cm_face_height(
                    ground, ends.from.x + (ends.to.x - ends.from.x) * i / 200 - found->home.x,
                    ends.from.z + (ends.to.z - ends.from.z) * i / 200 - found->home.z);
                lowest = fmin(lowest, y);
                if (i == 100)
                    CHECK_NEAR(found->top, y + 2, 1e-5);
            }
            CHECK(found->bottom <= lowest + 1e-9 && found->bottom > lowest - 0.05);
        }
        cm_map_free(map);
    }
}

/* ---- Random play ---- */

static cm_map *rough_land(dice *d)
{
    return scene_random(d, (scene_recipe){11, 9, 2, 4, .holes = 0.05});
}

static void check_text_and_bytes(const cm_map *map)
{
    cm_buffer text = {0};
    cm_map *again = scene_reload(map);
    CHECK(scene_same(map, again));
    cm_map_free(again);
    CHECK_OK(cm_map_dump(map, CM_FORMAT_JSON, NULL, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_map_rebuild(text.bytes, text.size, "dump", &again, &error));
    CHECK(scene_same(map, again));
    cm_map_free(again);
    cm_buffer_free(&text);
}

static void check_diff(const cm_map *from, const cm_map *to)
{
    cm_commit *diff, *read;
    cm_buffer text = {0};
    cm_map *made = scene_reload(from);
    CHECK_OK(cm_map_diff(from, to, &diff, &error));
    CHECK_OK(cm_commit_write(diff, cm_buffer_sink(&text), &error));
    CHECK_OK(cm_commit_parse(text.bytes, &read, &error));
    CHECK_OK(cm_map_apply(made, read, NULL, &error));
    CHECK(scene_same(made, to));
    cm_commit_free(read);
    cm_commit_free(diff);
    cm_buffer_free(&text);
    cm_map_free(made);
}

/* The indices, against a scan of the records. */
static void check_indices(const cm_map *map, cm_region region)
{
    pieces kept = pieces_kept_in(map, region, PANEL_PIECES),
           touching = pieces_touching(map, region, PANEL_PIECES);
    const column_pieces *record;
    cm_column named = {0};
    for (size_t i = 0; (record = map_record(map, RECORD_PIECES, i)); i++) {
        bool has_name = false;
        for (size_t n = 0; n < record->pieces.count; n++) {
            piece wanted = piece_from_record(map, record, n);
            has_name |= same_text(wanted.name, "p1");
            CHECK(!region_holds(region, record->x, record->z) ||
                  (next_piece(&kept) && piece_order(&kept.found, &wanted) == 0));
            CHECK(!line_meets_box(&wanted.line, region_box(region)) ||
                  (next_piece(&touching) && piece_order(&touching.found, &wanted) == 0));
        }
        CHECK(!has_name || (next_panel_column(map, "p1", &named) && named.x++ == record->x &&
                            named.z == record->z));
    }
    CHECK(!next_piece(&kept) && !next_piece(&touching) && !next_panel_column(map, "p1", &named));
}

static cm_region random_region(dice *d, const cm_map *map)
{
    cm_region region = {.x = dice_int(d, 0, map->header.width - 1)};
    region.z = dice_int(d, 0, map->header.height - 1);
    region.width = dice_int(d, 1, map->header.width - region.x);
    region.height = dice_int(d, 1, map->header.height - region.z);
    return region;
}

static void panels_go_through_files_dumps_diffs_and_undo(void)
{
    dice d = {6};
    for (int round = 0; round < 25; round++) {
        cm_map *map = rough_land(&d), *first = scene_reload(map), *last;
        cm_history *history;
        CHECK_OK(cm_history_new(map, NULL, &history, &error));
        check_context("round %d", round);
        for (int turn = 0; turn < 40; turn++) {
            scene_try_logged(history, "%s",
                             (turn % 4 == 3 ? random_commit_text : random_panel_text)(&d, map, 4));
            check_indices(map, random_region(&d, map));
        }
        CHECK(map_record_count(map, RECORD_PIECES));
        check_text_and_bytes(map);
        check_diff(first, map);
        check_diff(map, first);
        CHECK_OK(cm_map_clone(map, &last, &error));
        while (cm_history_undo(history, NULL, &error) == CM_OK)
            check_indices(map, map_region(map));
        CHECK(scene_same(map, first) && !map_has_pieces(map));
        while (cm_history_redo(history, NULL, &error) == CM_OK)
            continue;
        CHECK(scene_same(map, last));
        check_indices(last, map_region(map));
        cm_history_free(history);
        cm_map_free(last);
        cm_map_free(first);
        cm_map_free(map);
    }
}

static void pieces_are_found_on_the_largest_map(void)
{
    dice d = {7};
    cm_map *map = scene_empty(CM_MAX_SIDE, CM_MAX_SIDE);
    for (int32_t at = 1; at < CM_MAX_SIDE; at = 2 * at + 1) {
        scene_apply(
            map, "{kind: set_panel, name: p%d, line: [[%d, %d], [%d, %d]], type: steel, bottom: 0}",
            at % 7, at, at / 2, 2 * at + 1, at / 2);
        check_indices(map, map_region(map));
        check_indices(map, random_region(&d, map));
    }
    cm_map_free(map);
}

/* ---- Crops and turns ---- */

/* Whether a map has a piece, of a panel or a closed door, that is another's once that is moved. */
static bool has_moved_piece(const cm_map *map, const piece *original, const transform *how)
{
    cm_line ends = line_ends(&original->line);
    cm_vertex a = transform_vertex(how, ends.from), b = transform_vertex(how, ends.to);
    for (pieces near = pieces_kept_in(map, map_region(map), SOLID_PIECES); next_piece(&near);) {
        cm_line own = line_ends(&near.found.line);
        double forward = hypot(own.from.x - a.x, own.from.z - a.z) +
                         hypot(own.to.x - b.x, own.to.z - b.z),
               back = hypot(own.from.x - b.x, own.from.z - b.z) +
                      hypot(own.to.x - a.x, own.to.z - a.z);
        if (fmin(forward, back) < 1e-9 && near.found.bottom == original->bottom &&
            near.found.top == original->top && pieces_alike(&near.found, original))
            return true;
    }
    return false;
}

/* `moved` holds just the pieces that have their middle in the region that `how` takes. */
static void check_moved(const cm_map *map, const cm_map *moved, const transform *how)
{
    int count = 0;
    for (pieces near = pieces_kept_in(map, map_region(map), SOLID_PIECES); next_piece(&near);) {
        cm_line ends = line_ends(&near.found.line);
        double x = (ends.from.x + ends.to.x) / 2 - how->from.x,
               z = (ends.from.z + ends.to.z) / 2 - how->from.z;
        if (x < 0 || z < 0 || x > how->from.width || z > how->from.height)
            continue;
        CHECK(has_moved_piece(moved, &near.found, how));
        count++;
    }
    for (pieces near = pieces_kept_in(moved, map_region(moved), SOLID_PIECES); next_piece(&near);)
        count--;
    CHECK_INT(count, 0);
}

static void a_crop_keeps_what_is_in_it_or_on_its_edge(void)
{
    dice d = {8};
    for (int round = 0; round < 150; round++) {
        cm_map *map = flat(7, 6), *cropped;
        for (int turn = 0; turn < 15; turn++)
            (void)scene_try_afloat(map, &error, "%s", random_panel_text(&d, map, 4));
        cm_region region = random_region(&d, map);
        check_context("round %d", round);
        CHECK_OK(cm_map_crop(map, region, &cropped, &error));
        check_moved(map, cropped, &(transform){.from = region});
        check_text_and_bytes(cropped);
        cm_map_free(cropped);
        cm_map_free(map);
    }
}

static void a_crop_clips_the_lines_of_timed_events(void)
{
    const char *wait = "{kind: wait}";
    cm_map *map = flat(9, 6), *early, *late;
    scene_apply(map, "{kind: field_event, after: 1, commits: ["
                     "{kind: set_panel, line: [[0,1], [9,4.5]], type: brick},"
                     "{kind: set_panel, line: [[0,0], [1,0]], type: brick},"
                     "{kind: set_aperture, name: d, line: [[2.5,2], [4,2.55]], carve: true}]}");
    CHECK_OK(cm_map_crop(map, (cm_region){3, 1, 4, 4}, &early, &error));
    scene_apply(early, "%s", wait);
    scene_apply(map, "%s", wait);
    CHECK(map_has_pieces(early) && cm_map_find_aperture(early, "d"));
    CHECK_OK(cm_map_crop(map, (cm_region){3, 1, 4, 4}, &late, &error));
    check_moved(early, late, &(transform){.from = map_region(early)});
    cm_map_free(late);
    cm_map_free(early);
    cm_map_free(map);
}

static void turned_commits_give_the_turned_map(void)
{
    dice d = {9};
    cm_apply_options afloat = {sizeof afloat, .no_collapse = true};
    for (int round = 0; round < 200; round++) {
        cm_map *map = flat(7, 5), *turned = round % 2 ? flat(5, 7) : flat(7, 5);
        transform how = {map_region(map), {round & 4, (uint8_t)(round % 4)}, 0, 0};
        for (int turn = 0; turn < 15; turn++) {
            cm_commit *commit;
            const char *text = random_panel_text(&d, map, 4);
            check_context("round %d: %s", round, text);
            CHECK_OK(cm_commit_parse(text, &commit, &error));
            cm_status status = cm_map_apply(map, commit, &afloat, &error);
            CHECK(transform_commit(&how, NULL, &commit->root));
            CHECK_INT(cm_map_apply(turned, commit, &afloat, &error), status);
            cm_commit_free(commit);
            check_moved(map, turned, &how);
        }
        cm_map_free(turned);
        cm_map_free(map);
    }
}

/* ---- Secret doors ---- */

static void a_team_is_given_the_wall_that_a_secret_door_was_cut_from(void)
{
    static const char *const doors[] = {"line: [[2,1], [2,2]]",
                                        "line: [[2,2.25], [2,3.5]], y: 2, height: 1",
                                        "line: [[2,1], [2,2]], height: 3",
                                        "line: [[3.3,1], [4.3,1.3]]",
                                        "region: [5,4,1,1], y: 1, height: 2",
                                        "region: [5,4,1,1], y: 1.5, height: 2",
                                        "region: [5,4,1,1], y: 2, height: 2"};
    for (size_t i = 0; i < COUNT_OF(doors); i++) {
        cm_map *map = flat(9, 6), *plain, *known;
        scene_apply(
            map, "{kind: set_panel, name: w, line: [[2,0], [2,6]], type: masonry, thickness: 0.4}");
        scene_apply(map, "{kind: set_panel, line: [[2,0], [2,6]], type: brick, bottom: 4}");
        scene_apply(map, "{kind: set_panel, line: [[3,0.90625], [9,2.6875]], type: timber}");
        scene_apply(
            map,
            "{kind: set_layer, region: [4,4,3,1], layer: {type: concrete, bottom: 1, top: 4}}");
        plain = scene_reload(map);
        check_context("%s", doors[i]);
        scene_apply(map, "{kind: set_aperture, name: d, %s, carve: true, secret: true}", doors[i]);
        scene_apply(map, "{kind: field_event, after: 9, commits: [{kind: set_aperture, name: d, "
                         "closed: false}]}");
        CHECK_OK(cm_map_known_to(map, "red", &known, &error));
        CHECK(scene_same(known, plain) && !scene_same(map, plain));
        cm_map_free(known);
        scene_apply(map, "{kind: set_aperture, name: d, closed: false}");
        CHECK_OK(cm_map_known_to(map, "red", &known, &error));
        CHECK(scene_same(known, map));
        cm_map_free(known);
        cm_map_free(plain);
        cm_map_free(map);
    }
}

/* ---- Without memory ---- */

static cm_status work_on(cm_map *map, const cm_commit *commit, const cm_buffer *bytes)
{
    cm_map *made;
    TRY(cm_map_load(bytes->bytes, bytes->size, &made, &error));
    cm_map_free(made);
    TRY(cm_map_crop(map, (cm_region){1, 0, 8, 2}, &made, &error));
    cm_map_free(made);
    TRY(cm_map_known_to(map, "red", &made, &error));
    cm_map_free(made);
    return cm_map_apply(map, commit, NULL, &error);
}

static void a_failed_allocation_changes_nothing(void)
{
    cm_map *map = flat(10, 3);
    cm_commit *commit;
    scene_apply(map, "{kind: set_panel, name: w, line: [[1,1], [4,1]], type: brick}");
    scene_apply(map,
                "{kind: set_aperture, name: d, line: [[2,1], [3,1]], carve: true, secret: true}");
    cm_buffer bytes = scene_bytes(map);
    CHECK_OK(cm_commit_parse("{kind: batch, commits: ["
                             "{kind: set_panel, name: w, line: [[6,0], [9,2]], type: planks},"
                             "{kind: set_aperture, name: e, line: [[7.5,1], [9,2]], carve: true}]}",
                             &commit, &error));
    size_t successes = 0;
    for (;; successes++) {
        allocation_fail_after(successes);
        cm_status status = work_on(map, commit, &bytes);
        if (!allocation_restore())
            break;
        CHECK_FAILS(status, CM_NO_MEMORY, "out of memory");
        CHECK(scene_saves_as(map, &bytes));
        check_indices(map, map_region(map));
    }
    CHECK(successes > 50 && cm_map_find_aperture(map, "e"));
    cm_commit_free(commit);
    cm_buffer_free(&bytes);
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(
        TEST(the_last_to_be_laid_or_cut_is_what_is_there),
        TEST(a_wall_is_the_same_however_it_was_drawn),
        TEST(a_panel_that_follows_the_ground_leaves_no_gap_beneath),
        TEST(panels_go_through_files_dumps_diffs_and_undo),
        TEST(pieces_are_found_on_the_largest_map), TEST(a_crop_keeps_what_is_in_it_or_on_its_edge),
        TEST(a_crop_clips_the_lines_of_timed_events), TEST(turned_commits_give_the_turned_map),
        TEST(a_team_is_given_the_wall_that_a_secret_door_was_cut_from),
        TEST(a_failed_allocation_changes_nothing));
}
