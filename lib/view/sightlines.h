/* An overlay's fields of view and lines of sight, on a plan. A NULL overlay is an empty one. */
#ifndef VIEW_SIGHTLINES_H
#define VIEW_SIGHTLINES_H

#include "view/tile_grid.h"

/* Overwrites the priorities of the slots that it draws on. */
void sightlines_draw(const cm_overlay *overlay, const cm_map *map, tile_grid *grid);
/* Explains those of its tiles that nothing has been drawn over. */
void sightlines_legend(const tile_grid *grid, console *console);

#endif
