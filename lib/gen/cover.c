/* The cover stage: ruins, walls and rocks to fight among, none of which bars a way. */
#include "gen/dice.h"
#include "gen/footing.h"
#include "gen/stage.h"

#include <math.h>

#define LEVEL_ENOUGH 0.75F /* the most that ground under or beside a piece may rise */

enum {
    TRIES = 40, /* for each piece */
    DENSITY_AREA = 1000
};

/* What stands on a plot. */
typedef enum grade {
    BARE,
    KNEE,
    WAIST,
    CHEST,
    TALL
} grade;

/* These give LIGHT, PARTIAL, HEAVY and TOTAL cover. None of the lower ones is a step up to
 * a tall one, where a walker could be stranded. */
static const float grade_heights[] = {[KNEE] = 0.5F, [WAIST] = 1, [CHEST] = 1.5F, [TALL] = 2.75F};

typedef struct block {
    float top; /* 0 if there is none */
    uint8_t type;
} block;

typedef struct cover_settings {
    double ruins, walls, rocks;
    word wall_material, rock_material;
    uint8_t wall_type, rock_type;
} cover_settings;

#define DENSITY(member) FIELD(cover_settings, member, FIELD_REAL, .max = 250)

static const field cover_fields[] = {
    DENSITY(ruins),
    DENSITY(walls),
    DENSITY(rocks),
    FIELD(cover_settings, wall_material, FIELD_WORD),
    FIELD(cover_settings, rock_material, FIELD_WORD),
};
static const cover_settings default_cover = {2, 8, 10, .wall_material = {.text = "brick"},
                                             .rock_material = {.text = "stone"}};
static const form cover_form = {FORM("cover", cover_settings, cover_fields),
                                .defaults = &default_cover};

static cm_status prepare_cover(cm_recipe *recipe, const reader *reader, void *value)
{
    cover_settings *settings = value;
    TRY(recipe_solid(recipe, reader, &settings->wall_material, &settings->wall_type));
    return recipe_solid(recipe, reader, &settings->rock_material, &settings->rock_type);
}

typedef struct siting {
    land *land;
    const cover_settings *settings;
    dice dice;
    block *blocks; /* one for each plot */
    cm_region site;
    float base; /* the highest ground of the site */
} siting;

static void measure_ground(const land *land, cm_region region, float *lowest, float *highest)
{
    region = region_overlap(region, map_region(land->map));
    *lowest = INFINITY;
    *highest = 0;
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            const plot *plot = land_plot(land, x, z);
            *lowest = MIN(*lowest, face_lowest(plot->top));
            *highest = MAX(*highest, face_highest(plot->top));
        }
}

/* Eaves and doors need the room. */
static bool is_beside_building(const land *land, cm_region site)
{
    cm_region near = region_overlap(region_grown(site, 1), map_region(land->map));
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            if (land_plot(land, x, z)->use & USE_PLOT)
                return true;
    return false;
}

/* Tries one place. Nothing beside it may be higher, lest walkers drop onto the piece. */
static bool find_site(siting *siting, int32_t width, int32_t height)
{
    const land *land = siting->land;
    int32_t x = dice_between(&siting->dice, 0, land->width - 1);
    int32_t z = dice_between(&siting->dice, 0, land->height - 1);
    cm_region site = siting->site = (cm_region){x - width / 2, z - height / 2, width, height};
    float lowest, unused, highest_near;
    if (!region_is_free(land, site) || is_beside_building(land, site))
        return false;
    measure_ground(land, site, &lowest, &siting->base);
    measure_ground(land, region_grown(site, 1), &unused, &highest_near);
    return highest_near - lowest <= LEVEL_ENOUGH &&
           siting->base + grade_heights[TALL] <= (float)land->map->header.vertical_bounds &&
           region_can_be_skirted(land, site);
}

static void put_block(const siting *siting, int32_t x, int32_t z, uint8_t type, grade grade)
{
    plot *plot = land_plot(siting->land, x, z);
    siting->blocks[plot - siting->land->plots] = (block){siting->base + grade_heights[grade], type};
    plot->use |= USE_PLOT;
}

/* ---- The pieces. Each gives false if the place that it tried will not do. ---- */

/* Tall at one corner and crumbling toward the opposite one, with a doorway in every side but one.
 */
static grade ruin_grade(siting *siting, int32_t u, int32_t v, int closed_side)
{
    int32_t width = siting->site.width, height = siting->site.height;
    int side = v == 0 ? CM_NORTH : v == height - 1 ? CM_SOUTH : u == 0 ? CM_WEST : CM_EAST;
    if (side != closed_side && (side & 1 ? v == height / 2 : u == width / 2))
        return BARE;
    double decay = (double)(u + v) / (width + height - 2);
    decay += hash_fraction(dice_roll(&siting->dice)) / 4;
    return decay < 0.55 ? TALL : decay < 0.7 ? CHEST : decay < 0.95 ? WAIST : KNEE;
}

static bool place_ruin(siting *siting)
{
    int32_t width = dice_between(&siting->dice, 4, 7), height = dice_between(&siting->dice, 4, 6);
    if (!find_site(siting, width, height) || !region_can_be_circled(siting->land, siting->site))
        return false;
    int flips = dice_between(&siting->dice, 0, 3), closed_side = dice_between(&siting->dice, 0, 3);
    for (int32_t v = 0; v < height; v++)
        for (int32_t u = 0; u < width; u++) {
            int32_t x = siting->site.x + (flips & 1 ? width - 1 - u : u);
            int32_t z = siting->site.z + (flips & 2 ? height - 1 - v : v);
            bool inside = u > 0 && v > 0 && u < width - 1 && v < height - 1;
            grade grade = inside ? BARE : ruin_grade(siting, u, v, closed_side);
            if (grade)
                put_block(siting, x, z, siting->settings->wall_type, grade);
            else
                land_plot(siting->land, x, z)->surface =
                    1 + (dice_chance(&siting->dice, 0.3) ? CM_MATERIAL_RUBBLE : CM_MATERIAL_GRAVEL);
        }
    return true;
}

/* Two in three lie across the map's length, which is the way that teams face. */
static bool place_wall(siting *siting)
{
    int32_t length = dice_between(&siting->dice, 3, 5);
    bool along_z =
        dice_chance(&siting->dice, 2.0 / 3) == (siting->land->width >= siting->land->height);
    if (!find_site(siting, along_z ? 1 : length, along_z ? length : 1))
        return false;
    grade grade = dice_chance(&siting->dice, 0.7) ? WAIST : CHEST;
    for (int32_t i = 0; i < length; i++) {
        bool crumbled = (i == 0 || i == length - 1) && dice_chance(&siting->dice, 0.4);
        put_block(siting, siting->site.x + i * !along_z, siting->site.z + i * along_z,
                  siting->settings->wall_type, grade - crumbled);
    }
    return true;
}

static bool place_rock(siting *siting)
{
    int32_t width = dice_between(&siting->dice, 1, 2), height = dice_between(&siting->dice, 1, 2);
    if (!find_site(siting, width, height))
        return false;
    for (int32_t i = 0; i < width * height; i++)
        put_block(siting, siting->site.x + i % width, siting->site.z + i / width,
                  siting->settings->rock_type, (grade)dice_between(&siting->dice, KNEE, CHEST));
    return true;
}

static void place_pieces(siting *siting, bool (*place)(struct siting *siting), double density)
{
    int64_t wanted =
        (int64_t)ceil(density * siting->land->width * siting->land->height / DENSITY_AREA);
    for (int64_t tries = wanted * TRIES; wanted && tries; tries--)
        if (place(siting)) {
            keep_open(siting->land, region_grown(siting->site, 1));
            wanted--;
        }
}

static cm_status shape_cover(land *land, const void *value, cm_error *error)
{
    const cover_settings *settings = value;
    land->kept =
        arena_zeroed(land->arena, (size_t)land->width * (size_t)land->height, sizeof(block));
    if (!land->kept)
        return fail_memory(error);
    siting siting = {land, settings, {land->seed}, .blocks = land->kept};
    place_pieces(&siting, place_ruin, settings->ruins);
    place_pieces(&siting, place_wall, settings->walls);
    place_pieces(&siting, place_rock, settings->rocks);
    return CM_OK;
}

static cm_status build_block(cm_map *map, int32_t x, int32_t z, const block *block, cm_error *error)
{
    column column;
    cm_layer layer = {0};
    column_copy(&column, map_column(map, x, z));
    layer_retype(&layer, map->materials[block->type]);
    memcpy(layer.bottom, column.layers[column.count - 1].top, sizeof layer.bottom);
    face_fill(layer.top, block->top);
    column_insert(&column, column.count, &layer);
    return map_put_column(map, x, z, &column, error);
}

static cm_status build_cover(land *land, const void *settings, cm_error *error)
{
    const block *block = land->kept;
    (void)settings;
    for (int32_t z = 0; z < land->height; z++)
        for (int32_t x = 0; x < land->width; x++, block++)
            if (block->top > 0)
                TRY(build_block(land->map, x, z, block, error));
    return CM_OK;
}

const stage cover_stage = {"cover", ITEM(cover_settings, FIELD_STRUCT, .form = &cover_form),
                           .prepare = prepare_cover, .shape = shape_cover, .build = build_cover};
