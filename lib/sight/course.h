/* A ray made ready to trace: exact, and roughly as far as it is over the map. */
#ifndef SIGHT_COURSE_H
#define SIGHT_COURSE_H

#include "sight/plane.h"
#include "sight/scenery.h"
#include "sight/tracer.h"

#include <math.h>
#include <string.h>

/* Rough coordinates are under 2^21, so a rounding moves one by at most 2^-32, and none meets as
 * many as 64. Whatever is nearer than this to the rough ray is left to exact arithmetic. */
#define DOUBT 0x1p-22

typedef struct course {
    scenery *scenery;
    const ray *ray;
    segment exact;
    double start[3], delta[3]; /* the rough ray, which is at most a column off the map */
    bool whole;                /* nothing was cut off to make it */
} course;

/* Part of the rough ray, which runs from 0 to 1. */
typedef struct stretch {
    double first, last;
} stretch;

/* False if the ray is nowhere near the map. */
bool course_plot(course *course, scenery *scenery, const ray *ray);

static inline double course_at(const course *course, int axis, double t)
{
    return course->start[axis] + t * course->delta[axis];
}

/* A thing's flags; none if it is one of the two units concerned. */
static inline unsigned course_effects(const course *course, const thing *thing)
{
    const char *viewer = course->ray->viewer, *target = course->ray->target;
    bool concerned =
        thing->flags & THING_UNIT && ((viewer && strcmp(viewer, thing->box.name) == 0) ||
                                      (target && strcmp(target, thing->box.name) == 0));
    return concerned ? 0 : thing->flags;
}

/* The columns that a rough point may be in. */
static inline cm_region columns_near(double x, double z)
{
    int32_t west = (int32_t)floor(x - 4 * DOUBT), north = (int32_t)floor(z - 4 * DOUBT);
    return (cm_region){west, north, (int32_t)floor(x + 4 * DOUBT) + 1 - west,
                       (int32_t)floor(z + 4 * DOUBT) + 1 - north};
}

#endif
