/* The records of lights. */
#ifndef MAP_LIGHT_H
#define MAP_LIGHT_H

#include "map/map.h"

#define MIN_LIGHT_RADIUS 0.001 /* metres */
#define MAX_LIGHT_RADIUS 10000
#define TORCH_COLOUR 0xFFD9A0

extern const form light_form;

/* The column that it is in; none if it is carried. */
cm_region light_extent(const void *value);
cm_status check_light(const cm_map *map, const void *value, cm_error *error);

#endif
