/* The relief stage: a heightfield from noise or a heightmap, then craters, the sea and rivers. It
 * works on one height for each corner of the land, and gives the cells their tops at the end. */
#include "base/number.h"
#include "gen/drainage.h"
#include "gen/heightmap_source.h"
#include "gen/random.h"
#include "gen/rivers.h"

#define A_HEIGHT .max = CM_MAX_VERTICAL_BOUNDS
#define USUAL_BASE 8.0
#define ISLAND_SEA_LEVEL 8.0
#define CRATER_REACH 2.0 /* radii from its centre, to the end of what it threw out */

typedef struct crater_settings {
    cm_column at; /* INT_UNSET for the middle */
    double radius, depth, rim;
} crater_settings;

/* A number that is NAN was left out. */
typedef struct relief_settings {
    double base, height, scale, island, sea_level, steepness, erosion, roughness, terrace;
    int32_t rivers;
    LIST_OF(crater_settings) craters;
    word heightmap;
    double no_data;
    heightmap samples; /* read from the heightmap */
} relief_settings;

static const field centre_fields[] = {
    FIELD(cm_column, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE - 1),
    FIELD(cm_column, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE - 1),
};
static const cm_column no_centre = {INT_UNSET, INT_UNSET};
static const form centre_form = {FORM("a centre", cm_column, centre_fields), .tuple = true,
                                 .defaults = &no_centre};

static const field crater_fields[] = {
    FIELD(crater_settings, at, FIELD_STRUCT, .form = &centre_form),
    FIELD(crater_settings, radius, FIELD_REAL, IN_COLUMNS, .min = 2, .max = CM_MAX_SIDE),
    FIELD(crater_settings, depth, FIELD_REAL, IN_METRES, A_HEIGHT),
    FIELD(crater_settings, rim, FIELD_REAL, IN_METRES, A_HEIGHT),
};
static const crater_settings default_crater = {.radius = NAN, .depth = NAN, .rim = NAN};
static const form crater_form = {FORM("a crater", crater_settings, crater_fields),
                                 .defaults = &default_crater};

static const field relief_fields[] = {
    FIELD(relief_settings, base, FIELD_REAL, IN_METRES, .min = 1, A_HEIGHT),
    FIELD(relief_settings, height, FIELD_REAL, IN_METRES, A_HEIGHT),
    FIELD(relief_settings, scale, FIELD_REAL, IN_COLUMNS, .min = 4, .max = CM_MAX_SIDE),
    FIELD(relief_settings, steepness, FIELD_REAL, .max = 10),
    FIELD(relief_settings, erosion, FIELD_REAL, .max = 1),
    FIELD(relief_settings, roughness, FIELD_REAL, IN_METRES, .max = 10),
    FIELD(relief_settings, island, FIELD_REAL, .max = 0.6),
    FIELD(relief_settings, heightmap, FIELD_WORD),
    FIELD(relief_settings, no_data, FIELD_REAL, .min = -1e39, .max = 1e39),
    FIELD_AS("crater", relief_settings, craters, FIELD_LIST,
             .item = ITEM(crater_settings, FIELD_STRUCT, .form = &crater_form)),
    FIELD(relief_settings, sea_level, FIELD_REAL, IN_METRES, A_HEIGHT),
    FIELD(relief_settings, rivers, FIELD_INT, .max = 10000),
    FIELD(relief_settings, terrace, FIELD_REAL, IN_METRES, .max = 64),
};
static const relief_settings default_relief = {.base = NAN,
                                               .height = NAN,
                                               .scale = NAN,
                                               .sea_level = NAN,
                                               .no_data = NAN,
                                               .rivers = INT_UNSET,
                                               .steepness = 0.75,
                                               .erosion = 0.5,
                                               .roughness = 0.35};

static const char *check_relief(const void *value)
{
    const relief_settings *relief = value;
    if (relief->island > 0 && relief->heightmap.text)
        return "a heightmap has its own coast: give 'island' or 'heightmap', not both";
    if (relief->island > 0 && !isnan(relief->base))
        return "an island rises from the sea: give 'sea_level' in place of 'base'";
    if ((relief->island > 0 || relief->sea_level > 0) && relief->sea_level < 1)
        return "the sea needs a bed beneath it: 'sea_level' must be at least 1";
    if (relief->terrace > 0 && relief->terrace < 0.125)
        return "'terrace' is 0 for smooth land, or at least 0.125";
    return NULL;
}

static const form relief_form = {FORM("relief", relief_settings, relief_fields),
                                 .defaults = &default_relief, .check = check_relief};

static cm_status prepare_relief(cm_recipe *recipe, const reader *reader, void *settings)
{
    relief_settings *relief = settings;
    const char *name =
        recipe_find_file(recipe, GIVEN_HEIGHTS) ? GIVEN_HEIGHTS : relief->heightmap.text;
    if (!name)
        return CM_OK;
    cm_status status =
        heightmap_read(recipe, name, relief->no_data, &relief->samples, reader->error);
    if (status != CM_OK) {
        blame(reader, relief->heightmap.line, relief->heightmap.column);
    } else if (!recipe->sized) {
        recipe->width = relief->samples.grid.width;
        recipe->height = relief->samples.grid.height;
    }
    return status;
}

static double given_or(double value, double usual)
{
    return isnan(value) ? usual : value;
}

/* What is left out suits the size of the map. Samples in metres stay as they are. */
static relief_settings with_defaults(const land *land, relief_settings relief)
{
    double side = MIN(land->width, land->height), root = sqrt(side);
    const heightmap *samples = &relief.samples;
    bool in_metres = samples->grid.values && !samples->is_picture;
    relief.sea_level = given_or(relief.sea_level,
                                relief.island > 0 && !samples->grid.values ? ISLAND_SEA_LEVEL : 0);
    relief.base = given_or(relief.base, in_metres ? samples->least : USUAL_BASE);
    double room = land->map->header.vertical_bounds - MAX(relief.base, relief.sea_level);
    relief.height = given_or(
        relief.height,
        in_metres ? (double)samples->most - samples->least
                  : clamp(0.8 * room, 0, 0.36 * root * sqrt(root) * land->map->rules->cell));
    relief.scale = given_or(relief.scale, MAX(side / 3, 16));
    if (relief.rivers == INT_UNSET)
        relief.rivers =
            relief.island > 0 && !samples->grid.values ? (int32_t)(root * sqrt(root) / 10) : 0;
    return relief;
}

/* ---- Heights from noise: hills and ridges on a coarse grid, eroded and then upsampled ---- */

#define DEEPEST_SEA 5.0

enum {
    EROSION_ROUNDS = 5,
    BINS = 1024
};

/* Each use of randomness has a seed of its own. */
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

/* How far the land sinks toward the edges of the map: gently, and then steeply, so that
 * the edge is sea. u and v run from -1 to 1 across the map. */
static double falloff(double u, double v, double warp_u, double warp_v)
{
    double outward = sqrt(sqrt(u * u * u * u + v * v * v * v)),
           edge = MAX(outward - 0.72, 0) / 0.28;
    u += warp_u;
    v += warp_v;
    return 1.1 * (u * u + v * v) + 1.5 * edge * edge * edge;
}

/* Fractal noise for hills, and ridged noise masked into ranges, both with domain warping. */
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

/* The value that `share` of the grid lies above, to within a bin of a histogram. */
static double upper_quantile(const float_grid *grid, double share, double least, double most)
{
    size_t counts[BINS + 1] = {0}, above = 0;
    int bin = BINS;
    for (size_t i = 0; i < grid_count(grid); i++)
        counts[(int)((grid->values[i] - least) / (most - least) * BINS)]++;
    while (bin > 0 && (double)(above += counts[bin]) < share * (double)grid_count(grid))
        bin--;
    return least + (most - least) * MIN(bin, BINS - 1) / BINS;
}

/* Turns the noise into metres: plains by the coast, and ridges inland. */
static void scale_to_metres(const land *land, const noise_terrain *terrain, double floor)
{
    const relief_settings *relief = terrain->relief;
    float least, most;
    grid_extremes(&terrain->coarse, &least, &most);
    most += 0.001F;
    double coast =
        relief->island > 0 ? upper_quantile(&terrain->coarse, relief->island, least, most) : least;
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

/* One implicit step of stream power erosion. Each point sinks toward its receiver, at a rate that
 * grows with the square root of the area drained. Receivers go first, so none is overshot. */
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

/* False when memory runs out. */
static bool heights_from_noise(const land *land, const relief_settings *relief,
                               const float_grid *corners)
{
    noise_terrain terrain = {.relief = relief, .corners = corners, .octaves = 1};
    bool raised = grid_init(&terrain.coarse, land, coarse_step(land)) &&
                  grid_init(&terrain.ridges, land, coarse_step(land)) &&
                  shape_noise_terrain(land, &terrain);
    cm_free(terrain.coarse.values);
    cm_free(terrain.ridges.values);
    return raised;
}

/* ---- Craters ---- */

/* A bowl within a rim, which fades into the land round it. `out` is in radii. */
static double crater_height(const crater_settings *crater, double level, double ground, double out)
{
    if (out < 1) {
        double wall = out * out * out * (4 - 3 * out);
        return level - crater->depth + (crater->depth + crater->rim) * wall;
    }
    double t = (out - 1) / (CRATER_REACH - 1), share = (1 - t) * (1 - t) * (1 + 2 * t);
    return ground + (level + crater->rim * (1 - t) - ground) * share;
}

static void carve_crater(const land *land, const crater_settings *crater, double level,
                         const float_grid *corners)
{
    int32_t far = (int32_t)(crater->radius * CRATER_REACH * 1.1) + 1;
    for (int32_t z = MAX(crater->at.z - far, 0); z <= MIN(crater->at.z + far, land->height); z++)
        for (int32_t x = MAX(crater->at.x - far, 0); x <= MIN(crater->at.x + far, land->width);
             x++) {
            double u = (x - crater->at.x - 0.5) / crater->radius,
                   v = (z - crater->at.z - 0.5) / crater->radius;
            double out = length_2d(u, v) * (1 + 0.06 * noise_fractal(land->seed, 2 * u, 2 * v, 2));
            float *height = grid_at(corners, x, z);
            if (out < CRATER_REACH)
                *height = (float)crater_height(crater, level, *height, out);
        }
}

static cm_status make_crater(const land *land, crater_settings crater, const float_grid *corners,
                             cm_error *error)
{
    if (crater.at.x == INT_UNSET)
        crater.at = (cm_column){land->width / 2, land->height / 2};
    if (!land_contains(land, crater.at.x, crater.at.z))
        return fail(error, CM_REFUSED, "the crater's centre, %d,%d, is off the %dx%d map",
                    crater.at.x, crater.at.z, land->width, land->height);
    double level = *grid_at(corners, crater.at.x, crater.at.z);
    crater.radius = given_or(crater.radius, MAX(MIN(land->width, land->height) / 6.0, 2));
    double across = crater.radius * land->map->rules->cell;
    crater.depth = given_or(crater.depth, MIN(across / 4, level * 0.75));
    crater.rim = given_or(crater.rim, across / 12);
    if (crater.depth >= level)
        return fail(error, CM_REFUSED,
                    "the crater is %s m deep, but the ground at %d,%d is only %s m high",
                    REAL(crater.depth), crater.at.x, crater.at.z, fixed_text(level, 1).text);
    carve_crater(land, &crater, level, corners);
    return CM_OK;
}

/* ---- The sea, the shore, and the tops of cells ---- */

#define HEIGHT_STEP (1.0F / 64) /* heights are multiples of it, to be short when written */
#define RIVER_DEPTH 0.625F      /* the default walker can wade it */
#define LEAST_DEPTH 0.125F

static float snap(float height, float step)
{
    return floorf(height / step + 0.5F) * step;
}

static void read_corners(const float_grid *corners, int32_t x, int32_t z, float face[4])
{
    face[CM_NW] = *grid_at(corners, x, z);
    face[CM_NE] = *grid_at(corners, x + 1, z);
    face[CM_SE] = *grid_at(corners, x + 1, z + 1);
    face[CM_SW] = *grid_at(corners, x, z + 1);
}

/* A terraced cell takes the height of its NW corner. */
static void flood_row(const land *land, void *corners, int32_t z)
{
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        float face[4];
        read_corners(corners, x, z, face);
        if (!cell->use && (land->terrace > 0 ? face[0] : face_centre(face)) < land->sea_level) {
            cell->use = USE_SEA;
            cell->water = land->sea_level;
        }
    }
}

/* Water is level and ground is continuous, so a corner between a wet cell and a dry one is put at
 * the water's level. One with only water round it goes beneath. */
static float shore_height(const land *land, int32_t x, int32_t z, float height)
{
    float level = INFINITY;
    bool dry = false, river = false;
    for (int n = 0; n < 4; n++) {
        const land_cell *cell = land_at(land, clamp_index(x - n % 2, land->width),
                                        clamp_index(z - n / 2, land->height));
        if (cell->water > 0)
            level = MIN(level, cell->water);
        dry |= !cell->use;
        river |= cell->use & USE_RIVER;
    }
    height = MAX(snap(height, HEIGHT_STEP), HEIGHT_STEP);
    if (isinf(level))
        return MAX(height, land->sea_level);
    if (dry)
        return level;
    return MAX(river ? level - RIVER_DEPTH : MIN(height, level - LEAST_DEPTH), HEIGHT_STEP);
}

static void shore_row(const land *land, void *context, int32_t z)
{
    const float_grid *corners = context;
    for (int32_t x = 0; x <= land->width; x++)
        *grid_at(corners, x, z) = shore_height(land, x, z, *grid_at(corners, x, z));
}

static void smooth_row(const land *land, void *corners, int32_t z)
{
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        read_corners(corners, x, z, cell->top);
        if (cell->water > 0 && face_lowest(cell->top) >= cell->water) {
            cell->water = 0; /* it has a bank at every corner */
            cell->use = 0;
        }
    }
}

static void terrace_row(const land *land, void *corners, int32_t z)
{
    float step = land->terrace, lowest_dry = MAX(ceilf(land->sea_level / step), 1) * step;
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        float top = snap(*grid_at(corners, x, z), step);
        if ((cell->use & USE_RIVER) && cell->water > land->sea_level)
            cell->water = MAX(snap(cell->water, step), lowest_dry);
        if (cell->water > 0)
            top = cell->use & USE_RIVER ? cell->water - 0.5F : MIN(top, cell->water - 0.5F);
        face_fill(cell->top, MAX(top, cell->water > 0 ? HEIGHT_STEP : lowest_dry));
    }
}

/* ---- The stage ---- */

static cm_status check_heights(const land *land, const float_grid *corners, cm_error *error)
{
    float least, most;
    grid_extremes(corners, &least, &most);
    if (most + land->terrace / 2 > (float)land->map->header.vertical_bounds)
        return fail(
            error, CM_REFUSED,
            "the land rises to %s m, past vertical_bounds (%d); raise that, or lower 'height'",
            fixed_text(most + land->terrace / 2, 1).text, land->map->header.vertical_bounds);
    if (most <= land->sea_level)
        return fail(error, CM_REFUSED,
                    "there is no dry land: the summit is at %s m and sea_level is %s",
                    fixed_text(most, 1).text, FLOAT(land->sea_level));
    return CM_OK;
}

static cm_status shape_corners(const land *land, const relief_settings *relief, float_grid *corners,
                               cm_error *error)
{
    if (relief->base <= 0)
        return fail(error, CM_REFUSED,
                    "the heightmap goes down to %s, and ground must be above 0; "
                    "give 'base' to raise it, or 'no_data'",
                    FLOAT((float)relief->base));
    if (relief->samples.grid.values)
        heightmap_resample(land, &relief->samples, relief->base, relief->height, corners);
    else if (!heights_from_noise(land, relief, corners))
        return fail_memory(error);
    for (size_t i = 0; i < relief->craters.count; i++)
        TRY(make_crater(land, relief->craters.items[i], corners, error));
    TRY(check_heights(land, corners, error));
    land_parallel_for(land, land->height, flood_row, corners);
    if (relief->rivers)
        TRY(carve_rivers(land, relief->rivers, corners, error));
    if (land->terrace == 0)
        land_parallel_for(land, corners->height, shore_row, corners);
    land_parallel_for(land, land->height, land->terrace > 0 ? terrace_row : smooth_row, corners);
    return CM_OK;
}

static cm_status shape_relief(land *land, const void *settings, cm_error *error)
{
    relief_settings whole = with_defaults(land, *(const relief_settings *)settings);
    float_grid corners;
    land->sea_level = (float)whole.sea_level;
    land->terrace = (float)whole.terrace;
    if (!grid_init(&corners, land, 1))
        return fail_memory(error);
    cm_status status = shape_corners(land, &whole, &corners, error);
    cm_free(corners.values);
    return status;
}

const recipe_stage relief_stage = {
    "relief", ITEM(relief_settings, FIELD_STRUCT, .form = &relief_form), .always = true,
    .prepare = prepare_relief, .shape = shape_relief};
