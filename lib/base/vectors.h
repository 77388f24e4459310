/* Points as vectors, and angles. */
#ifndef BASE_VECTORS_H
#define BASE_VECTORS_H

#include "base/base.h"

#include <math.h>

static inline double dot(cm_point a, cm_point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cm_point moved(cm_point from, cm_point way, double times)
{
    return (cm_point){from.x + way.x * times, from.y + way.y * times, from.z + way.z * times};
}

/* One of no length stays so. */
static inline cm_point unit_vector(cm_point way)
{
    double length = sqrt(dot(way, way));
    return length > 0 ? moved((cm_point){0}, way, 1 / length) : way;
}

/* By its series, since libm's last bits differ between machines. Right angles are exact. */
double sine(double degrees);

#endif
