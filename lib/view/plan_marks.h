/* The marks of an overlay that have tiles of their own: ranges, areas, routes and all ends. They
 * outrank sight and dangers. */
#ifndef VIEW_PLAN_MARKS_H
#define VIEW_PLAN_MARKS_H

#include "text/overlay.h"
#include "view/tile_grid.h"

/* Either the ranges and areas, or all the rest. */
void marks_draw(const cm_overlay *overlay, bool areas, tile_grid *grid);
void marks_legend(const cm_overlay *overlay, const tile_grid *grid, console *console);

#endif
