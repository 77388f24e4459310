/* A region seen from above, as a grid of text tiles with rulers. If the region is too large, a tile
 * stands for a square of columns, and shows the one with the highest priority. */
#ifndef VIEW_TILE_GRID_H
#define VIEW_TILE_GRID_H

#include "map/map.h"
#include "view/console.h"

enum {
    NARROWEST_MARGIN = 3
};

/* Whether a tile runs on into a gutter beside it. Of two, the earlier colours the gutter. */
typedef enum tile_spread {
    SPREAD_GROUND, /* to anything, unless the gutters are there to set all columns apart */
    SPREAD_JOINS,  /* to its like, as water, a wall or a route does */
    SPREAD_NONE
} tile_spread;

/* A tile, and the column that it stands for. */
typedef struct tile_slot {
    text_tile tile;
    int32_t x, z;
    int64_t priority; /* that column's right to the tile; 0 if there is no column */
    bool built;       /* it is one column of a building or a bridge */
    bool marked;      /* it shows a marker, a route or a whole building, and so no stroke */
    tile_spread spread;
} tile_slot;

typedef struct tile_grid {
    cm_region region;
    int32_t scale;        /* columns along the side of a tile */
    int32_t across, down; /* tiles */
    int32_t margin;       /* characters before the first tile of a row */
    tile_slot *slots;     /* by rows; the caller frees them */
} tile_grid;

/* The scale at which a region is at most `line_width` characters wide and as many lines long. */
int32_t scale_to_fit(cm_region region, int32_t line_width, int32_t tile_width);
/* A blank grid. */
cm_status tile_grid_start(tile_grid *grid, cm_region region, int32_t scale, cm_error *error);
/* NULL for a column outside the region. */
tile_slot *tile_grid_at(const tile_grid *grid, int32_t x, int32_t z);
/* Puts a column of the region forward for its tile. The greatest `rank` (from 1) wins, and then
 * the column nearest to the middle of the tile. */
void tile_grid_offer(tile_grid *grid, int32_t x, int32_t z, int rank);
/* The same for a slot that stands in for the tile's own. */
void slot_offer(tile_slot *slot, const tile_grid *grid, int32_t x, int32_t z, int rank);
/* The coordinates of a row of its tiles, which start so many characters past the margin. */
void ruler_print(const tile_grid *grid, const char *axis, const int32_t *starts, console *console);

static inline size_t tile_grid_size(const tile_grid *grid)
{
    return (size_t)grid->across * (size_t)grid->down;
}

#endif
