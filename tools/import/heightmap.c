/* Heightmaps: a column for each sample, as bare relief or through a recipe's stages. */
#include "elevation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_BASE 1.0 /* metres; a column needs some ground beneath its surface */
#define USUAL_BASE 8.0
#define TURF 0.25F
#define SHALLOWEST 0.125 /* metres of sea; one with less is dug */
#define DUG_DEPTH 2.0

static struct {
    const char *cell, *height, *height_scale, *base, *no_data, *sea_level, *recipe;
    bool stepped, biomes;
} given;

static const cli_option options[] = {
    {"cell", 0, "LENGTH", "heightmap: the side of a column (the file's, or 1)",
     .value = &given.cell},
    {"height", 0, "LENGTH", "heightmap: from the lowest sample to the highest",
     .value = &given.height},
    {"height-scale", 0, "N", "heightmap: metres to one unit of a sample",
     .value = &given.height_scale},
    {"base", 0, "LENGTH", "heightmap: move the lowest sample to this height", .value = &given.base},
    {"no-data", 0, "SAMPLE", "heightmap: this value is a void", .value = &given.no_data},
    {"sea-level", 0, "SAMPLE", "heightmap: flood the land up to this value",
     .value = &given.sea_level},
    {"stepped", 0, NULL, "heightmap: level columns; --biomes paints the land",
     .flag = &given.stepped},
    {"biomes", 0, NULL, NULL, .flag = &given.biomes},
    {"recipe", 0, "FILE", "heightmap: run a recipe's stages over it", .value = &given.recipe},
    {0},
};

static const char natural_biomes[] =
    "biomes:\n"
    "- {name: meadow, palette: [{type: grass, depth: 0.25}, &rock {type: stone}]}\n"
    "- {name: upland, height: [0.14, 1], palette: [{type: lush_grass, depth: 0.25}, *rock]}\n"
    "- {name: moor, height: [0.38, 1], palette: [{type: wasteland, depth: 0.25}, *rock]}\n"
    "- {name: crag, slope: [1.2, 100], palette: [*rock]}\n"
    "- {name: snow, height: [0.62, 1], palette: [{type: snow, depth: 0.25}, *rock]}\n"
    "- {name: sea, where: sea, palette: [{type: sand, depth: 0.25}, *rock]}\n";

typedef struct scaled_heightmap {
    elevation land; /* in metres above the bottom of the map */
    float base, summit;
    float sea; /* 0 if there is none */
    int32_t vertical_bounds;
} scaled_heightmap;

/* ---- Samples ---- */

static elevation read_pgm_elevation(const import_job *job)
{
    cm_heights *picture;
    cm_error error;
    cli_check(cm_heights_parse(job->input.bytes, job->input.size, job->name, &picture, &error),
              &error);
    elevation land = elevation_new(job, picture->width, picture->height);
    memcpy(land.samples, picture->samples, elevation_count(&land) * sizeof *land.samples);
    cm_heights_free(picture);
    return land;
}

static elevation read_elevation(const import_job *job, double cell)
{
    if (!strncmp(job->input.bytes, "\x89PNG", 4))
        return read_png_elevation(job);
    const char *start = import_utf8(job->name, &job->input);
    if (start[0] != 'P' || start[1] < '1' || start[1] > '7')
        return read_esri_elevation(job, cell, given.height || given.height_scale ? 1 : 0);
    if (start[1] != '2' && start[1] != '5')
        cli_fail("%s: a Netpbm picture must be a grey one (P2 or P5), not P%c", job->name,
                 start[1]);
    return read_pgm_elevation(job);
}

static void find_range(const char *name, const elevation *land, double *least, double *most)
{
    float no_data = given.no_data ? (float)cli_real("--no-data", given.no_data) : NAN;
    size_t voids = 0;
    *least = INFINITY;
    *most = -INFINITY;
    for (size_t i = 0; i < elevation_count(land); i++) {
        if (isnan(land->samples[i]) || land->samples[i] == no_data) {
            land->samples[i] = NAN;
            voids++;
        } else {
            *least = fmin(*least, land->samples[i]);
            *most = fmax(*most, land->samples[i]);
        }
    }
    if (voids == elevation_count(land))
        cli_fail("%s: it has no heights: every sample is a void", name);
    if (voids)
        cli_say("%s: columns left empty for want of data: %zu", name, voids);
}

/* ---- Scales ---- */

static double length_within(const char *option, const char *text, double cell, double least,
                            double most)
{
    double value = cli_length_by_cell(option, text, cell);
    if (value < least || value > most)
        cli_fail("%s: expected a number from %g to %g, not '%s'", option, least, most, text);
    return value;
}

/* Metres to a unit. A picture's range suits its size, as a recipe's noise does. */
static double choose_scale(const elevation *land, double cell, double range)
{
    if (given.height_scale)
        return length_within("--height-scale", given.height_scale, cell, 0, CM_MAX_VERTICAL_BOUNDS);
    if (!given.height && land->cell > 0)
        return land->unit;
    double root = sqrt(fmin(land->width, land->height));
    double height = given.height
                        ? length_within("--height", given.height, cell, 0, CM_MAX_VERTICAL_BOUNDS)
                        : fmin(ceil(0.36 * root * sqrt(root) * cell), 10000);
    return range > 0 ? height / range : 0;
}

/* The height of the lowest sample. Measured heights stay as they are, if they can. */
static double choose_base(const elevation *land, double cell, double lowest)
{
    if (given.base)
        return length_within("--base", given.base, cell, LEAST_BASE, CM_MAX_VERTICAL_BOUNDS);
    if (!given.height_scale && (given.height || land->cell == 0))
        return USUAL_BASE;
    return lowest < LEAST_BASE ? lowest + ceil(LEAST_BASE - lowest) : lowest;
}

/* Metres of water over the lowest sample; below 0 if there is no sea. */
static double sea_depth(const char *name, double least, double scale)
{
    if (!given.sea_level)
        return -1;
    double depth = (float)cli_real("--sea-level", given.sea_level) - least;
    if (depth >= 0)
        return depth * scale;
    cli_say("%s: there is no sea: the lowest sample is %g", name, least);
    return -1;
}

/* Names the options for a sea that came out dry, and for high land on a pillar of rock. */
static void advise(const char *name, const elevation *land, double least, double base, double cell)
{
    size_t count = elevation_count(land), lowest = 0;
    for (size_t i = 0; i < count; i++)
        lowest += land->samples[i] == least;
    if (!given.sea_level && !given.recipe && least == 0 && lowest < count &&
        lowest >= 100 + count / 100)
        cli_say("%s: %zu samples are 0: if they are sea, give --sea-level 0", name, lowest);
    if (!given.base && base > 100 && base > cell * fmax(land->width, land->height))
        cli_say("%s: the land stands on %g m of rock: --base 8 lowers it", name, base);
}

static scaled_heightmap scale_samples(const char *name, elevation land, double cell)
{
    double least, most;
    find_range(name, &land, &least, &most);
    double scale = choose_scale(&land, cell, most - least);
    double depth = sea_depth(name, least, scale);
    /* Many surveys record the sea as a plain at their lowest value, with no depth to fill. */
    double dug = depth >= 0 && depth < SHALLOWEST ? DUG_DEPTH : 0;
    double bed = choose_base(&land, cell, least * scale - dug), base = bed + dug;
    double summit = base + (most - least) * scale, sea = depth < 0 ? 0 : base + depth;
    double peak = fmax(summit, sea);
    if (bed < LEAST_BASE || peak > CM_MAX_VERTICAL_BOUNDS)
        cli_fail("%s: samples from %g to %g do not fit a map's %d m: give --height or --no-data",
                 name, least, most, CM_MAX_VERTICAL_BOUNDS);
    if (scale != 1 || base != least)
        cli_say("%s: samples from %g to %g became heights from %g to %g m", name, least, most, base,
                summit);
    if (dug > 0)
        cli_say("%s: the sea has no depth, so its bed was dug %g m lower", name, dug);
    advise(name, &land, least, base, cell);
    for (float *at = land.samples; at < land.samples + elevation_count(&land); at++)
        *at = (float)(*at == least ? bed : base + (*at - least) * scale);
    land.cell = cell;
    return (scaled_heightmap){
        land, (float)bed, (float)summit, (float)sea,
        (int32_t)fmin(256 * ceil((peak + IMPORT_HEADROOM) / 256), CM_MAX_VERTICAL_BOUNDS)};
}

/* ---- Bare relief ---- */

static float sample_at(const elevation *land, int32_t x, int32_t z)
{
    bool inside = x >= 0 && z >= 0 && x < land->width && z < land->height;
    return inside ? land->samples[(size_t)z * (size_t)land->width + (size_t)x] : NAN;
}

/* A column's sample is the height of its NW corner. A corner with none takes a neighbour's. */
static float corner_at(const elevation *land, int32_t x, int32_t z)
{
    float height = NAN;
    for (int32_t n = 0; n < 4 && isnan(height); n++)
        height = sample_at(land, x - n % 2, z - n / 2);
    return height;
}

/* Bands that show the height, and all cost the same to walk on. */
static int surface_at(const scaled_heightmap *terrain, float height)
{
    static const int bands[] = {CM_MATERIAL_GRASS, CM_MATERIAL_DRY_GRASS, CM_MATERIAL_WASTELAND,
                                CM_MATERIAL_STONE, CM_MATERIAL_STONE,     CM_MATERIAL_STONE};
    if (terrain->summit == terrain->base)
        return CM_MATERIAL_GRASS;
    if (height == terrain->base)
        return CM_MATERIAL_GRAVEL;
    return bands[(int)(5.0 * (height - terrain->base) / (terrain->summit - terrain->base))];
}

static size_t supply_column(void *context, int32_t x, int32_t z, cm_layer *layers)
{
    const scaled_heightmap *terrain = context;
    float sample = sample_at(&terrain->land, x, z);
    if (isnan(sample))
        return 0;
    cm_layer rock = import_layer(NULL, CM_MATERIAL_STONE, 0, 0),
             water = import_layer(NULL, CM_MATERIAL_WATER, 0, 0);
    bool wet = false;
    for (int n = CM_NW; n <= CM_SW; n++) {
        float top = given.stepped ? sample
                                  : corner_at(&terrain->land, x + (n == CM_NE || n == CM_SE),
                                              z + (n >= CM_SE));
        rock.top[n] = top - TURF;
        water.bottom[n] = top;
        water.top[n] = fmaxf(top, terrain->sea);
        wet |= top < terrain->sea;
    }
    layers[0] = rock;
    layers[1] = import_layer(NULL, wet ? CM_MATERIAL_SAND : surface_at(terrain, sample), 0, 0);
    memcpy(layers[1].bottom, rock.top, sizeof rock.top);
    memcpy(layers[1].top, water.bottom, sizeof water.bottom);
    layers[2] = water;
    return wet ? 3 : 2;
}

static cm_map *build_bare(scaled_heightmap *terrain)
{
    cm_map *empty =
        import_empty_map(terrain->land.width, terrain->land.height, terrain->vertical_bounds);
    import_apply(empty, "{kind: set_rules, cell: %.17g}", terrain->land.cell);
    return import_build(empty, supply_column, terrain);
}

/* ---- Through a recipe ---- */

static cm_recipe *read_recipe(const scaled_heightmap *terrain)
{
    const elevation *land = &terrain->land;
    cm_heights heights = {land->width, land->height, land->samples, land->cell};
    char natural[sizeof natural_biomes + 64];
    snprintf(natural, sizeof natural, "relief: {sea_level: %.9g}\n%s", (double)terrain->sea,
             natural_biomes);
    cm_buffer text =
        given.recipe ? cli_read_text(given.recipe) : (cm_buffer){natural, strlen(natural), 0};
    const char *name = given.recipe ? cli_input_name(given.recipe) : "--biomes";
    cm_recipe *recipe;
    cm_error error;
    cli_check(cm_recipe_parse_over(&heights, text.bytes, text.size, name, &recipe, &error), &error);
    for (size_t i = 0; cm_recipe_file(recipe, i); i++)
        cli_note_text(cm_recipe_file(recipe, i));
    if (given.recipe)
        cm_buffer_free(&text);
    return recipe;
}

static cm_map *follow_recipe(const scaled_heightmap *terrain)
{
    cm_recipe *recipe = read_recipe(terrain);
    cm_generate_options plan;
    cm_map *map;
    cm_error error;
    cm_generate_options_init(&plan, sizeof plan);
    cm_recipe_choose(recipe, &plan);
    if (plan.vertical_bounds < terrain->vertical_bounds)
        plan.vertical_bounds = terrain->vertical_bounds;
    plan.jobs = cli_jobs(NULL);
    cli_check(cm_map_generate(&plan, &map, &error), &error);
    cm_recipe_free(recipe);
    if (given.cell && cm_map_rules(map)->cell != terrain->land.cell)
        cli_fail("%s has a cell of its own: give that or --cell, not both", given.recipe);
    return map;
}

static cm_map *import_heightmap(const import_job *job)
{
    cli_at_most_one("--height and --height-scale", !!given.height + !!given.height_scale);
    cli_at_most_one("--stepped, --biomes and --recipe",
                    given.stepped + given.biomes + !!given.recipe);
    if (given.recipe && given.sea_level)
        cli_fail("with --recipe, give sea_level in its relief, in place of --sea-level");
    double cell = given.cell ? length_within("--cell", given.cell, 0, LEAST_CELL, MOST_CELL) : 0;
    elevation land = read_elevation(job, cell);
    if (cell == 0)
        cell = land.cell > 0 ? land.cell : 1;
    scaled_heightmap terrain = scale_samples(job->name, land, cell);
    cm_map *map = given.biomes || given.recipe ? follow_recipe(&terrain) : build_bare(&terrain);
    free(land.samples);
    return map;
}

const importer heightmap_importer = {
    "heightmap", {".png", ".pgm", ".asc"}, options, .read = import_heightmap};
