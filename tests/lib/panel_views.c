/* Text views of panels: a plan has as many rooms as its map, and every view keeps to its line. */
#include "allocation.h"
#include "check.h"
#include "random_commit.h"
#include "scene.h"

#include <string.h>

enum {
    LARGEST_SIDE = 12,
    PAGE_LINES = 256,
    PAGE_WIDTH = 256
};

typedef struct printed_page {
    char lines[PAGE_LINES][PAGE_WIDTH];
    int line, position;
} printed_page;

static int print_to_page(void *context, const void *bytes, size_t size)
{
    printed_page *page = context;
    for (const char *at = bytes; size--; at++) {
        CHECK(page->line < PAGE_LINES - 1 && page->position < PAGE_WIDTH - 1);
        if (*at != '\n')
            page->lines[page->line][page->position++] = *at;
        else
            page->line++, page->position = 0;
    }
    return 0;
}

static cm_status print_view(const cm_map *map, cm_view_options view, printed_page *page,
                            cm_error *error)
{
    view.struct_size = sizeof view;
    memset(page, 0, sizeof *page);
    return cm_map_view(map, &view, (cm_sink){print_to_page, page}, error);
}

/* The first that starts so. */
static int find_line(const printed_page *page, const char *start)
{
    int line = 0;
    while (line < page->line && strncmp(page->lines[line], start, strlen(start)) != 0)
        line++;
    CHECK(line < page->line);
    return line;
}

static bool fill_room(printed_page *page, int line, int position)
{
    char *at = &page->lines[line][position];
    if (position < 3 || !*at || !strchr(". ", *at))
        return false;
    *at = '#';
    for (int side = CM_NORTH; side <= CM_WEST; side++)
        (void)fill_room(page, line + side_dz(side), position + side_dx(side));
    return true;
}

static int rooms_on_page(printed_page *page)
{
    int rooms = 0;
    for (int line = find_line(page, " x ") + 1; line < find_line(page, " z"); line++)
        for (int position = 0; position < PAGE_WIDTH; position++)
            rooms += fill_room(page, line, position);
    return rooms;
}

/* Walls the map round, and some sides within it. Gives the number of rooms. */
static int build_rooms(dice *d, cm_map *map, int width, int height)
{
    int room_of[LARGEST_SIDE * LARGEST_SIDE], rooms = width * height;
    scene_apply(map,
                "{kind: set_layer, region: [0,0,%d,%d], layer: {type: stone, bottom: 0, top: 1}}",
                width, height);
    scene_apply(map, "{kind: set_panel, type: brick, line: [[0,0],[%d,0],[%d,%d],[0,%d],[0,0]]}",
                width, width, height, height);
    for (int i = 0; i < width * height; i++)
        room_of[i] = i;
    for (int i = 0; i < 2 * width * height; i++) {
        int x = i / 2 % width, z = i / 2 / width, west = i % 2;
        if (west ? x == 0 : z == 0)
            continue;
        if (dice_chance(d, 0.55)) {
            scene_apply(map, "{kind: set_panel, type: %s, line: [[%d,%d],[%d,%d]], height: %d}",
                        dice_chance(d, 0.2) ? "glass" : "brick", x, z, x + !west, z + west,
                        dice_chance(d, 0.2) ? 1 : 3);
            continue;
        }
        int kept = room_of[i / 2], joined = room_of[i / 2 - (west ? 1 : width)];
        rooms -= kept != joined;
        for (int j = 0; j < width * height; j++)
            room_of[j] = room_of[j] == joined ? kept : room_of[j];
    }
    return rooms;
}

static void a_plan_has_the_rooms_of_its_map(void)
{
    static printed_page page;
    cm_error error;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        dice d = {seed};
        int width = dice_int(&d, 8, LARGEST_SIDE), height = dice_int(&d, 1, 9);
        cm_map *map = scene_empty(width, height);
        int rooms = build_rooms(&d, map, width, height);
        for (int characters = 2; characters <= 3; characters++) {
            check_context("seed %d, %d characters to a column", (int)seed, characters);
            CHECK_OK(print_view(map, (cm_view_options){.line_width = 4 + characters * width}, &page,
                                &error));
            CHECK_INT(strlen(page.lines[find_line(&page, " x ") + 1]), 4 + characters * width);
            CHECK_INT(rooms_on_page(&page), rooms);
        }
        cm_map_free(map);
    }
}

static cm_view_options random_view(dice *d, const cm_map *map)
{
    int32_t x = dice_int(d, 0, 2), z = dice_int(d, 0, 2);
    cm_region region = {x, z, map->header.width - x - dice_int(d, 0, 2),
                        map->header.height - z - dice_int(d, 0, 2)};
    return (cm_view_options){.kind = (cm_view_kind)dice_int(d, CM_VIEW_PLAN, CM_VIEW_COLUMN),
                             .region = region,
                             .line_width = dice_int(d, 20, 80),
                             .x = dice_int(d, x, x + region.width - 1),
                             .z = dice_int(d, z, z + region.height - 1),
                             .y = dice_int(d, 0, 12) / 2.0};
}

static cm_map *random_panels(dice *d)
{
    cm_map *map = scene_random(
        d, (scene_recipe){dice_int(d, 5, 40), dice_int(d, 5, 12), .max_layers = 2, .holes = 0.1});
    cm_error error;
    for (int i = 0; i < 30; i++)
        (void)scene_try_afloat(map, &error, "%s", random_panel_text(d, map, 4));
    return map;
}

static void drawings_keep_to_the_line(void)
{
    static printed_page page;
    cm_error error;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        dice d = {seed};
        cm_map *map = random_panels(&d);
        for (int i = 0; i < 20; i++) {
            cm_view_options view = random_view(&d, map);
            check_context("seed %d, view %d", (int)seed, i);
            CHECK_OK(print_view(map, view, &page, &error));
            if (view.kind != CM_VIEW_PLAN && view.kind != CM_VIEW_SLICE)
                continue;
            for (int line = find_line(&page, " x "); line < find_line(&page, " z"); line++)
                CHECK((int)strlen(page.lines[line]) <= view.line_width);
        }
        cm_map_free(map);
    }
}

static void any_allocation_may_fail(void)
{
    static printed_page page;
    dice d = {1};
    cm_error error;
    cm_map *map = scene_empty(9, 4);
    (void)build_rooms(&d, map, 9, 4);
    for (cm_view_kind kind = CM_VIEW_PLAN; kind <= CM_VIEW_COLUMN; kind++)
        for (size_t n = 0, failed = true; failed; n++) {
            allocation_fail_after(n);
            cm_status status =
                print_view(map, (cm_view_options){.kind = kind, .y = 2}, &page, &error);
            failed = allocation_restore();
            CHECK_INT(status, failed ? CM_NO_MEMORY : CM_OK);
        }
    cm_map_free(map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_plan_has_the_rooms_of_its_map), TEST(drawings_keep_to_the_line),
                     TEST(any_allocation_may_fail));
}
