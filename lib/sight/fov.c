/* Fields of view. */
#include "sight/lookout.h"

#include <math.h>

/* The columns of the map from which a body can be within `radius` of a point, and a few more. */
static cm_region columns_within(const cm_map *map, cm_point centre, double radius)
{
    double reach = radius / map->rules->cell + (default_walker(map).size + 2) / 2.0;
    double west = fmax(centre.x - reach, 0), east = fmin(centre.x + reach, map->header.width);
    double north = fmax(centre.z - reach, 0), south = fmin(centre.z + reach, map->header.height);
    if (west >= east || north >= south)
        return (cm_region){0};
    return (cm_region){(int32_t)west, (int32_t)north, (int32_t)east - (int32_t)west,
                       (int32_t)south - (int32_t)north};
}

static bool glimpse_at(cm_tracer *tracer, const figure *viewer, const figure *seen, double radius)
{
    double distance = points_apart(tracer->map, viewer->feet, seen->feet);
    ray_query ray = {viewer->eye, seen->eye, viewer->subject.unit, NULL};
    trace_result trace;
    if (distance > radius)
        return true;
    return tracer_trace(tracer, &ray, 0, &trace) &&
           (trace.visibility == 0 ||
            vec_push(&tracer->scratch.glimpses,
                     (cm_glimpse){seen->subject.at, trace.visibility, distance}));
}

static bool list_by_rays(cm_tracer *tracer, const figure *viewer, cm_region region, double radius)
{
    const cm_map *map = tracer->map;
    figure seen = {.walker = default_walker(map)};
    pose pose;
    for (walk walk = walk_region(&map->store, region); walk_next(&walk);)
        for (int32_t layer = 0; layer < (int32_t)walk.stack.count; layer++) {
            seen.subject.at = (cm_surface){walk.x, walk.z, layer};
            if (pose_resting(map, &seen.walker, seen.subject.at, &pose) != CM_REASON_VALID)
                continue;
            figure_stand(map, &seen);
            if (!glimpse_at(tracer, viewer, &seen, radius))
                return false;
        }
    return true;
}

cm_status cm_tracer_field(cm_tracer *tracer, const cm_subject *viewer, double radius,
                          const cm_glimpse **glimpses, size_t *count, cm_error *error)
{
    figure figure;
    *glimpses = NULL;
    *count = 0;
    if (!(radius >= 0))
        return fail(error, CM_INVALID, "a radius must be 0 or more");
    TRY(figure_of(tracer, viewer, "the viewer", &figure, error));
    tracer_catch_up(tracer);
    tracer->scratch.glimpses.count = 0;
    cm_region region = columns_within(tracer->map, figure.feet, radius);
    if (!(can_sweep(tracer->map, &figure, region) ? list_by_sweep : list_by_rays)(tracer, &figure,
                                                                                  region, radius))
        return fail_memory(error);
    *glimpses = tracer->scratch.glimpses.items;
    *count = tracer->scratch.glimpses.count;
    return CM_OK;
}
