/* Land from noise: hills and ridges on a coarse grid, worn into valleys by running water. */
#include "gen/drainage.h"
#include "gen/random.h"
#include "gen/stage_relief.h"

#include <math.h>
#include <stdlib.h>

#define DEEPEST_SEA 5.0

enum {
    EROSION_ROUNDS = 5,
    BINS = 1024
};

/* Each use of chance has a seed of its own. */
enum {
    WARP_X,
    WARP_Z,
    HILLS,
    RIDGES,
    RANGES,
    STREAMS,
    BUMPS,
    COVES
};

typedef struct noise_terrain {
    const relief_settings *relief;
    float_grid coarse, ridges;
    const float_grid *corners;
    int octaves;
} noise_terrain;

static double noise_for(const land *land, uint64_t use, double x, double z, int octaves)
{
    return noise_fractal(hash_add(land->seed, use), x, z, octaves);
}

/* How far the land sinks toward the edges of the map: gently, and then past all doubt. */
static double falloff(double u, double v, double warp_u, double warp_v)
{
    double outward = sqrt(sqrt(u * u * u * u + v * v * v * v)),
           edge = MAX(outward - 0.72, 0) / 0.28;
    u += warp_u;
    v += warp_v;
    return 1.1 * (u * u + v * v) + 1.5 * edge * edge * edge;
}

static void noise_row(const land *land, void *context, int32_t j)
{
    const noise_terrain *terrain = context;
    double scale = terrain->relief->scale;
    for (int32_t i = 0; i < terrain->coarse.width; i++) {
        double x = i * terrain->coarse.step, z = j * terrain->coarse.step;
        double east = 0.4 * noise_for(land, WARP_X, x / scale, z / scale, 3);
        double south = 0.4 * noise_for(land, WARP_Z, x / scale, z / scale, 3);
        double u = x / scale + east, v = z / scale + south;
        double hills = noise_for(land, HILLS, u, v, terrain->octaves) +
                       0.13 * noise_for(land, COVES, 5 * x / scale, 5 * z / scale,
                                        MAX(terrain->octaves - 2, 1));
        if (terrain->relief->island > 0)
            hills -= falloff(2 * x / land->width - 1, 2 * z / land->height - 1, east, south);
        double ridge = 1 - fabs(noise_for(land, RIDGES, 1.3 * u, 1.3 * v, terrain->octaves)) * 1.6;
        double range = clamp(0.55 + 1.1 * noise_for(land, RANGES, 0.8 * u, 0.8 * v, 2), 0, 1);
        *grid_at(&terrain->coarse, i, j) = (float)hills;
        *grid_at(&terrain->ridges, i, j) = (float)(ridge * ridge * range * range);
    }
}

/* The value that `share` of the grid lies above, to within a rank. */
static double value_above(const float_grid *grid, double share, double least, double most)
{
    size_t counts[BINS + 1] = {0}, above = 0;
    int bin = BINS;
    for (size_t i = 0; i < grid_count(grid); i++)
        counts[(int)((grid->values[i] - least) / (most - least) * BINS)]++;
    while (bin > 0 && (double)(above += counts[bin]) < share * (double)grid_count(grid))
        bin--;
    return least + (most - least) * MIN(bin, BINS - 1) / BINS;
}

/* Turns the sketch into metres: plains by the coast, and ridges inland. */
static void scale_to_metres(const land *land, const noise_terrain *terrain, double floor)
{
    const relief_settings *relief = terrain->relief;
    float least, most;
    grid_extremes(&terrain->coarse, &least, &most);
    most += 0.001F;
    double coast =
        relief->island > 0 ? value_above(&terrain->coarse, relief->island, least, most) : least;
    double deepest = MIN(DEEPEST_SEA, land->sea_level * 0.75);
    for (size_t i = 0; i < grid_count(&terrain->coarse); i++) {
        double inland = (terrain->coarse.values[i] - coast) / (most - coast);
        double rise = 0.12 * inland + 0.3 * inland * inland +
                      terrain->ridges.values[i] * inland / (inland + 0.35);
        terrain->coarse.values[i] =
            (float)(inland >= 0 ? floor + relief->height * rise
                                : floor + deepest * inland / (0.3 - inland));
    }
}

/* Each point sinks toward the one that it drains to: the more water, the farther. */
static bool erode(const land *land, const noise_terrain *terrain, double floor)
{
    drainage drainage;
    float *heights = terrain->coarse.values;
    bool found =
        drainage_find(&drainage, &terrain->coarse, land->sea_level, hash_add(land->seed, STREAMS));
    for (size_t i = 0; found && i < grid_count(&terrain->coarse); i++) {
        uint32_t point = drainage.order[i], receiver = drainage.receiver[point];
        double pull = 0.16 * terrain->relief->erosion * sqrt(drainage.accumulation[point] - 1);
        double below = MAX(heights[receiver], floor) + 0.015 * terrain->coarse.step;
        if (heights[point] > below)
            heights[point] = (float)((heights[point] + pull * below) / (1 + pull));
    }
    drainage_free(&drainage);
    grid_blur(&terrain->coarse, 0.15F);
    return found;
}

/* Brings the summit to its height. Low land is left much as it is. */
static void scale_to_summit(const noise_terrain *terrain, double floor)
{
    float least, most;
    grid_extremes(&terrain->coarse, &least, &most);
    for (size_t i = 0; most > floor && i < grid_count(&terrain->coarse); i++) {
        double above = terrain->coarse.values[i] - floor;
        if (above > 0)
            terrain->coarse.values[i] =
                (float)(floor + above * terrain->relief->height / (most - floor));
    }
}

static void upsample_row(const land *land, void *context, int32_t z)
{
    const noise_terrain *terrain = context;
    uint64_t seed = hash_add(land->seed, BUMPS);
    double strength = terrain->relief->roughness * MIN(1, terrain->relief->height / 8);
    for (int32_t x = 0; x <= land->width; x++) {
        double height = grid_smooth(&terrain->coarse, x, z);
        double shore_damping = clamp(fabs(height - land->sea_level) / 3, 0.3, 1);
        *grid_at(terrain->corners, x, z) =
            (float)(height + strength * shore_damping * noise_fractal(seed, x / 11.0, z / 11.0, 2));
    }
}

static bool shape_noise_terrain(const land *land, noise_terrain *terrain)
{
    const relief_settings *relief = terrain->relief;
    double floor = relief->island > 0 ? land->sea_level : relief->base;
    for (int32_t size = 2 * terrain->coarse.step; size < relief->scale; size *= 2)
        terrain->octaves++;
    land_parallel_for(land, terrain->coarse.height, noise_row, terrain);
    scale_to_metres(land, terrain, floor);
    for (int round = 0; relief->erosion > 0 && round < EROSION_ROUNDS; round++)
        if (!erode(land, terrain, floor))
            return false;
    scale_to_summit(terrain, floor);
    grid_limit(&terrain->coarse,
               (float)(relief->steepness * terrain->coarse.step * land->map->rules->cell));
    land_parallel_for(land, terrain->corners->height, upsample_row, terrain);
    return true;
}

bool heights_from_noise(const land *land, const relief_settings *relief, const float_grid *corners)
{
    noise_terrain terrain = {.relief = relief, .corners = corners, .octaves = 1};
    bool raised = grid_init(&terrain.coarse, land, coarse_step(land)) &&
                  grid_init(&terrain.ridges, land, coarse_step(land)) &&
                  shape_noise_terrain(land, &terrain);
    free(terrain.coarse.values);
    free(terrain.ridges.values);
    return raised;
}
