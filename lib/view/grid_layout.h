/* Fits a plan or a slice to the line. Thin walls need gutters: characters and lines between the
 * tiles. Where there is room, each side of a column has one; otherwise those with the most wall. */
#ifndef VIEW_GRID_LAYOUT_H
#define VIEW_GRID_LAYOUT_H

#include "view/markers.h"

/* Along x, in characters, or along z, in lines. */
typedef struct layout_axis {
    int32_t origin, scale; /* in columns */
    int32_t tiles, tile_size;
    bool gutter[LONGEST_LINE + 1];   /* before each tile, and after the last */
    int32_t start[LONGEST_LINE + 1]; /* of each tile; and then the whole length */
} layout_axis;

typedef enum layout_style {
    LAYOUT_PLAIN,  /* two characters to a tile, and no gutters */
    LAYOUT_ROOMY,  /* two, and a gutter on every side */
    LAYOUT_SHARED, /* the second is a gutter too */
    LAYOUT_NARROW  /* one */
} layout_style;

typedef struct grid_layout {
    tile_grid grid;
    stroke_list strokes;
    layout_style style;
    layout_axis x, z;
} grid_layout;

/* The grid is blank. Free it even after a failure. */
cm_status grid_layout_start(grid_layout *layout, const view_scope *scope, int32_t line_width,
                            cm_error *error);
void grid_layout_free(grid_layout *layout);

/* Whether rooms can show among tiles of so many columns. */
bool scale_shows_rooms(const cm_map *map, int32_t scale);
/* Where a coordinate falls. A side with a gutter is in the middle of that. */
double axis_position(const layout_axis *axis, double coordinate);

static inline int32_t axis_length(const layout_axis *axis)
{
    return axis->start[axis->tiles];
}

#endif
