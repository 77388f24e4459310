/* The surface is a sum of parts, and so is the steepest that it can be:
 *
 *     part       height          slope
 *     swell      -3 to 3         0.10
 *     roll       -0.6 to 0.6     0.16
 *     ripple     -0.12 to 0.12   0.07
 *     hills      0 to 4.8        0.60
 *     rounding                   0.07
 *
 * That is no more than the default walker's 1, and lies between 5 and 18 m, whatever the seed.
 * x and z are measured from the middle of the map, so a larger map adds land round a smaller. */
#include "gen/default_terrain.h"

#include "gen/land.h"
#include "gen/random.h"

#define MEAN_HEIGHT 9.0
#define HEIGHT_STEPS 16 /* in a metre */
#define HILL_SLOPE 0.6
#define CLEARING_RADIUS 6.5
#define SOIL_DEPTH 1.5f
#define TURF_DEPTH 0.25f

enum {
    GENTLE_LAYERS = 4,   /* in every column */
    GENTLE_CEILING = 18, /* metres; no seed reaches higher */
    SQUARE_SIDE = 24,    /* the land is divided into squares, each with one hill or none */
    HILL_REACH = 20,     /* no hill spreads farther from its top */
    MOST_HILLS = 9,      /* the squares within reach of a chunk: 3 by 3 */
    CORNERS = CHUNK_SIDE + 1
};

/* Each use of randomness has a seed of its own. */
enum {
    SWELL,
    ROLL,
    RIPPLE,
    HILLS,
    MOISTURE,
    SEEDS
};

typedef struct hill {
    double x, z;
    double height, radius;
    double along_x, along_z; /* the way that it is stretched, as a unit vector */
    double stretch;
} hill;

/* What is needed to make one chunk. */
typedef struct terrain_patch {
    const uint64_t *seeds;
    int32_t x, z; /* its NW corner */
    hill hills[MOST_HILLS];
    size_t hill_count;
    float surface[CORNERS][CORNERS];
    double hill_height[CORNERS][CORNERS];
} terrain_patch;

static double random_real(uint64_t *state, double least, double most)
{
    *state = hash_add(*state, 0);
    return least + (most - least) * hash_fraction(*state);
}

static hill shape_hill(uint64_t state, double x, double z, double height)
{
    double slant = random_real(&state, -1, 1), length = sqrt(1 + slant * slant);
    bool eastward = random_real(&state, 0, 1) < 0.5;
    return (hill){
        .x = x,
        .z = z,
        .height = height,
        .radius = MAX(1.54 * height / HILL_SLOPE, 8), /* 1.54 is the steepest of hill_at's bell */
        .along_x = (eastward ? 1 : slant) / length,
        .along_z = (eastward ? slant : 1) / length,
        .stretch = random_real(&state, 1, 1.5),
    };
}

/* Four squares meet in the middle. One has a tall hill and another a low one, both near enough to
 * show on a map 32 columns square. */
static bool middle_hill(uint64_t seed, int32_t square_x, int32_t square_z, hill *hill)
{
    uint64_t square = (uint64_t)(square_x + 1) + 2 * (uint64_t)(square_z + 1);
    uint64_t tall = seed % 4, low = (tall + 1 + seed / 4 % 3) % 4;
    uint64_t state = lattice_hash(seed, square_x, square_z);
    double x = (2 * square_x + 1) * random_real(&state, 9.5, 11.5);
    double z = (2 * square_z + 1) * random_real(&state, 9.5, 11.5);
    double height = square == tall ? random_real(&state, 4.2, 4.8) : random_real(&state, 2.2, 3.2);
    *hill = shape_hill(state, x, z, height);
    return square == tall || square == low;
}

static bool square_hill(uint64_t seed, int32_t square_x, int32_t square_z, hill *hill)
{
    if (square_x >= -1 && square_x <= 0 && square_z >= -1 && square_z <= 0)
        return middle_hill(seed, square_x, square_z, hill);
    uint64_t state = lattice_hash(seed, square_x, square_z);
    double x = (square_x + random_real(&state, 0.1, 0.9)) * SQUARE_SIDE;
    double z = (square_z + random_real(&state, 0.1, 0.9)) * SQUARE_SIDE;
    double height = random_real(&state, 1.5, 4.8);
    bool present = random_real(&state, 0, 1) < 0.6;
    *hill = shape_hill(state, x, z, height);
    return present;
}

static int32_t square_of(int32_t coordinate)
{
    return (int32_t)floor((double)coordinate / SQUARE_SIDE);
}

static void find_hills(terrain_patch *patch)
{
    int32_t east = square_of(patch->x + CHUNK_SIDE + HILL_REACH);
    int32_t south = square_of(patch->z + CHUNK_SIDE + HILL_REACH);
    for (int32_t z = square_of(patch->z - HILL_REACH); z <= south; z++)
        for (int32_t x = square_of(patch->x - HILL_REACH); x <= east; x++)
            patch->hill_count +=
                square_hill(patch->seeds[HILLS], x, z, &patch->hills[patch->hill_count]);
}

static double hill_at(const hill *hill, double x, double z)
{
    double east = x - hill->x, south = z - hill->z;
    double along = (east * hill->along_x + south * hill->along_z) / hill->stretch;
    double across = south * hill->along_x - east * hill->along_z;
    double inside = 1 - (along * along + across * across) / (hill->radius * hill->radius);
    return inside > 0 ? hill->height * inside * inside : 0;
}

/* The highest hill, not the sum, which could be steeper than any of them. */
static double hills_at(const terrain_patch *patch, double x, double z)
{
    double highest = 0;
    for (size_t i = 0; i < patch->hill_count; i++) {
        double height = hill_at(&patch->hills[i], x, z);
        highest = MAX(highest, height);
    }
    double allowed = HILL_SLOPE * (length_2d(x, z) - CLEARING_RADIUS);
    return allowed > 0 ? MIN(highest, allowed) : 0;
}

static double plain_at(const terrain_patch *patch, double x, double z)
{
    return MEAN_HEIGHT + 3 * noise_at(patch->seeds[SWELL], x / 90, z / 90) +
           0.6 * noise_at(patch->seeds[ROLL], x / 11.5, z / 11.5) +
           0.12 * noise_at(patch->seeds[RIPPLE], x / 5.2, z / 5.2);
}

static void raise_surface(terrain_patch *patch)
{
    for (int j = 0; j < CORNERS; j++)
        for (int i = 0; i < CORNERS; i++) {
            double x = patch->x + i, z = patch->z + j;
            double hills = hills_at(patch, x, z);
            int steps = (int)((plain_at(patch, x, z) + hills) * HEIGHT_STEPS);
            patch->hill_height[j][i] = hills;
            patch->surface[j][i] = (float)steps / HEIGHT_STEPS;
        }
}

/* Hills drain, so their grass is dry and their tops are bare. */
static uint8_t cover_at(const terrain_patch *patch, int i, int j)
{
    double x = patch->x + i, z = patch->z + j;
    double moisture = noise_fractal(patch->seeds[MOISTURE], x / 10, z / 10, 2);
    double dryness = patch->hill_height[j][i] / 4 - 0.6 * moisture;
    if (dryness > 0.9 && patch->hill_height[j][i] > 2.5)
        return CM_MATERIAL_GRAVEL;
    if (dryness > 0.38)
        return CM_MATERIAL_DRY_GRASS;
    return dryness > -0.14 ? CM_MATERIAL_GRASS : CM_MATERIAL_LUSH_GRASS;
}

static void lay_strata(const cm_map *map, const terrain_patch *patch, int i, int j,
                       cm_layer layers[GENTLE_LAYERS])
{
    const uint8_t types[GENTLE_LAYERS] = {CM_MATERIAL_BEDROCK, CM_MATERIAL_STONE, CM_MATERIAL_DIRT,
                                          cover_at(patch, i, j)};
    const float surface[4] = {patch->surface[j][i], patch->surface[j][i + 1],
                              patch->surface[j + 1][i + 1], patch->surface[j + 1][i]};
    for (int n = 0; n < GENTLE_LAYERS; n++)
        layers[n] = fresh_layer(map, types[n]);
    for (int corner = 0; corner < 4; corner++) {
        layers[0].top[corner] = layers[1].bottom[corner] = BEDROCK_TOP;
        layers[1].top[corner] = layers[2].bottom[corner] = surface[corner] - SOIL_DEPTH;
        layers[2].top[corner] = layers[3].bottom[corner] = surface[corner] - TURF_DEPTH;
        layers[3].top[corner] = surface[corner];
    }
}

static cm_status fill_chunk(cm_map *map, const uint64_t seeds[SEEDS], int32_t x, int32_t z,
                            cm_error *error)
{
    terrain_patch patch = {
        .seeds = seeds, .x = x - map->header.width / 2, .z = z - map->header.height / 2};
    find_hills(&patch);
    raise_surface(&patch);

    cm_layer layers[CHUNK_COLUMNS][GENTLE_LAYERS];
    stack columns[CHUNK_COLUMNS] = {0};
    for (int j = 0; j < CHUNK_SIDE && z + j < map->header.height; j++)
        for (int i = 0; i < CHUNK_SIDE && x + i < map->header.width; i++) {
            unsigned slot = chunk_slot(i, j);
            lay_strata(map, &patch, i, j, layers[slot]);
            columns[slot] = (stack){layers[slot], GENTLE_LAYERS};
        }
    return map_put_chunk(map, x, z, columns, error);
}

cm_status default_terrain_fill(cm_map *map, cm_error *error)
{
    if (map->header.vertical_bounds < GENTLE_CEILING)
        return fail(error, CM_INVALID,
                    "vertical_bounds is %d, but gentle land needs at least %d (flat land can be "
                    "lower)",
                    map->header.vertical_bounds, GENTLE_CEILING);
    TRY(map_check_room(map, area_of(map) * GENTLE_LAYERS, error));
    uint64_t seeds[SEEDS];
    for (uint64_t use = 0; use < SEEDS; use++)
        seeds[use] = hash_add(hash_add(0, map->header.seed), use);
    for (int32_t z = 0; z < map->header.height; z += CHUNK_SIDE)
        for (int32_t x = 0; x < map->header.width; x += CHUNK_SIDE)
            TRY(fill_chunk(map, seeds, x, z, error));
    return CM_OK;
}
