/* Harm to all that is within a radius of a point. */
#ifndef WORLD_BLAST_H
#define WORLD_BLAST_H

#include "world/distance.h"
#include "world/harm.h"

typedef struct ball {
    vector centre;    /* in metres */
    double radius;    /* it gives way by SLACK */
    cm_region bounds; /* on the map; it may be empty */
} ball;

/* `at` has its x and z in columns. */
ball ball_round(const cm_map *map, vector at, double radius);
cm_status blast(edit *edit, const harm *harm, const ball *ball, bool shielded);

#endif
