/* Where rain runs on a grid of heights: depression filling by priority-flood, flow to one of eight
 * neighbours (D8), and flow accumulation. Erosion and rivers are both built on it. */
#ifndef GEN_DRAINAGE_H
#define GEN_DRAINAGE_H

#include "gen/float_grid.h"

/* Each array has an item for each point. */
typedef struct drainage {
    uint32_t *order;    /* every point, after the one that it drains to */
    uint32_t *receiver; /* the point that it drains to; itself in the open sea and at an outlet */
    uint32_t *accumulation; /* how many points drain through it, itself included */
} drainage;

/* Water leaves by the sea that touches the map's edge or, if there is none, by any edge. Hollows
 * in `heights` are filled so that it can. Call drainage_free whether or not this succeeds. */
bool drainage_find(drainage *drainage, const float_grid *heights, float sea_level, uint64_t seed);
void drainage_free(const drainage *drainage);

#endif
