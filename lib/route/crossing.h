/* The rule for crossing the side between two surfaces. */
#ifndef ROUTE_CROSSING_H
#define ROUTE_CROSSING_H

#include "route/step.h"

#include <math.h>

static inline spot spot_in(stack stack, size_t index)
{
    return (spot){&stack.layers[index], index + 1 < stack.count ? &stack.layers[index + 1] : NULL};
}

/* A quick way to rule out most layers. */
static inline bool spot_is_buried(const cm_walker *walker, spot spot)
{
    return spot.above && spot.above->bottom[0] == spot.layer->top[0] && walker->height > 2 * SLACK;
}

static inline double spot_ceiling(spot spot, int side)
{
    return spot.above ? face_side(spot.above->bottom, side) : INFINITY;
}

/* From height `a` to height `b`, under the lower of two ceilings. */
static inline cm_reason cross_heights(const cm_walker *walker, double a, double b, double ceiling,
                                      double *climb)
{
    if (b - a > walker->step_ceiling + SLACK || a - b > walker->max_drop + SLACK)
        return CM_REASON_INVALID_ELEVATION_TRANSITION;
    if (ceiling - MAX(a, b) < walker->height - SLACK)
        return CM_REASON_INSUFFICIENT_CLEARANCE;
    *climb = b - a > walker->free_step + SLACK ? walker->climb_cost * (b - a) : 0;
    return CM_REASON_VALID;
}

static inline cm_reason spot_cross(const cm_walker *walker, spot from, spot to, int side,
                                   double *climb)
{
    int back = side_opposite(side);
    return cross_heights(walker, face_side(from.layer->top, side), face_side(to.layer->top, back),
                         MIN(spot_ceiling(from, side), spot_ceiling(to, back)), climb);
}

#endif
