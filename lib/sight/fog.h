/* The fog in a field of view: zones that cover a large rectangle of it. The sweep leaves them out,
 * and what they take from a ray that meets nothing else is found without a walk. */
#ifndef SIGHT_FOG_H
#define SIGHT_FOG_H

#include "sight/occluder.h"

enum {
    MAX_FOG_BANKS = 4
};

typedef struct fog_bank {
    medium medium;
    cm_region region; /* empty if it is the whole field */
} fog_bank;

typedef struct fog {
    size_t count;
    fog_bank banks[MAX_FOG_BANKS];
} fog;

/* Takes the fog out of the obstacles of a region. */
void fog_take(fog *fog, obstacle_list *obstacles, cm_region region);
/* Of a ray within that region that ends over the middle of a column. Negative if the ray runs along
 * the fog's top or bottom, and must be traced. */
double fog_visibility(const fog *fog, const cm_map *map, const cm_point *from, const cm_point *to);

#endif
