/* Level of detail: the part of a map that is drawn, as a grid of blocks. A block is one column or,
 * when columns are too small to see, a square of them for which one stands. */
#ifndef RENDER_LOD_GRID_H
#define RENDER_LOD_GRID_H

#include "map/map.h"
#include "render/camera.h"

typedef struct lod_block {
    const cm_layer *layers;
    float top, bottom; /* of what shows of it, for the camera at a scale of 1 */
    uint8_t count;
} lod_block;

typedef struct lod_grid {
    const cm_map *map;
    cm_region region;
    cm_region shown;        /* where records are drawn: the region, or the cut of a section */
    int32_t stride;         /* columns along a side of a block */
    int32_t across, along;  /* blocks from west to east, and from north to south */
    double y_scale;         /* turns metres into the camera's unit */
    double ceiling;         /* in that unit; all above is cut away */
    double lowest, highest; /* likewise, of what is left */
    int cut_side;           /* the cm_side on which the last columns are halved, or -1 */
    lod_block *blocks;
} lod_grid;

/* Sets `across`, `along`, `lowest`, `highest` and `blocks` from the rest. */
cm_status lod_grid_fill(lod_grid *grid, cm_error *error);

/* The layers of a column that are drawn. Only a section has the ceilings of a team's map. */
stack lod_column(const lod_grid *grid, int32_t x, int32_t z);

/* The picture of the box over its region, from `lowest` up to `top`. */
screen_rect lod_grid_bounds(const lod_grid *grid, const camera *camera, double top);

/* Empty off the grid. */
static inline stack lod_stack(const lod_grid *grid, int32_t i, int32_t j)
{
    if (i < 0 || j < 0 || i >= grid->across || j >= grid->along)
        return (stack){NULL, 0};
    const lod_block *block = &grid->blocks[(size_t)j * (size_t)grid->across + (size_t)i];
    return (stack){block->layers, block->count};
}

static inline cm_region lod_columns(const lod_grid *grid, int32_t i, int32_t j)
{
    cm_region all = grid->region;
    int32_t x = i * grid->stride, z = j * grid->stride;
    return (cm_region){all.x + x, all.z + z, MIN(grid->stride, all.width - x),
                       MIN(grid->stride, all.height - z)};
}

/* Whether something that stands on these columns at this height is in the picture. */
static inline bool lod_shows(const lod_grid *grid, cm_region columns, double metres)
{
    return regions_meet(grid->shown, columns) && metres * grid->y_scale <= grid->ceiling;
}

static inline bool lod_shows_column(const lod_grid *grid, int32_t x, int32_t z, double metres)
{
    return lod_shows(grid, (cm_region){x, z, 1, 1}, metres);
}

#endif
