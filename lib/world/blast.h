/* Area damage: all that a straight line from a point reaches, within a radius. Whether a target
 * would be destroyed does not depend on what else is hit, so the shields are known from the start.
 * All hits are found on the map as it stands (world/blast_shadows.h), and only then damaged. */
#ifndef WORLD_BLAST_H
#define WORLD_BLAST_H

#include "world/damage.h"
#include "world/distance.h"

typedef struct blast_sphere {
    vector centre;    /* in metres */
    double radius;    /* it gives way by SLACK */
    cm_region bounds; /* on the map; it may be empty */
} blast_sphere;

blast_sphere sphere_around(const cm_map *map, cm_point at, double radius);
cm_status blast(edit *edit, const damage *damage, const blast_sphere *sphere, bool shielded);

#endif
