/* The records of spawns. Their form is declared in map/records.h. */
#ifndef MAP_SPAWN_H
#define MAP_SPAWN_H

#include "map/map.h"

cm_region spawn_extent(const void *value);
cm_status check_spawn(const cm_map *map, const void *value, cm_error *error);

#endif
