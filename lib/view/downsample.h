/* Chooses what a tile of open country shows when it stands for many columns. Any one column would
 * break a river into dots, and show a wood or a lone tree by chance. */
#ifndef VIEW_DOWNSAMPLE_H
#define VIEW_DOWNSAMPLE_H

#include "view/classify_column.h"
#include "view/tile_grid.h"

typedef enum land_kind {
    LAND_BARE,
    LAND_FLUID,
    LAND_CANOPY,
    LAND_KINDS
} land_kind;

/* Of one tile. Start from {0}. */
typedef struct tile_histogram {
    uint32_t count[LAND_KINDS];
    tile_slot best[LAND_KINDS]; /* the column of each kind that is nearest to the middle */
    float lowest_fluid, highest_fluid;
} tile_histogram;

/* `all` has a histogram for each slot. `found` is land or cover. */
void downsample_add(tile_histogram *all, const tile_grid *grid, const cm_map *map, const walk *at,
                    column_class found);
/* Gives a column to each slot that has none. */
void downsample_choose(const tile_histogram *all, tile_grid *grid);

#endif
