/* An overlay on a plan: fields of view, lines of sight, ranges and routes. A NULL overlay is an
 * empty one. Drawing gives slots negative priorities, of which the lowest wins. */
#ifndef VIEW_PLAN_OVERLAY_H
#define VIEW_PLAN_OVERLAY_H

#include "text/overlay.h"
#include "view/tile_grid.h"

/* What goes under the markers: sight, dangers and ranges. */
void overlay_draw_areas(const cm_overlay *overlay, const cm_map *map, tile_grid *grid);
/* What goes over them: routes, and the ends of routes and looks. */
void overlay_draw_routes(const cm_overlay *overlay, tile_grid *grid);
void overlay_legend(const cm_overlay *overlay, const tile_grid *grid, console *console);

#endif
