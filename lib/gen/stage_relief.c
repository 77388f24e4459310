/* The relief stage: the height of every corner, the sea and the rivers. */
#include "gen/stage_relief.h"

#include "base/number.h"
#include "gen/random.h"
#include "gen/recipe.h"

#include <math.h>
#include <stdlib.h>

#define A_HEIGHT .max = CM_MAX_VERTICAL_BOUNDS
#define USUAL_BASE 8.0
#define ISLAND_SEA_LEVEL 8.0
#define CRATER_REACH 2.0 /* radii from its centre, to the end of what it threw out */

static const field centre_fields[] = {
    FIELD(cm_column, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE - 1),
    FIELD(cm_column, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE - 1),
};
static const cm_column no_centre = {INT_UNSET, INT_UNSET};
static const form centre_form = {FORM("a centre", cm_column, centre_fields), .tuple = true,
                                 .defaults = &no_centre};

static const field crater_fields[] = {
    FIELD(crater_settings, at, FIELD_STRUCT, .form = &centre_form),
    FIELD(crater_settings, radius, FIELD_REAL, .min = 2, .max = CM_MAX_SIDE),
    FIELD(crater_settings, depth, FIELD_REAL, A_HEIGHT),
    FIELD(crater_settings, rim, FIELD_REAL, A_HEIGHT),
};
static const crater_settings default_crater = {.radius = NAN, .depth = NAN, .rim = NAN};
static const form crater_form = {FORM("a crater", crater_settings, crater_fields),
                                 .defaults = &default_crater};

static const field relief_fields[] = {
    FIELD(relief_settings, base, FIELD_REAL, .min = 1, A_HEIGHT),
    FIELD(relief_settings, height, FIELD_REAL, A_HEIGHT),
    FIELD(relief_settings, scale, FIELD_REAL, .min = 4, .max = CM_MAX_SIDE),
    FIELD(relief_settings, steepness, FIELD_REAL, .max = 10),
    FIELD(relief_settings, erosion, FIELD_REAL, .max = 1),
    FIELD(relief_settings, roughness, FIELD_REAL, .max = 10),
    FIELD(relief_settings, island, FIELD_REAL, .max = 0.6),
    FIELD(relief_settings, heightmap, FIELD_WORD),
    FIELD(relief_settings, no_data, FIELD_REAL, .min = -1e39, .max = 1e39),
    FIELD_AS("crater", relief_settings, craters, FIELD_LIST,
             .item = ITEM(crater_settings, FIELD_STRUCT, .form = &crater_form)),
    FIELD(relief_settings, sea_level, FIELD_REAL, A_HEIGHT),
    FIELD(relief_settings, rivers, FIELD_INT, .max = 10000),
    FIELD(relief_settings, terrace, FIELD_REAL, .max = 64),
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
            double out =
                sqrt(u * u + v * v) * (1 + 0.06 * noise_fractal(land->seed, 2 * u, 2 * v, 2));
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

static cm_status shape_corners(const land *land, const relief_settings *relief,
                               const float_grid *corners, cm_error *error)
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
    flood_sea(land, corners);
    if (relief->rivers)
        TRY(carve_rivers(land, relief->rivers, corners, error));
    set_cell_tops(land, corners);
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
    free(corners.values);
    return status;
}

const recipe_stage relief_stage = {
    "relief", ITEM(relief_settings, FIELD_STRUCT, .form = &relief_form), .always = true,
    .prepare = prepare_relief, .shape = shape_relief};
