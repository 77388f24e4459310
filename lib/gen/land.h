/* The heightfield that stages work on before there are any layers: one cell for each column, with
 * the heights of its corners, its water, its biome and what it is used for. Also what every stage
 * needs: threads, progress and a little geometry. */
#ifndef GEN_LAND_H
#define GEN_LAND_H

#include "map/map.h"

#include <math.h>

#define BEDROCK_TOP 1.0F /* metres */

/* What a column is used for. Nothing is scattered on a column that has any use. */
enum {
    USE_SEA = 1,
    USE_RIVER = 2,
    USE_VOID = 4,      /* no layers at all */
    USE_TOWN = 8,      /* levelled for a town */
    USE_BUILT = 16,    /* under a building or a piece of cover */
    USE_ROAD = 32,     /* or its shoulder; its heights are settled */
    USE_KEEP_OPEN = 64 /* for any other reason */
};

typedef struct land_cell {
    float top[4];    /* of the ground, or of the bed beneath water; above 0 */
    float water;     /* the level of its water; 0 if dry */
    uint8_t biome;   /* an index into the land's palettes */
    uint8_t surface; /* 1 + a material that replaces the biome's topmost; 0 for none */
    uint8_t use;
    uint8_t prop; /* 0, or 1 + the index of the kind of tree or rock that stands here */
} land_cell;

enum {
    MOST_STRATA = 8
};

/* A biome's materials, from the top down. The last reaches to the bedrock. */
typedef struct biome_palette {
    uint8_t types[MOST_STRATA];
    float floors[MOST_STRATA]; /* the depth at which each ends */
    size_t count;
} biome_palette;

typedef struct land_progress {
    cm_progress_fn *callback; /* may be NULL */
    void *context;
    const char *stage;
    int step, steps;
    double done; /* of this step; it never goes back */
} land_progress;

typedef struct land {
    cm_map *map; /* holds the header, rules and records; it has layers only once they are laid */
    const cm_recipe *recipe;
    int32_t width, height;
    land_cell *cells; /* by z and then x; they last until the last stage is done */
    float sea_level;  /* 0 if there is no sea */
    float terrace;    /* the step to which heights snap; 0 on smooth land */
    const biome_palette *palettes;
    const struct scatter_state *scatter_state; /* NULL unless something is scattered */
    struct arena *arena;                       /* for what a stage keeps until the map is made */
    void *stage_state; /* the running stage's own: what its `shape` leaves here, `build` finds */
    uint64_t seed;     /* the running stage's own: a hash of the map's seed and the stage's key */
    int jobs;
    land_progress *progress;
} land;

static inline uint64_t area_of(const cm_map *map)
{
    return region_area(map_region(map));
}

static inline bool land_contains(const land *land, int32_t x, int32_t z)
{
    return (uint32_t)x < (uint32_t)land->width && (uint32_t)z < (uint32_t)land->height;
}

static inline land_cell *land_at(const land *land, int32_t x, int32_t z)
{
    ASSERT(land_contains(land, x, z));
    return &land->cells[(size_t)z * (size_t)land->width + (size_t)x];
}

/* The part of the land that is within `margin` columns of a region. */
static inline cm_region land_near(const land *land, cm_region region, int32_t margin)
{
    return region_overlap(region_grown(region, margin), map_region(land->map));
}

/* Of its steepest side, as rise over run. */
static inline double cell_slope(const land *land, const land_cell *cell)
{
    double steepest = 0;
    for (int side = 0; side < 4; side++)
        steepest = MAX(steepest, fabs((double)cell->top[side] - cell->top[(side + 1) % 4]));
    return steepest / land->map->rules->cell;
}

/* The height of the ground, or of the water over it. */
static inline double cell_height(const land_cell *cell)
{
    return MAX(face_centre(cell->top), cell->water);
}

static inline double clamp(double value, double least, double most)
{
    return value < least ? least : MIN(value, most);
}

static inline double length_2d(double dx, double dz)
{
    return sqrt(dx * dx + dz * dz);
}

/* Water or void, where a road needs a bridge. */
static inline bool is_gap(const land_cell *cell)
{
    return cell->water > 0 || cell->use & USE_VOID;
}

/* At full integrity, with both faces at 0. */
static inline cm_layer fresh_layer(const cm_map *map, int type)
{
    cm_layer layer = {0};
    layer_retype(&layer, map->materials[type]);
    return layer;
}

/* Adds a layer from the top of a column, or from 0, up to a level. */
static inline cm_layer *pile_layer(const cm_map *map, column *column, int type, float top)
{
    cm_layer *layer = &column->layers[column->count];
    *layer = fresh_layer(map, type);
    if (column->count++)
        memcpy(layer->bottom, layer[-1].top, sizeof layer->bottom);
    face_fill(layer->top, top);
    return layer;
}

/* Whether all of a region is on the map, is no gap, and has none of the `uses`. */
bool land_is_clear(const land *land, cm_region region, unsigned uses);
/* Adds a use to the cells within `margin` columns of a region. */
void land_mark(const land *land, cm_region region, int32_t margin, uint8_t use);
/* Numbers it after those that the map has. `team` may be NULL. */
cm_status land_add_spawn(const land *land, cm_surface at, const char *label, const char *team,
                         cm_error *error);

/* Tells the caller how much of the running stage is done, from 0 to 1. Not from a task. */
void land_report(const land *land, double done);

typedef void land_task(const land *land, void *context, int32_t index);

/* Runs tasks 0 to count - 1, on up to `jobs` threads and in any order, and reports progress. A task
 * must write nothing that another reads or writes. */
void land_parallel_for(const land *land, int32_t count, land_task *task, void *context);

#endif
