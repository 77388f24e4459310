/* Every pattern of walls on a small grid, from every viewpoint. */
#include "check.h"
#include "crags.h"
#include "plain_ray.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_COLUMNS = 16
};

static cm_error error;

/* Columns are numbered row by row. */
typedef struct grid {
    int32_t width, height;
    uint32_t walls; /* a bit for each column */
} grid;

/* For each column, a bit for each that can be seen from it. */
typedef struct views {
    uint32_t from[MOST_COLUMNS];
} views;

static void put_stone(column *column, float bottom, float top)
{
    cm_layer *layer = &column->layers[column->count++];
    *layer = (cm_layer){.type = CM_MATERIAL_STONE, .integrity = 1};
    face_fill(layer->bottom, bottom);
    face_fill(layer->top, top);
}

static bool is_wall(grid grid, int32_t x, int32_t z)
{
    return grid.walls >> (z * grid.width + x) & 1;
}

static cm_map *build(grid grid)
{
    cm_map *map = scene_empty(grid.width, grid.height);
    column column;
    for (int32_t z = 0; z < grid.height; z++)
        for (int32_t x = 0; x < grid.width; x++) {
            column.count = 0;
            put_stone(&column, 0, 1);
            if (is_wall(grid, x, z))
                put_stone(&column, 1, 5);
            CHECK_OK(map_put_column(map, x, z, &column, &error));
        }
    return map;
}

/* Over the ground, or over the wall. */
static cm_point eye_of(grid grid, int32_t n)
{
    int32_t x = n % grid.width, z = n / grid.width;
    return (cm_point){x + 0.5, is_wall(grid, x, z) ? 6.5 : 2.5, z + 0.5};
}

/* Steps from one centre to another in whole numbers. A corner needs a wall on both sides. */
static bool is_open_on_the_plan(grid grid, int32_t from, int32_t to)
{
    int32_t x = from % grid.width, z = from / grid.width;
    int32_t east = to % grid.width - x, south = to / grid.width - z;
    int32_t dx = east < 0 ? -1 : 1, dz = south < 0 ? -1 : 1;
    for (int32_t i = 0, j = 0; i < abs(east) || j < abs(south);) {
        int32_t lead = (2 * i + 1) * abs(south) - (2 * j + 1) * abs(east);
        if (lead == 0 && is_wall(grid, x + (i + 1) * dx, z + j * dz) &&
            is_wall(grid, x + i * dx, z + (j + 1) * dz))
            return false;
        i += lead <= 0;
        j += lead >= 0;
        if (is_wall(grid, x + i * dx, z + j * dz))
            return false;
    }
    return true;
}

static uint32_t field_from(cm_tracer *tracer, grid grid, int32_t n)
{
    cm_subject viewer = {sizeof viewer, .at = {n % grid.width, n / grid.width, -1}};
    const cm_glimpse *glimpses;
    size_t count;
    uint32_t seen = 0;
    CHECK_OK(cm_tracer_field(tracer, &viewer, INFINITY, &glimpses, &count, &error));
    for (size_t i = 0; i < count; i++) {
        cm_surface at = glimpses[i].at;
        CHECK(at.layer == is_wall(grid, at.x, at.z) && glimpses[i].visibility == 1);
        seen |= 1U << (at.z * grid.width + at.x);
    }
    return seen;
}

static views survey(grid grid)
{
    cm_map *map = build(grid);
    cm_tracer *tracer = tracer_for(map);
    int32_t columns = grid.width * grid.height;
    views views = {0};
    check_context("%dx%d, walls %#x", grid.width, grid.height, grid.walls);
    for (int32_t a = 0; a < columns; a++) {
        for (int32_t b = a; b < columns; b++) {
            uint32_t seen =
                seen_both_ways(tracer, (ray_ends){eye_of(grid, a), eye_of(grid, b)}) > 0;
            if (!(grid.walls & (1U << a | 1U << b)))
                CHECK_INT(seen, is_open_on_the_plan(grid, a, b));
            views.from[a] |= seen << b;
            views.from[b] |= seen << a;
        }
        CHECK_INT(field_from(tracer, grid, a), views.from[a]);
    }
    cm_tracer_free(tracer);
    cm_map_free(map);
    return views;
}

/* Bit 0 of `way` swaps east and west, bit 1 north and south, and bit 2 then x and z. */
static int32_t image_of(grid grid, int way, int32_t n)
{
    int32_t x = n % grid.width, z = n / grid.width;
    x = way & 1 ? grid.width - 1 - x : x;
    z = way & 2 ? grid.height - 1 - z : z;
    return way & 4 ? x * grid.height + z : z * grid.width + x;
}

static uint32_t images_of(grid grid, int way, uint32_t set)
{
    uint32_t images = 0;
    for (int32_t n = 0; set >> n; n++)
        images |= (set >> n & 1) << image_of(grid, way, n);
    return images;
}

static void seeing_is_mutual_symmetric_and_the_same_as_the_field_of_view(void)
{
    static views all[2][1 << MOST_COLUMNS]; /* the second has x and z swapped */
    grid grid = {.width = 4, .height = effort(1) > 1 ? 4 : 3};
    int32_t columns = grid.width * grid.height;
    for (grid.walls = 0; grid.walls < 1U << columns; grid.walls++) {
        all[0][grid.walls] = survey(grid);
        all[1][grid.walls] = survey((struct grid){grid.height, grid.width, grid.walls});
    }
    for (grid.walls = 0; grid.walls < 1U << columns; grid.walls++)
        for (int way = 1; way < 8; way++) {
            const views *image = &all[way / 4][images_of(grid, way, grid.walls)];
            check_context("walls %#x, way %d", grid.walls, way);
            for (int32_t n = 0; n < columns; n++)
                CHECK_INT(image->from[image_of(grid, way, n)],
                          images_of(grid, way, all[0][grid.walls].from[n]));
        }
}

/* Some of the eight cubes that meet at 1,2,1. */
static cm_map *build_cubes(uint32_t cubes)
{
    cm_map *map = scene_empty(2, 2);
    column column;
    for (int32_t n = 0; n < 4; n++) {
        column.count = 0;
        if (cubes >> n & 1)
            put_stone(&column, 1, 2);
        if (cubes >> (n + 4) & 1)
            put_stone(&column, 2, 3);
        CHECK_OK(map_put_column(map, n % 2, n / 2, &column, &error));
    }
    return map;
}

static void every_way_through_a_point_where_cubes_meet_agrees_with_the_plain_version(void)
{
    for (uint32_t cubes = 0; cubes < 256; cubes++) {
        cm_map *map = build_cubes(cubes);
        cm_tracer *tracer = tracer_for(map);
        for (int n = 0; n <= 13; n++) {
            int east = n % 3 - 1, up = n / 3 % 3 - 1, south = n / 9 - 1;
            ray_ends ray = {{1 - east / 2.0, 2 - up / 2.0, 1 - south / 2.0},
                            {1 + east / 2.0, 2 + up / 2.0, 1 + south / 2.0}};
            check_context("cubes %#x, %s", cubes, ray_text(ray));
            CHECK_NEAR(seen_both_ways(tracer, ray),
                       plain_ray(&(plain_scene){.map = map}, ray.from, ray.to).visibility, 0);
        }
        cm_tracer_free(tracer);
        cm_map_free(map);
    }
}

int main(void)
{
    return RUN_TESTS(
        TEST(seeing_is_mutual_symmetric_and_the_same_as_the_field_of_view),
        TEST(every_way_through_a_point_where_cubes_meet_agrees_with_the_plain_version));
}
