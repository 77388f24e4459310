#include "gen/stage_biomes.h"

#include "base/words.h"
#include "gen/float_grid.h"
#include "gen/random.h"
#include "map/geography.h"

#define NO_COLOUR UINT32_MAX

/* What is measured at a cell. */
enum {
    HEIGHT,
    ALTITUDE,
    MOISTURE,
    WARMTH,
    SLOPE,
    MEASURES
};

typedef enum biome_place {
    ON_LAND,
    UNDER_SEA,
    UNDER_RIVER
} biome_place;

typedef struct biome_range {
    double least, most;
} biome_range;

typedef struct stratum {
    named_material material;
    double depth;
} stratum;

typedef struct biome_settings {
    word name;
    uint32_t colour;
    biome_place where;
    biome_range ranges[MEASURES];
    LIST_OF(stratum) strata;
} biome_settings;

typedef struct biome_list {
    LIST_OF(biome_settings) list; /* first, since it alone is read */
    biome_palette *palettes;
} biome_list;

static const char *check_range(const void *value)
{
    const biome_range *range = value;
    return range->least <= range->most ? NULL : "a range is written [least, most]";
}

static const field range_fields[] = {
    FIELD(biome_range, least, FIELD_REAL, .min = -1e6, .max = 1e6),
    FIELD(biome_range, most, FIELD_REAL, .min = -1e6, .max = 1e6),
};
static const biome_range any_range = {-1e6, 1e6};
static const form range_form = {FORM("a range", biome_range, range_fields), .tuple = true,
                                .defaults = &any_range, .check = check_range};

static const field altitude_fields[] = {
    FIELD(biome_range, least, FIELD_REAL, IN_METRES, .min = -1e6, .max = 1e6),
    FIELD(biome_range, most, FIELD_REAL, IN_METRES, .min = -1e6, .max = 1e6),
};
static const form altitude_form = {FORM("a range", biome_range, altitude_fields), .tuple = true,
                                   .defaults = &any_range, .check = check_range};

static const field stratum_fields[] = {
    FIELD_AS("type", stratum, material, FIELD_WORD, REQUIRED),
    FIELD(stratum, depth, FIELD_REAL, IN_METRES, .min = 0.0625, .max = CM_MAX_VERTICAL_BOUNDS),
};
static const stratum default_stratum = {.depth = NAN};
static const form stratum_form = {FORM("a stratum", stratum, stratum_fields),
                                  .defaults = &default_stratum};

static const char *check_palette(const void *value)
{
    const biome_settings *biome = value;
    if (biome->strata.count < 1 || biome->strata.count > MOST_STRATA)
        return "a palette has 1 to 8 materials";
    for (size_t i = 0; i < biome->strata.count; i++)
        if ((i + 1 == biome->strata.count) == !isnan(biome->strata.items[i].depth))
            return "each material of a palette has a 'depth', but for the last, which reaches the "
                   "bedrock";
    return NULL;
}

#define RANGE(key, measure) \
    FIELD_AS(key, biome_settings, ranges[measure], FIELD_STRUCT, .form = &range_form)

static const char *const place_names[] = {"land", "sea", "river", NULL};
static const field biome_fields[] = {
    FIELD(biome_settings, name, FIELD_WORD, REQUIRED),
    FIELD(biome_settings, colour, FIELD_COLOUR),
    FIELD(biome_settings, where, FIELD_ENUM, .names = place_names),
    RANGE("height", HEIGHT),
    FIELD_AS("altitude", biome_settings, ranges[ALTITUDE], FIELD_STRUCT, .form = &altitude_form),
    RANGE("moisture", MOISTURE),
    RANGE("warmth", WARMTH),
    RANGE("slope", SLOPE),
    FIELD_AS("palette", biome_settings, strata, FIELD_LIST, REQUIRED,
             .item = ITEM(stratum, FIELD_STRUCT, .form = &stratum_form)),
};
static const biome_settings default_biome = {.colour = NO_COLOUR};
static const form biome_spec_form = {FORM("a biome", biome_settings, biome_fields),
                                     .defaults = &default_biome, .check = check_palette};
static const field biomes_field = {
    .key = "biomes",
    .size = sizeof(biome_list),
    .type = FIELD_LIST,
    .item = ITEM(biome_settings, FIELD_STRUCT, .form = &biome_spec_form)};

static const char usual_biomes[] =
    "- {name: meadow, palette: [{type: grass, depth: 0.25}, {type: dirt, depth: 1.25}, {type: "
    "stone}]}\n"
    "- {name: sea, where: sea, palette: [{type: sand, depth: 1}, {type: stone}]}\n"
    "- {name: river, where: river, palette: [{type: gravel, depth: 0.5}, {type: stone}]}\n";

static cm_status read_usual(const reader *reader, biome_list *biomes)
{
    document *document;
    const node *root;
    TRY(document_open(usual_biomes, sizeof usual_biomes - 1, "biomes", &document, reader->error));
    cm_status status = document_only(document, &root, reader->error);
    if (status == CM_OK)
        status = read_field(reader, root, &biomes_field, biomes);
    document_close(document);
    return status;
}

static cm_status prepare_palette(const cm_recipe *recipe, const reader *reader,
                                 const biome_settings *biome, biome_palette *palette)
{
    double depth = 0;
    palette->count = biome->strata.count;
    for (size_t i = 0; i < palette->count; i++) {
        stratum each = biome->strata.items[i];
        TRY(recipe_solid(recipe, reader, &each.material));
        depth += each.depth;
        palette->types[i] = each.material.type;
        palette->floors[i] = (float)depth;
    }
    return CM_OK;
}

static cm_status prepare_biomes(cm_recipe *recipe, const reader *reader, void *settings)
{
    biome_list *biomes = settings;
    if (!biomes->list.count)
        TRY(read_usual(reader, biomes));
    if (biomes->list.count > CM_MAX_BIOMES)
        return fail_at(reader, &biomes->list.items[CM_MAX_BIOMES].name,
                       "a map has %d biomes at most", CM_MAX_BIOMES);
    biomes->palettes = arena_zeroed(reader->arena, biomes->list.count, sizeof(biome_palette));
    if (!biomes->palettes)
        return fail_memory(reader->error);
    for (size_t i = 0; i < biomes->list.count; i++) {
        const biome_settings *biome = &biomes->list.items[i];
        uint8_t first;
        TRY(biome_named(recipe, reader, &biome->name, &first));
        if (first != i)
            return fail_at(reader, &biome->name, "the biome '%s' is given twice", biome->name.text);
        TRY(prepare_palette(recipe, reader, biome, &biomes->palettes[i]));
    }
    return CM_OK;
}

/* ---- Climate ---- */

typedef struct climate {
    const biome_list *biomes;
    double floor, summit;      /* of the dry land */
    double scale;              /* columns across a patch of like weather */
    float_grid river_moisture; /* from 0, up to 1 by a river */
} climate;

static void measure_land(const land *land, climate *climate)
{
    const float_grid *moisture = &climate->river_moisture;
    int32_t step = moisture->step;
    float lowest = INFINITY, highest = 0;
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++) {
            const land_cell *cell = land_at(land, x, z);
            if (cell->use & USE_RIVER)
                *grid_at(moisture, (x + step / 2) / step, (z + step / 2) / step) = 1;
            if (!cell->use) {
                lowest = MIN(lowest, cell->top[0]);
                highest = MAX(highest, cell->top[0]);
            }
        }
    climate->floor = land->sea_level > 0 ? land->sea_level : MIN(lowest, highest);
    climate->summit = MAX(highest, climate->floor + 1);
    for (int round = 0; round < 3; round++)
        grid_blur(moisture, 1);
}

/* A little fine noise roughens the borders. */
static void measure(const land *land, const climate *climate, int32_t x, int32_t z,
                    double measures[MEASURES])
{
    const land_cell *cell = land_at(land, x, z);
    double u = x / climate->scale, v = z / climate->scale;
    measures[ALTITUDE] = face_centre(cell->top) - climate->floor;
    measures[SLOPE] = cell_slope(land, cell);
    double height = measures[ALTITUDE] / (climate->summit - climate->floor);
    double jitter = cell->use & USE_SEA ? 0 : 0.05 * noise_fractal(land->seed, x / 9.0, z / 9.0, 2);
    double rain = noise_fractal(hash_add(land->seed, MOISTURE), u, v, 3);
    double sun = noise_fractal(hash_add(land->seed, WARMTH), u, v, 2);
    measures[HEIGHT] = clamp(height + jitter, 0, 1);
    measures[MOISTURE] =
        clamp(0.47 + 0.6 * rain + 0.7 * grid_smooth(&climate->river_moisture, x, z) + jitter, 0, 1);
    measures[WARMTH] =
        clamp(0.6 + 0.2 * sun + 0.25 * z / land->height - 0.65 * height + jitter, 0, 1);
}

static bool conditions_hold(const biome_settings *biome, const double measures[MEASURES])
{
    for (int i = 0; i < MEASURES; i++)
        if (measures[i] < biome->ranges[i].least || measures[i] > biome->ranges[i].most)
            return false;
    return true;
}

static void paint_row(const land *land, void *context, int32_t z)
{
    const climate *climate = context;
    const biome_settings *list = climate->biomes->list.items;
    for (int32_t x = 0; x < land->width; x++) {
        land_cell *cell = land_at(land, x, z);
        biome_place where = cell->use & USE_SEA     ? UNDER_SEA
                            : cell->use & USE_RIVER ? UNDER_RIVER
                                                    : ON_LAND;
        double measures[MEASURES];
        size_t index = climate->biomes->list.count - 1;
        measure(land, climate, x, z, measures);
        while (index > 0 &&
               (list[index].where != where || !conditions_hold(&list[index], measures)))
            index--;
        cell->biome = (uint8_t)index;
    }
}

static cm_status shape_biomes(land *land, const void *settings, cm_error *error)
{
    climate climate = {settings, .scale = MAX(2.5 * sqrt(MIN(land->width, land->height)), 16)};
    land->palettes = climate.biomes->palettes;
    if (!grid_init(&climate.river_moisture, land, coarse_step(land) + 1))
        return fail_memory(error);
    measure_land(land, &climate);
    land_parallel_for(land, land->height, paint_row, &climate);
    cm_free(climate.river_moisture.values);
    return CM_OK;
}

/* ---- The record ---- */

static cm_status record_biomes(land *land, const void *settings, cm_error *error)
{
    const biome_list *biomes = settings;
    uint8_t *row = arena_zeroed(land->arena, (size_t)land->width, 1);
    if (!row)
        return fail_memory(error);
    for (size_t i = 0; i < biomes->list.count; i++) {
        const biome_settings *biome = &biomes->list.items[i];
        uint8_t cover = biome->where == ON_LAND ? biomes->palettes[i].types[0] : CM_MATERIAL_WATER;
        uint32_t colour =
            biome->colour == NO_COLOUR ? land->map->materials[cover]->colour : biome->colour;
        TRY(map_add_biome(land->map, &(cm_biome){(int32_t)i + 1, biome->name.text, colour}, error));
    }
    for (int32_t z = 0; z < land->height; z++) {
        const land_cell *cells = land_at(land, 0, z);
        for (int32_t x = 0; x < land->width; x++)
            row[x] = cells[x].use & USE_VOID ? 0 : (uint8_t)(cells[x].biome + 1);
        TRY(map_add_biome_row(land->map, z, row, error));
    }
    return CM_OK;
}

/* The most that any biome lays, bedrock and water included. */
static double biome_layers(const void *settings, double area)
{
    const biome_list *biomes = settings;
    size_t most = 0;
    for (const biome_settings *biome = biomes->list.items; biome < vec_end(&biomes->list); biome++)
        most = MAX(most, biome->strata.count + 1 + (biome->where != ON_LAND));
    return (double)most * area;
}

const recipe_stage biomes_stage = {"biomes",
                                   &biomes_field,
                                   .always = true,
                                   .prepare = prepare_biomes,
                                   .layers = biome_layers,
                                   .shape = shape_biomes,
                                   .build = record_biomes};

cm_status biome_named(const cm_recipe *recipe, const reader *reader, const word *name,
                      uint8_t *index)
{
    const biome_list *biomes = recipe_settings(recipe, "biomes");
    ASSERT(biomes);
    guess guess = {.typed = name->text};
    for (*index = 0; *index < biomes->list.count; ++*index) {
        if (same_word(name->text, biomes->list.items[*index].name.text))
            return CM_OK;
        guess_offer(&guess, biomes->list.items[*index].name.text);
    }
    return fail_at(reader, name, "unknown biome '%s'%s", name->text, guess_hint(&guess));
}
