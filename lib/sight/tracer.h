/* A tracer, and the one ray from which all of sight is made. */
#ifndef SIGHT_TRACER_H
#define SIGHT_TRACER_H

#include "map/map.h"
#include "sight/scratch.h"

#include <math.h>

struct cm_tracer {
    const cm_map *map;
    char *team; /* units that are hidden from it are not there; NULL knows them all */
    uint64_t seen, units_seen; /* the revisions of the map that `cache` agrees with */
    struct occluder_cache *cache;
    scratch scratch;
};

/* A segment between finite points. */
typedef struct ray_query {
    cm_point from, to;
    const char *viewer, *target; /* the labels of units that are not in its way; or NULL */
} ray_query;

/* What to find besides the visibility. */
enum {
    TRACE_COVER = 1,
    TRACE_OBSTACLE = 2
};

typedef struct trace_result {
    double visibility;
    bool covered;         /* it meets a solid (glass too), a closed door or a large unit */
    cm_obstacle obstacle; /* the first from `from` that stops it, dims it or is cover */
} trace_result;

/* Forgets what has changed on the map. Each public function calls it before it traces. */
void tracer_catch_up(cm_tracer *tracer);
/* Fills in the visibility and what `wanted` names. False when memory runs out. */
bool tracer_trace(cm_tracer *tracer, const ray_query *ray, unsigned wanted, trace_result *trace);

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

#endif
