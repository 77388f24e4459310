#include "sight/tracer.h"
#include "map/index.h"
#include "map/token.h"
#include "sight/first_hit.h"
#include "sight/ray_broad_phase.h"
#include "sight/ray_exact.h"
#include "sight/ray_narrow_phase.h"

#include <stdlib.h>

cm_status cm_tracer_new(const cm_map *map, cm_tracer **tracer, cm_error *error)
{
    cm_tracer *made = calloc(1, sizeof *made);
    *tracer = NULL;
    if (!made)
        return fail_memory(error);
    made->map = map;
    made->seen = map->terrain_changes.revision;
    made->units_seen = map->occupancy_changes.revision;
    made->cache = malloc(sizeof(occluder_cache));
    if (!made->cache || !occluder_cache_init(made->cache, map)) {
        cm_tracer_free(made);
        return fail_memory(error);
    }
    *tracer = made;
    return CM_OK;
}

void cm_tracer_free(cm_tracer *tracer)
{
    if (!tracer)
        return;
    if (tracer->cache)
        occluder_cache_free(tracer->cache);
    free(tracer->cache);
    scratch_free(&tracer->scratch);
    free(tracer->team);
    free(tracer);
}

/* A large unit's body depends on all the ground under it, and on who is looking. */
static void forget_units(cm_tracer *tracer, cm_region region)
{
    nearby tokens = nearby_start(tracer->map, RECORD_TOKEN, region);
    for (const token *unit; (unit = nearby_next(&tokens));)
        if (unit->walker.size > 1)
            occluder_cache_drop(tracer->cache, token_extent(unit));
}

cm_status cm_tracer_set_team(cm_tracer *tracer, const char *team, cm_error *error)
{
    char *copy = team ? malloc(strlen(team) + 1) : NULL;
    if (team && !copy)
        return fail_memory(error);
    if (team)
        memcpy(copy, team, strlen(team) + 1);
    free(tracer->team);
    tracer->cache->team = tracer->team = copy;
    forget_units(tracer, map_region(tracer->map));
    return CM_OK;
}

void tracer_catch_up(cm_tracer *tracer)
{
    for (cm_region region; next_change(&tracer->map->terrain_changes, &tracer->seen, &region);) {
        occluder_cache_drop(tracer->cache, region);
        forget_units(tracer, region);
    }
    for (cm_region region;
         next_change(&tracer->map->occupancy_changes, &tracer->units_seen, &region);)
        occluder_cache_drop(tracer->cache, region);
}

/* Takes from what a sweep still seeks the effects that stop the ray where it grazes. */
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

/* Settles what a glance could not. */
static bool trace_unsure(cm_tracer *tracer, const ray_query *ray, broad_result *broad,
                         double *visibility)
{
    prepared_ray prepared;
    narrow_result found;
    if (!prepare_ray(&prepared, tracer->cache, ray))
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
    unsigned sought = STOPS_RAY | DIMS_RAY | (wanted & TRACE_COVER ? GIVES_COVER : 0);
    broad_result broad = broad_phase(&tracer->cache->grid, &ray->from, &ray->to, sought);
    *trace = (struct trace_result){.visibility = 1};
    if (broad.unsure && !trace_unsure(tracer, ray, &broad, &trace->visibility))
        return false;
    trace->visibility *= !(broad.met & STOPS_RAY);
    trace->covered = broad.met & GIVES_COVER;
    prepared_ray prepared;
    return !(wanted & TRACE_OBSTACLE) || !prepare_ray(&prepared, tracer->cache, ray) ||
           find_first_hit(&prepared, &trace->obstacle);
}

cm_status cm_tracer_ray(cm_tracer *tracer, cm_point from, cm_point to, double *visibility,
                        cm_error *error)
{
    if (tracer->seen + tracer->units_seen != map_revision(tracer->map))
        tracer_catch_up(tracer);
    broad_result broad = broad_phase(&tracer->cache->grid, &from, &to, STOPS_RAY | DIMS_RAY);
    double clear = 1;
    if (broad.unsure) { /* as it is for any end that is off the map */
        TRY(check_point(from, error));
        TRY(check_point(to, error));
        if (!trace_unsure(tracer, &(ray_query){.from = from, .to = to}, &broad, &clear))
            return fail_memory(error);
    }
    *visibility = clear * !(broad.met & STOPS_RAY);
    return CM_OK;
}
