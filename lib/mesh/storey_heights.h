/* Finds where to part storeys, from a histogram of the heights of ceilings. */
#ifndef MESH_STOREY_HEIGHTS_H
#define MESH_STOREY_HEIGHTS_H

#include "map/map.h"

/* As cm_map_mesh_storeys. False if memory runs out. */
bool find_storeys(const cm_map *map, cm_region region, double *heights, size_t capacity,
                  size_t *count);

#endif
