/* The shapes of areas: a sphere, a cone and a line. A sphere holds all that has any part within its
 * radius. The others hold what has its middle in them, or stands on their axis. */
#ifndef WORLD_AREA_H
#define WORLD_AREA_H

#include "map/body.h"
#include "world/blast_sheets.h"

#define LONGEST_AREA 1e10 /* metres */

typedef struct area {
    cm_area_shape shape;
    vector centre; /* or apex; in metres, like all the rest */
    double length; /* or radius; it gives way by SLACK */
    cm_point axis; /* of length 1 */
    double cosine; /* of half a cone's angle */
    double half_width;
    double cell;
    cm_region bounds; /* on the map; it may be empty */
} area;

area sphere_around(const cm_map *map, cm_point at, double radius);
/* A cone or a line as `given`, between two different points. */
area area_toward(const cm_map *map, const cm_area *given, cm_point from, cm_point to);

/* No part of it is farther from its centre. */
static inline double area_reach(const area *area)
{
    return area->half_width == 0
               ? area->length + SLACK
               : sqrt(area->length * area->length + area->half_width * area->half_width) + SLACK;
}

/* From its centre. */
double area_distance(const area *area, body_box box);
/* False only if a column is well to one side of it. */
bool area_is_near(const area *area, int32_t x, int32_t z);
/* `half` is that of the side, in columns, of what stands on the middle of the box. */
bool area_holds_box(const area *area, body_box box, double half);
bool area_holds_layer(const area *area, const cm_layer *layer, int32_t x, int32_t z);
bool area_holds_sheet(const area *area, const blast_sheet *sheet);
/* Narrows two heights to those that it holds in a column. False if there are none. */
bool area_heights(const area *area, int32_t x, int32_t z, double heights[2]);

#endif
