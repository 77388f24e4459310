/* The cover stage: ruins, walls and rocks to fight among. Each is tried at random places (rejection
 * sampling) until one is level and has a way round, so none cuts a route. */
#include "gen/random.h"
#include "gen/recipe.h"
#include "gen/walkability.h"

#define LEVEL_ENOUGH 0.75F /* the most that ground under or beside a piece may rise */

enum {
    TRIES = 40, /* for each piece */
    DENSITY_AREA = 1000
};

/* What stands on a cell. */
typedef enum cover_grade {
    BARE,
    KNEE,
    WAIST,
    CHEST,
    TALL
} cover_grade;

/* These give LIGHT, PARTIAL, HEAVY and TOTAL cover. None of the lower ones is a step up to
 * a tall one, where a walker could be stranded. */
static const float grade_heights[] = {[KNEE] = 0.5F, [WAIST] = 1, [CHEST] = 1.5F, [TALL] = 2.75F};

typedef struct cover_block {
    float top; /* 0 if there is none */
    uint8_t type;
} cover_block;

typedef struct cover_settings {
    double ruins, walls, rocks;
    named_material wall_material, rock_material;
} cover_settings;

#define DENSITY(member) FIELD(cover_settings, member, FIELD_REAL, .max = 250)

static const field cover_fields[] = {
    DENSITY(ruins),
    DENSITY(walls),
    DENSITY(rocks),
    FIELD(cover_settings, wall_material, FIELD_WORD),
    FIELD(cover_settings, rock_material, FIELD_WORD),
};
static const cover_settings default_cover = {2, 8, 10, .wall_material.name.text = "brick",
                                             .rock_material.name.text = "stone"};
static const form cover_form = {FORM("cover", cover_settings, cover_fields),
                                .defaults = &default_cover};

static cm_status prepare_cover(cm_recipe *recipe, const reader *reader, void *value)
{
    cover_settings *settings = value;
    TRY(recipe_solid(recipe, reader, &settings->wall_material));
    return recipe_solid(recipe, reader, &settings->rock_material);
}

typedef struct cover_placer {
    land *land;
    const cover_settings *settings;
    rng rng;
    cover_block *blocks; /* one for each cell */
    cm_region site;
    float base; /* the highest ground of the site */
} cover_placer;

typedef struct ground_summary {
    float lowest, highest;
    unsigned uses;
} ground_summary;

static ground_summary measure_ground(const land *land, cm_region region)
{
    ground_summary ground = {INFINITY, 0, 0};
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            const land_cell *cell = land_at(land, x, z);
            ground.lowest = MIN(ground.lowest, face_lowest(cell->top));
            ground.highest = MAX(ground.highest, face_highest(cell->top));
            ground.uses |= cell->use;
        }
    return ground;
}

/* Tries one place. Nothing beside it may be higher, or walkers could drop onto the piece. Nor
 * may a building be beside it: eaves and doors need the room. */
static bool find_site(cover_placer *placer, int32_t width, int32_t height)
{
    const land *land = placer->land;
    int32_t x = rng_between(&placer->rng, 0, land->width - 1);
    int32_t z = rng_between(&placer->rng, 0, land->height - 1);
    cm_region site = placer->site = (cm_region){x - width / 2, z - height / 2, width, height};
    if (!region_is_free(land, site))
        return false;
    ground_summary under = measure_ground(land, site);
    ground_summary near = measure_ground(land, land_near(land, site, 1));
    placer->base = under.highest;
    return !(near.uses & USE_BUILT) && near.highest - under.lowest <= LEVEL_ENOUGH &&
           placer->base + grade_heights[TALL] <= (float)land->map->header.vertical_bounds &&
           region_has_detour(land, site);
}

static void put_block(const cover_placer *placer, int32_t x, int32_t z, uint8_t type,
                      cover_grade grade)
{
    land_cell *cell = land_at(placer->land, x, z);
    placer->blocks[cell - placer->land->cells] =
        (cover_block){placer->base + grade_heights[grade], type};
    cell->use |= USE_BUILT;
}

/* ---- The pieces. Each gives false if the place that it tried will not do. ---- */

/* Tall at one corner and crumbling toward the opposite one. Every side but one has a doorway. */
static cover_grade ruin_grade(cover_placer *placer, int32_t u, int32_t v, int closed_side)
{
    int32_t width = placer->site.width, height = placer->site.height;
    int side = v == 0 ? CM_NORTH : v == height - 1 ? CM_SOUTH : u == 0 ? CM_WEST : CM_EAST;
    if (side != closed_side && (side & 1 ? v == height / 2 : u == width / 2))
        return BARE;
    double decay = (double)(u + v) / (width + height - 2);
    decay += hash_fraction(rng_next(&placer->rng)) / 4;
    return decay < 0.55 ? TALL : decay < 0.7 ? CHEST : decay < 0.95 ? WAIST : KNEE;
}

static bool place_ruin(cover_placer *placer)
{
    int32_t width = rng_between(&placer->rng, 4, 7), height = rng_between(&placer->rng, 4, 6);
    if (!find_site(placer, width, height) || !region_can_be_circled(placer->land, placer->site))
        return false;
    int flips = rng_between(&placer->rng, 0, 3), closed_side = rng_between(&placer->rng, 0, 3);
    for (int32_t v = 0; v < height; v++)
        for (int32_t u = 0; u < width; u++) {
            int32_t x = placer->site.x + (flips & 1 ? width - 1 - u : u);
            int32_t z = placer->site.z + (flips & 2 ? height - 1 - v : v);
            bool inside = u > 0 && v > 0 && u < width - 1 && v < height - 1;
            cover_grade grade = inside ? BARE : ruin_grade(placer, u, v, closed_side);
            if (grade)
                put_block(placer, x, z, placer->settings->wall_material.type, grade);
            else
                land_at(placer->land, x, z)->surface =
                    1 + (rng_chance(&placer->rng, 0.3) ? CM_MATERIAL_RUBBLE : CM_MATERIAL_GRAVEL);
        }
    return true;
}

/* Two in three lie across the map's length, which is the way that teams face. */
static bool place_wall(cover_placer *placer)
{
    int32_t length = rng_between(&placer->rng, 3, 5);
    bool along_z =
        rng_chance(&placer->rng, 2.0 / 3) == (placer->land->width >= placer->land->height);
    if (!find_site(placer, along_z ? 1 : length, along_z ? length : 1))
        return false;
    cover_grade grade = rng_chance(&placer->rng, 0.7) ? WAIST : CHEST;
    for (int32_t i = 0; i < length; i++) {
        bool crumbled = (i == 0 || i == length - 1) && rng_chance(&placer->rng, 0.4);
        put_block(placer, placer->site.x + i * !along_z, placer->site.z + i * along_z,
                  placer->settings->wall_material.type, grade - crumbled);
    }
    return true;
}

static bool place_rock(cover_placer *placer)
{
    int32_t width = rng_between(&placer->rng, 1, 2), height = rng_between(&placer->rng, 1, 2);
    if (!find_site(placer, width, height))
        return false;
    for (int32_t i = 0; i < width * height; i++)
        put_block(placer, placer->site.x + i % width, placer->site.z + i / width,
                  placer->settings->rock_material.type,
                  (cover_grade)rng_between(&placer->rng, KNEE, CHEST));
    return true;
}

static void place_pieces(cover_placer *placer, bool (*place)(cover_placer *placer), double density)
{
    int64_t wanted =
        (int64_t)ceil(density * placer->land->width * placer->land->height / DENSITY_AREA);
    for (int64_t tries = wanted * TRIES; wanted && tries; tries--)
        if (place(placer)) {
            land_mark(placer->land, placer->site, 1, USE_KEEP_OPEN);
            wanted--;
        }
}

static cm_status shape_cover(land *land, const void *value, cm_error *error)
{
    const cover_settings *settings = value;
    land->stage_state = arena_zeroed(land->arena, (size_t)area_of(land->map), sizeof(cover_block));
    if (!land->stage_state)
        return fail_memory(error);
    cover_placer placer = {land, settings, {land->seed}, .blocks = land->stage_state};
    place_pieces(&placer, place_ruin, settings->ruins);
    place_pieces(&placer, place_wall, settings->walls);
    place_pieces(&placer, place_rock, settings->rocks);
    return CM_OK;
}

static cm_status build_cover(land *land, const void *settings, cm_error *error)
{
    const cover_block *block = land->stage_state;
    (void)settings;
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++, block++)
            if (block->top > 0) {
                column column;
                column_copy(&column, map_column(land->map, x, z));
                pile_layer(land->map, &column, block->type, block->top);
                TRY(map_put_column(land->map, x, z, &column, error));
            }
    return CM_OK;
}

const recipe_stage cover_stage = {"cover", ITEM(cover_settings, FIELD_STRUCT, .form = &cover_form),
                                  .prepare = prepare_cover, .shape = shape_cover,
                                  .build = build_cover};
