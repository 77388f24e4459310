/* What a plan shows of the records that describe a map: origin, biomes, towns and roads. */
#ifndef VIEW_PLAN_GEOGRAPHY_H
#define VIEW_PLAN_GEOGRAPHY_H

#include "view/tile_grid.h"

cm_status geography_summary(const cm_map *map, cm_region region, console *console, cm_error *error);
/* Draws roads over the slots that are not `built`, and then towns. */
void geography_draw(const cm_map *map, tile_grid *grid);
text_tile town_tile(const cm_town *town);
/* The town whose label a spawn has, if it stands at the centre; otherwise NULL. */
const cm_town *town_of_spawn(const cm_map *map, const cm_spawn *spawn);
void geography_legend(const cm_map *map, cm_region region, console *console);

#endif
