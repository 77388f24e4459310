/* Routes, ranges and the ends of looks on a plan. A NULL overlay is an empty one. */
#ifndef VIEW_PLAN_OVERLAY_H
#define VIEW_PLAN_OVERLAY_H

#include "text/overlay.h"
#include "view/tile_grid.h"

/* Draws the marks of the kinds from `first` to `last`. It overwrites the priorities of their slots.
 */
void overlay_draw(const cm_overlay *overlay, cm_overlay_kind first, cm_overlay_kind last,
                  tile_grid *grid);
void overlay_legend(const cm_overlay *overlay, const tile_grid *grid, console *console);

#endif
