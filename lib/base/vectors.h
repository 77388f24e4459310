/* Points and vertices as vectors, and angles. */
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

static inline double plan_dot(cm_vertex a, cm_vertex b)
{
    return a.x * b.x + a.z * b.z;
}

static inline cm_vertex plan_scaled(cm_vertex way, double factor)
{
    return (cm_vertex){way.x * factor, way.z * factor};
}

static inline cm_vertex plan_moved(cm_vertex from, cm_vertex way, double distance)
{
    return (cm_vertex){from.x + way.x * distance, from.z + way.z * distance};
}

static inline cm_vertex plan_offset(cm_vertex from, cm_vertex to)
{
    return (cm_vertex){to.x - from.x, to.z - from.z};
}

/* A quarter turn clockwise, seen from above. */
static inline cm_vertex plan_right(cm_vertex way)
{
    return (cm_vertex){-way.z, way.x};
}

/* By its series, since libm's last bits differ between machines. Right angles are exact. */
double sine(double degrees);

#endif
