/* The haze in a field of view: zones that cover a large rectangle of it. The sweep leaves them out,
 * and what they take from a ray that meets nothing else is found without a walk. */
#ifndef SIGHT_HAZE_H
#define SIGHT_HAZE_H

#include "sight/occluder.h"

enum {
    MAX_HAZE_BANKS = 4
};

typedef struct haze_bank {
    medium medium;
    cm_region region; /* empty if it is the whole field */
} haze_bank;

typedef struct haze {
    size_t count;
    haze_bank banks[MAX_HAZE_BANKS];
} haze;

/* Takes the haze out of the obstacles of a region. */
void haze_take(haze *haze, obstacle_list *obstacles, cm_region region);
/* Of a ray within that region that ends over the middle of a column. Negative if the ray runs along
 * the haze's top or bottom, and must be traced. */
double haze_visibility(const haze *haze, const cm_map *map, const cm_point *from,
                       const cm_point *to);

#endif
