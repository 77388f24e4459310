/* Bounds on the slopes of rays from an eye to each column round it. A slope is metres up for each
 * column along the axis on which the ray goes further. All bounds err toward doubt. */
#ifndef SIGHT_HORIZON_H
#define SIGHT_HORIZON_H

#include "base/vec.h"
#include "sight/relief.h"

enum {
    SLOPE_STEPS = 2048, /* to a metre for each column */
    STEEPEST = 32000,   /* steps; steeper slopes are not told apart */
    SLOPE_ERROR = 1,    /* steps; more than rounding can put between two equal slopes */
    HORIZON_SIDE = 4096 /* columns of a region, at most */
};

/* The four bounds, in steps. BOUND_EAVES is negated, so that all grow as things are added. */
typedef struct horizon {
    int16_t bounds[4];
} horizon;

/* Bits for what is known of the rays to the floors of a column. */
enum {
    OVER_FLOOR = 1 << BOUND_FLOOR, /* these four are of the ray to the highest */
    UNDER_WALL = 1 << BOUND_WALL,
    UNDER_EAVES = 1 << BOUND_EAVES,
    OVER_ROOF = 1 << BOUND_ROOF,
    HAS_HORIZON = 16,
    OTHERS_UNDER_WALL = UNDER_WALL << 4
};

/* The view from one eye. Start from {0}. */
typedef struct outlook {
    cm_point eye;     /* over the inside of the region, and above 0 */
    cm_region region; /* of HORIZON_SIDE at most */
    double reach;     /* in columns */
    double stature;   /* how far above a floor its ray ends */
    VEC(uint8_t) prospects;
    VEC(horizon) horizons; /* both by the region's cells */
    VEC(horizon) room;
} outlook;

/* Finds the prospects from the members before them. `land` must cover the region. False when memory
 * runs out. */
bool outlook_find(outlook *outlook, const relief_map *land);
void outlook_free(outlook *outlook);

/* The prospect of two rays, with slopes in steps: one, and the highest of the others. */
static inline unsigned prospect_of(const horizon *horizon, double_pair slopes)
{
    const octet signs = {1, -1, -1, 1, 0, -1, 0, 0}, flip = {1, -1, 1, 1, 0, -1, 0, 0};
    const octet error = {SLOPE_ERROR, SLOPE_ERROR, SLOPE_ERROR, SLOPE_ERROR, -1, SLOPE_ERROR, 0, 0};
    return octets_bits(octet_of_pair(slopes, STEEPEST) * signs - error >
                           octet_repeating(horizon) * flip,
                       (octet){0});
}

static inline bool is_clear(unsigned prospect)
{
    return prospect & OVER_FLOOR && prospect & (UNDER_EAVES | OVER_ROOF);
}

#endif
