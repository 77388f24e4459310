/* The land that is made without a recipe (CM_LAND_GENTLE): rolling grass from value noise, and low
 * hills on a jittered grid, round a clearing in the middle of the map. */
#ifndef GEN_DEFAULT_TERRAIN_H
#define GEN_DEFAULT_TERRAIN_H

#include "map/map.h"

/* Fills a map that has no layers, from the seed and size in its header. */
cm_status default_terrain_fill(cm_map *map, cm_error *error);

#endif
