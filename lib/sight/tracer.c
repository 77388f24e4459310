#include "sight/tracer.h"
#include "sight/first_hit.h"
#include "sight/ray_exact.h"
#include "sight/ray_narrow_phase.h"

#include <stdlib.h>

cm_status cm_tracer_new(const cm_map *map, cm_tracer **tracer, cm_error *error)
{
    cm_tracer *made = calloc(1, sizeof *made);
    *tracer = NULL;
    if (!made || !occluder_cache_init(&made->cache, map)) {
        cm_tracer_free(made);
        return fail_memory(error);
    }
    made->map = map;
    *tracer = made;
    return CM_OK;
}

void cm_tracer_free(cm_tracer *tracer)
{
    if (!tracer)
        return;
    occluder_cache_free(&tracer->cache);
    free(tracer->glimpses.items);
    free(tracer->obstacles.items);
    height_bounds_free(&tracer->heights);
    fov_sweep_free(&tracer->sweep);
    free(tracer);
}

cm_status cm_tracer_set_team(cm_tracer *tracer, const char *team, cm_error *error)
{
    char *copy = team ? malloc(strlen(team) + 1) : NULL;
    if (team && !copy)
        return fail_memory(error);
    if (team)
        memcpy(copy, team, strlen(team) + 1);
    occluder_cache_set_team(&tracer->cache, copy);
    return CM_OK;
}

bool tracer_list_obstacles(cm_tracer *tracer, cm_region region, const char *viewer,
                           const char *target)
{
    obstacles near = {tracer->map, region, RAY_OBSTACLES, tracer->cache.team,
                      .except = {viewer, target}};
    for (tracer->obstacles.count = 0; next_obstacle(&near);)
        if (!vec_push(&tracer->obstacles, near.found))
            return false;
    return true;
}

/* Takes from what is still sought the effects that the ray meets where it grazes. */
static bool resolve_grazes(narrow_result *found)
{
    for (unsigned effect = STOPS_RAY; effect <= GIVES_COVER; effect *= 2)
        for (size_t i = 0; i < found->graze_count && found->sought & found->touches & effect; i++) {
            exact_result result = trace_exactly(found->ray, found->grazes[i], effect, NULL);
            if (result == RAY_NO_MEMORY)
                return false;
            if (result == RAY_STOPPED)
                found->sought &= ~effect;
        }
    return true;
}

/* Settles what the broad phase could not. */
static bool trace_unsure(cm_tracer *tracer, const ray_query *ray, broad_result *broad,
                         double *visibility)
{
    prepared_ray prepared;
    narrow_result found;
    if (!prepare_ray(&prepared, &tracer->cache, ray))
        return true;
    narrow_phase(&found, &prepared, broad->rows, broad->unsure, false);
    if (found.failed || !resolve_grazes(&found))
        return false;
    broad->met |= broad->unsure & ~found.sought;
    *visibility = attenuation_visibility(&found.attenuation);
    return true;
}

bool tracer_trace(cm_tracer *tracer, const ray_query *ray, unsigned wanted, trace_result *trace)
{
    ASSERT(occluder_cache_is_current(&tracer->cache));
    unsigned sought = STOPS_RAY | DIMS_RAY | (wanted & TRACE_COVER ? GIVES_COVER : 0);
    broad_result broad = broad_phase(&tracer->cache.grid, &ray->from, &ray->to, sought);
    *trace = (struct trace_result){.visibility = 1};
    if (broad.unsure && !trace_unsure(tracer, ray, &broad, &trace->visibility))
        return false;
    trace->visibility *= !(broad.met & STOPS_RAY);
    trace->covered = broad.met & GIVES_COVER;
    prepared_ray prepared;
    return !(wanted & TRACE_OBSTACLE) || !prepare_ray(&prepared, &tracer->cache, ray) ||
           find_first_hit(&prepared, &trace->obstacle);
}

/* tracer_trace without the options, since every instruction counts here. */
cm_status cm_tracer_ray(cm_tracer *tracer, cm_point from, cm_point to, double *visibility,
                        cm_error *error)
{
    occluder_cache_update(&tracer->cache);
    broad_result broad = broad_phase(&tracer->cache.grid, &from, &to, STOPS_RAY | DIMS_RAY);
    if (!broad.unsure) {
        *visibility = !(broad.met & STOPS_RAY);
        return CM_OK;
    }
    /* It is unsure of any end that is off the map, so no other needs checking. */
    double clear = 1;
    TRY(check_point(from, error));
    TRY(check_point(to, error));
    if (!trace_unsure(tracer, &(ray_query){.from = from, .to = to}, &broad, &clear))
        return fail_memory(error);
    *visibility = clear * !(broad.met & STOPS_RAY);
    return CM_OK;
}
