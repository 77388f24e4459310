/* A ray made ready to trace: exact, and roughly as far as it is over the map. */
#ifndef SIGHT_RAY_H
#define SIGHT_RAY_H

#include "sight/exact_predicates.h"
#include "sight/occluder_cache.h"
#include "sight/tracer.h"

#include <math.h>
#include <string.h>

/* Rough coordinates are under 2^21, so a rounding moves one by at most 2^-32, and none meets as
 * many as 64. Whatever is nearer than this to the rough ray is left to exact arithmetic. */
#define RAY_EPSILON 0x1p-22

typedef struct prepared_ray {
    occluder_cache *cache;
    const ray_query *query;
    segment exact;
    double start[3], delta[3]; /* the rough ray, which is at most a column off the map */
    bool whole;                /* nothing was cut off to make it */
} prepared_ray;

/* Part of the rough ray, which runs from 0 to 1. */
typedef struct ray_span {
    double first, last;
} ray_span;

/* False if the ray is nowhere near the map. */
bool prepare_ray(prepared_ray *ray, occluder_cache *cache, const ray_query *query);

static inline double ray_at(const prepared_ray *ray, int axis, double t)
{
    return ray->start[axis] + t * ray->delta[axis];
}

/* A thing's flags; none if it is one of the two units concerned. */
static inline unsigned effects_on(const prepared_ray *ray, const occluder *occluder)
{
    const char *viewer = ray->query->viewer, *target = ray->query->target;
    bool concerned =
        occluder->flags & OCCLUDER_UNIT && ((viewer && strcmp(viewer, occluder->box.name) == 0) ||
                                            (target && strcmp(target, occluder->box.name) == 0));
    return concerned ? 0 : occluder->flags;
}

/* The columns that a rough point may be in. */
static inline cm_region columns_near(double x, double z)
{
    int32_t west = (int32_t)floor(x - 4 * RAY_EPSILON), north = (int32_t)floor(z - 4 * RAY_EPSILON);
    return (cm_region){west, north, (int32_t)floor(x + 4 * RAY_EPSILON) + 1 - west,
                       (int32_t)floor(z + 4 * RAY_EPSILON) + 1 - north};
}

#endif
