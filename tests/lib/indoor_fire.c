/* Fire on all floors: cases worked by hand, and a flood fill of random storeys. */
#include "check.h"
#include "map/clock.h"
#include "scene.h"

static cm_error error;

#define LAYER(x, width, type, bottom, top)                                                   \
    "{kind: set_layer, replace: true, region: [" #x ",0," #width ",1], layer: {type: " #type \
    ", bottom: " #bottom ", top: " #top "}},"
#define PANEL(x, type, bottom, top)                                                       \
    "{kind: set_panel, type: " #type ", line: [[" #x ",0], [" #x ",1]], bottom: " #bottom \
    ", top: " #top "},"
#define LIGHT(x, duration)                                                  \
    "{kind: field_event, event: fire, floors: all, chance: 1, region: [" #x \
    ",0,1,1], duration: " #duration "},"
#define WAIT(ticks) "{kind: wait, ticks: " #ticks "},"
#define FLOOR LAYER(0, 4, planks, 1, 1.25)

/* Applies each of some commits to a row of 4 columns: stone up to 1 m, under a roof at 20 m. */
static cm_map *hall_after(const char *commits)
{
    cm_map *map = scene_empty(4, 1);
    scene_apply(map,
                "{kind: batch, commits: [" LAYER(0, 4, stone, 0, 1)
                    LAYER(0, 4, skystone, 20, 21) "%s]}",
                commits);
    return map;
}

/* As "0@1.25 1@4". */
static const char *flames_of(const cm_map *map)
{
    static char text[400];
    size_t size = 0;
    const cm_flame *at;
    text[0] = text[1] = '\0';
    for (size_t i = 0; (at = cm_map_flame(map, i)); i++)
        size += (size_t)snprintf(text + size, sizeof text - size, " %d@%g", at->x, at->y);
    return text + 1;
}

static const struct {
    const char *commits, *flames;
} cases[] = {
    {FLOOR "{kind: field_event, event: fire, region: [0,0,4,1]},", ""},
    {FLOOR LIGHT(0, 9) WAIT(2), "0@1.25 1@1.25 2@1.25"},
    {FLOOR LAYER(0, 4, planks, 9, 10) LIGHT(0, 9) WAIT(1), "0@1.25 0@10 1@1.25 1@10"},
    /* Walls and doors. */
    {FLOOR LAYER(2, 1, brick, 1.25, 20) LIGHT(0, 9) WAIT(5), "0@1.25 1@1.25"},
    {FLOOR LAYER(2, 1, brick, 3.5, 20) LIGHT(0, 9) WAIT(3), "0@1.25 1@1.25 2@1.25 3@1.25"},
    {FLOOR LAYER(2, 1, timber, 1, 20) LIGHT(1, 9) WAIT(2), "0@1.25 1@1.25 2@20 3@1.25"},
    {FLOOR LAYER(2, 1, timber, 1, 20) LIGHT(2, 9), "2@20"},
    {FLOOR LAYER(2, 1, brick, 1.25, 2) LIGHT(2, 9), ""},
    {FLOOR PANEL(2, brick, 1, 4) LIGHT(0, 9) WAIT(5), "0@1.25 1@1.25"},
    {FLOOR PANEL(2, timber, 1, 4) LIGHT(0, 9) WAIT(2), "0@1.25 1@1.25 2@1.25"},
    {FLOOR "{kind: set_aperture, name: d, region: [2,0,1,1], closed: true}," LIGHT(0, 9) WAIT(5),
     "0@1.25 1@1.25"},
    {LAYER(0, 1, planks, 1, 1.25) LAYER(0, 1, skystone, 3, 4) PANEL(1, brick, 1, 3)
         LAYER(1, 1, foliage, 1, 6) LIGHT(0, 9) WAIT(5),
     "0@1.25"},
    /* From storey to storey. */
    {LAYER(0, 2, planks, 1, 1.25) LAYER(1, 2, planks, 4, 4.25) LIGHT(0, 9) WAIT(2),
     "0@1.25 1@1.25 1@4.25 2@4.25"},
    {LAYER(0, 1, planks, 4, 4.25) LAYER(1, 1, skystone, 3, 5) LAYER(0, 2, planks, 1, 1.25)
         LIGHT(1, 9) WAIT(2),
     "0@1.25 0@4.25 1@1.25"},
    {FLOOR LAYER(0, 4, skystone, 3, 3.25) LAYER(1, 3, planks, 3.25, 3.5) LIGHT(0, 9) WAIT(3),
     "0@1.25 1@1.25 2@1.25 3@1.25"},
    {FLOOR LAYER(1, 3, planks, 6, 6.25) LIGHT(0, 9) WAIT(3), "0@1.25 1@1.25 2@1.25 3@1.25"},
    {LAYER(0, 1, planks, 1, 1.25) LAYER(1, 1, timber, 1, 8) LAYER(2, 1, planks, 8, 8.25) LIGHT(0, 9)
         WAIT(2),
     "0@1.25 1@8 2@8.25"},
    {LAYER(0, 1, planks, 1, 1.25) PANEL(1, timber, 1, 8) PANEL(1, timber, 8, 12) LIGHT(0, 9)
         WAIT(1),
     "0@1.25 0@8 1@1 1@8"},
    {LAYER(0, 1, grass, 1, 1.25) LAYER(0, 1, planks, 1.25, 2) LAYER(1, 1, stone, 1, 9) LIGHT(0, 1)
         WAIT(1),
     "0@1.25"},
    /* What becomes of a flame. */
    {FLOOR LIGHT(0, 1) WAIT(5), ""},
    {FLOOR LIGHT(0, 9) WAIT(3) "{kind: field_event, event: douse, region: [1,0,2,1]},",
     "0@1.25 3@1.25"},
    {FLOOR LIGHT(1, 9) LAYER(1, 1, sand, 1.25, 2), ""},
    {FLOOR LIGHT(1, 9) "{kind: field_event, event: rise, level: 2},", ""},
    {LAYER(0, 1, stone, 1, 9) LAYER(1, 1, planks, 8, 9) LIGHT(1, 9)
         WAIT(1) "{kind: resize_layer, region: [0,0,1,1], surface: 1, top: 2},",
     "1@2"},
    {LAYER(0, 1, planks, 21, 22) "{kind: field_event, event: fire, region: [0,0,1,1]}," LIGHT(0, 9),
     "0@0"},
    {LAYER(0, 1, planks, 21, 22) LIGHT(0, 9) "{kind: field_event, event: fire, region: [0,0,1,1]},",
     "0@22"},
};

static void each_case_burns_as_worked_by_hand(void)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_context("case %zu: %s", i, cases[i].commits);
        cm_map *map = hall_after(cases[i].commits);
        CHECK_TEXT(flames_of(map), cases[i].flames);
        cm_map_free(map);
    }
}

static void floors_burn_out_together_and_leave_the_rest(void)
{
    cm_map *map = hall_after(LAYER(0, 1, grass, 1, 2) LAYER(1, 1, stone, 1, 20) LAYER(
        0, 1, planks, 8, 9) LAYER(0, 1, planks, 15, 16) LIGHT(0, 2) WAIT(2));
    CHECK_TEXT(scene_column(map, 0, 0), "stone 0..1; dirt 1..2; skystone 20..21");
    cm_map_free(map);
}

static void floors_is_only_for_fire(void)
{
    cm_map *map = hall_after(FLOOR);
    CHECK_FAILS(scene_try(map, &error, "{kind: field_event, event: douse, floors: all}"),
                CM_INVALID, "'floors' is for fire");
    cm_map_free(map);
}

/* ---- Two storeys, with a slab between ---- */

enum {
    SIDE = 7,
    NEVER = 99
};

typedef struct plain_storey {
    bool wooden[SIDE][SIDE];
    bool west[SIDE][SIDE], north[SIDE][SIDE]; /* shut on that side */
    int lit[SIDE][SIDE];                      /* the tick */
} plain_storey;

static void build_room(dice *d, cm_map *map, plain_storey *storey, int x, int z, int y)
{
    int kind = dice_int(d, 0, 11), side = dice_int(d, 0, 1), barrier = dice_int(d, 0, 9);
    storey->wooden[x][z] = kind > 2;
    (side ? storey->west : storey->north)[x][z] = barrier < 2;
    scene_apply(map,
                "{kind: set_layer, region: [%d,%d,1,1], layer: {type: %s, bottom: %d, top: %d.25}}",
                x, z, kind ? "planks" : "stone", y, y);
    if (kind == 1)
        scene_apply(
            map,
            "{kind: set_layer, region: [%d,%d,1,1], layer: {type: brick, bottom: %d.25, top: %d}}",
            x, z, y, y + 3);
    if (kind == 2)
        scene_apply(
            map, "{kind: set_aperture, name: r%d%d%d, region: [%d,%d,1,1], y: %d.25, closed: true}",
            x, z, y, x, z, y);
    if (barrier == 0 || (barrier < 3 && kind == 1))
        scene_apply(
            map, "{kind: set_panel, type: brick, line: [[%d,%d], [%d,%d]], bottom: %d, height: 3}",
            x, z, x + !side, z + side, y);
    else if (barrier < 3)
        scene_apply(map,
                    "{kind: restore, records: {aperture: {name: d%d%d%d, line: [[%d,%d], [%d,%d]], "
                    "region: [%d,%d,%d,%d], y: %d.25, width: 1, height: 2, closed: %s}}}",
                    x, z, y, x, z, x + !side, z + side, MAX(x - side, 0), MAX(z - !side, 0),
                    1 + (side && x), 1 + (!side && z), y, barrier == 1 ? "true" : "false");
}

static void flood(plain_storey *storey, int x, int z, int tick)
{
    if (x < 0 || z < 0 || x == SIDE || z == SIDE || !storey->wooden[x][z] ||
        storey->lit[x][z] <= tick)
        return;
    storey->lit[x][z] = tick;
    if (!storey->west[x][z])
        flood(storey, x - 1, z, tick + 1);
    if (!storey->north[x][z])
        flood(storey, x, z - 1, tick + 1);
    if (x + 1 < SIDE && !storey->west[x + 1][z])
        flood(storey, x + 1, z, tick + 1);
    if (z + 1 < SIDE && !storey->north[x][z + 1])
        flood(storey, x, z + 1, tick + 1);
}

static int check_storey(const cm_map *map, const plain_storey *storey, double y)
{
    int burning = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        cm_surface at = {i % SIDE, i / SIDE,
                         position_layer(map, (cm_position){i % SIDE, i / SIDE, y})};
        CHECK_INT(surface_is_burning(map, at), storey->lit[at.x][at.z] <= cm_map_tick(map));
        burning += surface_is_burning(map, at);
    }
    return burning;
}

static void a_sure_fire_is_a_flood_fill_of_each_storey(void)
{
    dice d = {3};
    int burnt = 0;
    for (int round = 0; round < 25; round++) {
        plain_storey storeys[2] = {0};
        cm_map *map = scene_empty(SIDE, SIDE);
        for (int y = 0; y < 12; y += 4)
            scene_apply(map,
                        "{kind: set_layer, region: [0,0,7,7], layer: {type: skystone, bottom: %d, "
                        "top: %d}}",
                        y, y + 1);
        for (int i = 0; i < 2 * SIDE * SIDE; i++) {
            build_room(&d, map, &storeys[i % 2], i / 2 % SIDE, i / 2 / SIDE, 1 + i % 2 * 4);
            storeys[i % 2].lit[i / 2 % SIDE][i / 2 / SIDE] = NEVER;
        }
        flood(&storeys[0], 3, 3, 0);
        flood(&storeys[1], 3, 3, 0);
        if (storeys[0].wooden[3][3] && storeys[1].wooden[3][3])
            scene_apply(map, "{kind: field_event, event: fire, floors: all, region: [3,3,1,1], "
                             "chance: 1, duration: 50}");
        for (int tick = 0; tick < 10 && cm_map_flame(map, 0); tick++) {
            check_context("round %d, tick %d", round, tick);
            burnt += check_storey(map, &storeys[0], 1.25) + check_storey(map, &storeys[1], 5.25);
            cm_map *loaded = scene_reload(map);
            cm_map_free(map);
            scene_apply(map = loaded, "{kind: wait}");
        }
        cm_map_free(map);
    }
    CHECK(burnt > 2000);
}

int main(void)
{
    return RUN_TESTS(
        TEST(each_case_burns_as_worked_by_hand), TEST(floors_burn_out_together_and_leave_the_rest),
        TEST(floors_is_only_for_fire), TEST(a_sure_fire_is_a_flood_fill_of_each_storey));
}
