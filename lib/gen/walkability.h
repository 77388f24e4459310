/* Where the map's default walker can go on the cells, before there are layers to route over. The
 * limits are those of map/crossing.h and map/walker.h. */
#ifndef GEN_WALKABILITY_H
#define GEN_WALKABILITY_H

#include "gen/land.h"

/* Dry or shallow, not too steep, and with nothing built or scattered on it. False off the map. */
bool cell_is_walkable(const land *land, int32_t x, int32_t z);
/* The height that is walked at in the middle of one side: of the water, if there is any. */
double cell_side_height(const land_cell *cell, int side);
/* Whether a walker can step both ways across one side of a cell. */
bool cells_connected(const land *land, int32_t x, int32_t z, int side);
/* Whether all of a region is on the map, is walkable and has no use. */
bool region_is_free(const land *land, cm_region region);

/* Whether every way through a region could go round it instead, by the cells next to it. */
bool region_has_detour(const land *land, cm_region region);
/* Whether a walker can go all the way round it. */
bool region_can_be_circled(const land *land, cm_region region);

#endif
