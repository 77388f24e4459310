/* A ray as it is asked for, and as it is prepared for tracing. x and z are in columns, and y is in
 * metres. The exact ray keeps the ends as given. The rough ray is clipped to the map, and is what
 * doubles work on. */
#ifndef SIGHT_RAY_H
#define SIGHT_RAY_H

#include "base/words.h"
#include "sight/exact_predicates.h"
#include "sight/occluder_cache.h"

/* Rough coordinates are under 2^21, so a rounding moves one by at most 2^-32, and none meets as
 * many as 64. Whatever is nearer than this to the rough ray is left to exact arithmetic. */
#define RAY_EPSILON 0x1p-22

/* A segment between finite points. */
typedef struct ray_query {
    cm_point from, to;
    const char *viewer, *target; /* the labels of units that are not in its way; or NULL */
    bool passes_units;           /* none is */
} ray_query;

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

/* An occluder's effects; none if it is the viewer or the target. */
static inline unsigned effects_on_query(const ray_query *query, const occluder *occluder)
{
    bool excepted = occluder->kind == OBSTACLE_BODY &&
                    (query->passes_units || same_text(occluder->box.name, query->viewer) ||
                     same_text(occluder->box.name, query->target));
    return excepted ? 0 : occluder->effects;
}

static inline unsigned effects_on(const prepared_ray *ray, const occluder *occluder)
{
    return effects_on_query(ray->query, occluder);
}

/* Cross products of differences of such coordinates are exact. */
static inline bool is_coarse(double coordinate)
{
    return fabs(coordinate) < 0x1p17 && (int32_t)(coordinate * 256) == coordinate * 256;
}

static inline bool has_coarse_plan(const cm_point *from, const cm_point *to)
{
    return is_coarse(from->x) && is_coarse(from->z) && is_coarse(to->x) && is_coarse(to->z);
}

/* The columns that a rough point may be in. */
static inline cm_region columns_near(double x, double z)
{
    int32_t west = (int32_t)floor(x - 4 * RAY_EPSILON), north = (int32_t)floor(z - 4 * RAY_EPSILON);
    return (cm_region){west, north, (int32_t)floor(x + 4 * RAY_EPSILON) + 1 - west,
                       (int32_t)floor(z + 4 * RAY_EPSILON) + 1 - north};
}

/* Fails unless a ray may end there. */
static inline cm_status check_point(cm_point point, cm_error *error)
{
    if (fabs(point.x) <= CM_MAX_COORDINATE && fabs(point.y) <= CM_MAX_COORDINATE &&
        fabs(point.z) <= CM_MAX_COORDINATE)
        return CM_OK;
    return fail(error, CM_INVALID, "a point must be three finite numbers from -%d to %d",
                CM_MAX_COORDINATE, CM_MAX_COORDINATE);
}

/* In metres. The same backwards, and however the map is turned. */
static inline double ray_length(double east, double up, double south, double cell)
{
    return sqrt((east * east + south * south) * (cell * cell) + up * up);
}

static inline double points_apart(const cm_map *map, cm_point a, cm_point b)
{
    return ray_length(a.x - b.x, a.y - b.y, a.z - b.z, map->rules->cell);
}

#endif
