/* Where a unit goes when it cannot stay where it is. */
#ifndef WORLD_DISPLACEMENT_H
#define WORLD_DISPLACEMENT_H

#include "map/body.h"

typedef struct displacement {
    const cm_walker *walker;
    cm_position from;
    bool crushed; /* something fell on it, which it may climb out of */
    bool found;   /* false if the map has no room for it */
    cm_position to;
    const char *team; /* its own, for the zones that bear on it; or NULL */
} displacement;

/* Finds the nearest surface on which it can stop, clear of all units: among those that it can get
 * to through open space, counting any detour, or, if there is none, among all in a straight line.
 * Ties go by z, then x, then from the bottom. False when memory runs out. */
bool find_displacement(const cm_map *map, displacement *displacement);

#endif
