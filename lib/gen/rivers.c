#include "gen/rivers.h"

#include "base/number.h"
#include "base/vec.h"
#include "gen/drainage.h"

#include <stdlib.h>

#define STEEPEST_WATER 0.16 /* metres for each column */
#define DEEPEST_CUT 2.5     /* beneath the valley's floor, where the river cannot climb with it */
#define BANK_SLOPE 0.3

enum {
    VALLEY_WIDTH = 20, /* columns from the water */
    SHORTEST = 3       /* points of the grid */
};

/* A point of the coarse grid, as part of a river. */
typedef struct river_point {
    uint32_t upstream; /* 1 + the point that brings it the most water; 0 for none */
    float level;       /* the highest that water here can be, and still come from upstream */
    float x, z;
    bool wet;
} river_point;

typedef struct river_network {
    const land *land;
    const float_grid *corners;
    float_grid coarse;
    drainage drainage;
    river_point *points;
    uint32_t least_flow; /* the accumulation at which a river shows */
} river_network;

static float ground_at(const river_network *rivers, uint32_t point)
{
    const float_grid *coarse = &rivers->coarse;
    return grid_near(rivers->corners, (int32_t)point % coarse->width * coarse->step,
                     (int32_t)point / coarse->width * coarse->step);
}

static bool is_outlet(const river_network *rivers, uint32_t point)
{
    return rivers->drainage.receiver[point] == point;
}

/* From the springs down, so that water never has to rise. */
static void find_levels(const river_network *rivers)
{
    const drainage *drainage = &rivers->drainage;
    const float_grid *coarse = &rivers->coarse;
    for (uint32_t point = 0; point < grid_count(coarse); point++) {
        river_point *here = &rivers->points[point];
        int32_t i = (int32_t)point % coarse->width, j = (int32_t)point / coarse->width;
        here->level = MAX(ground_at(rivers, point) - 0.375F, MAX(rivers->land->sea_level, 1));
        here->x = (float)(i * coarse->step);
        here->z = (float)(j * coarse->step);
    }
    for (size_t i = grid_count(coarse); i-- > 0;) {
        uint32_t point = drainage->order[i];
        river_point *below = &rivers->points[drainage->receiver[point]];
        if (is_outlet(rivers, point) || drainage->accumulation[point] < rivers->least_flow)
            continue;
        below->level = MIN(below->level, rivers->points[point].level);
        if (!below->upstream ||
            drainage->accumulation[point] > drainage->accumulation[below->upstream - 1])
            below->upstream = point + 1;
    }
}

/* ---- Cutting ---- */

/* Lowers the corners round x, z to beneath a bowl whose sides steepen outward. */
static void cut_valley(const river_network *rivers, double x, double z, double radius, double level)
{
    int32_t far = (int32_t)radius + VALLEY_WIDTH;
    double cell = rivers->land->map->rules->cell;
    for (int32_t j = (int32_t)z - far; j <= (int32_t)z + far; j++)
        for (int32_t i = (int32_t)x - far; i <= (int32_t)x + far; i++) {
            if (!grid_contains(rivers->corners, i, j))
                continue;
            float *height = grid_at(rivers->corners, i, j);
            double out = MAX(length_2d(i - x, j - z) - radius, 0);
            float highest = (float)(level + cell * out * (BANK_SLOPE + out / 64));
            *height = MIN(*height, highest);
        }
}

static void fill_channel(const land *land, double x, double z, double radius, double level)
{
    int32_t far = (int32_t)radius + 1;
    float water = MAX((float)floor(level * 16) / 16, land->sea_level);
    for (int32_t j = (int32_t)z - far; j <= (int32_t)z + far; j++)
        for (int32_t i = (int32_t)x - far; i <= (int32_t)x + far; i++) {
            double east = i + 0.5 - x, south = j + 0.5 - z;
            if (!land_contains(land, i, j) || east * east + south * south > radius * radius)
                continue;
            land_cell *cell = land_at(land, i, j);
            if (cell->use & (USE_SEA | USE_VOID))
                continue;
            cell->water = cell->use ? MIN(cell->water, water) : water;
            cell->use = USE_RIVER;
        }
}

static double distance(const river_point *from, const river_point *to)
{
    return length_2d(to->x - from->x, to->z - from->z);
}

/* From a point to its receiver. The width grows with the square root of the area drained. */
static void cut_segment(const river_network *rivers, uint32_t point)
{
    const river_point *from = &rivers->points[point],
                      *to = &rivers->points[rivers->drainage.receiver[point]];
    double radius =
        clamp(sqrt(rivers->drainage.accumulation[point]) * rivers->coarse.step / 60 + 0.7, 1.3, 7);
    int steps = (int)(2 * distance(from, to)) + 1;
    for (int step = 0; step <= steps; step++) {
        double t = (double)step / steps, level = from->level + (to->level - from->level) * t;
        double x = from->x + (to->x - from->x) * t, z = from->z + (to->z - from->z) * t;
        fill_channel(rivers->land, x, z, radius, level);
        if (step % 4 == 0)
            cut_valley(rivers, x, z, radius, level);
    }
}

/* ---- Choosing ---- */

/* Averages a point's place with its neighbours', and limits the slope of its water. */
static river_point smoothed(const river_network *rivers, uint32_t point, const river_point *below)
{
    river_point here = rivers->points[point];
    const river_point *above = here.upstream ? &rivers->points[here.upstream - 1] : &here;
    here.x = (below->x + here.x + above->x) / 3;
    here.z = (below->z + here.z + above->z) / 3;
    here.level = MIN(here.level, (float)(below->level + STEEPEST_WATER * distance(&here, below)));
    here.wet = true;
    return here;
}

/* Goes up from `point`, and gives the number of points that are fit for a river. */
static size_t trace_upstream(const river_network *rivers, uint32_t point, bool cutting)
{
    river_point below = rivers->points[rivers->drainage.receiver[point]];
    size_t length = 0;
    for (uint32_t above = point + 1; above; above = below.upstream, length++) {
        below = smoothed(rivers, above - 1, &below);
        if (rivers->points[above - 1].level - below.level > DEEPEST_CUT)
            break;
        if (cutting) {
            rivers->points[above - 1] = below;
            cut_segment(rivers, above - 1);
        }
    }
    return length;
}

/* Larger streams come first, so a river is there before its tributaries. */
static bool cut_largest(const river_network *rivers, int32_t count)
{
    const drainage *drainage = &rivers->drainage;
    VEC(uint64_t) streams = {0};
    bool done = true;
    for (uint32_t point = 0; done && point < grid_count(&rivers->coarse); point++)
        if (!is_outlet(rivers, point) && drainage->accumulation[point] >= 2 * rivers->least_flow)
            done = vec_push(&streams, (uint64_t)drainage->accumulation[point] << 32 | point);
    vec_sort(&streams, compare_uint64);
    for (size_t i = streams.count; done && count > 0 && i-- > 0;) {
        uint32_t point = (uint32_t)streams.items[i], receiver = drainage->receiver[point];
        if (!rivers->points[point].wet &&
            (is_outlet(rivers, receiver) || rivers->points[receiver].wet) &&
            trace_upstream(rivers, point, false) >= SHORTEST)
            count -= trace_upstream(rivers, point, true) > 0;
    }
    cm_free(streams.items);
    return done;
}

static bool make_rivers(river_network *rivers, int32_t count)
{
    const land *land = rivers->land;
    if (!grid_init(&rivers->coarse, land, coarse_step(land)))
        return false;
    size_t total = grid_count(&rivers->coarse);
    rivers->least_flow = (uint32_t)sqrt((double)total) / 4 + 1;
    rivers->points = cm_calloc(total, sizeof *rivers->points);
    for (uint32_t point = 0; point < total; point++)
        rivers->coarse.values[point] = ground_at(rivers, point);
    if (!rivers->points ||
        !drainage_find(&rivers->drainage, &rivers->coarse, land->sea_level, land->seed))
        return false;
    find_levels(rivers);
    return cut_largest(rivers, count);
}

cm_status carve_rivers(const land *land, int32_t count, const float_grid *corners, cm_error *error)
{
    river_network rivers = {.land = land, .corners = corners};
    bool done = make_rivers(&rivers, count);
    drainage_free(&rivers.drainage);
    cm_free(rivers.points);
    cm_free(rivers.coarse.values);
    return done ? CM_OK : fail_memory(error);
}
