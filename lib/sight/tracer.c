#include "sight/tracer.h"
#include "map/team.h"
#include "sight/obstacle_name.h"
#include "sight/ray_narrow_phase.h"
#include "sight/ray_sectors.h"

static cm_status tracer_new(const cm_map *map, bool brief, cm_tracer **tracer, cm_error *error)
{
    cm_tracer *made = cm_calloc(1, sizeof *made);
    *tracer = NULL;
    if (!made || !occluder_cache_init(&made->cache, map, !brief)) {
        cm_tracer_free(made);
        return fail_memory(error);
    }
    made->map = map;
    *tracer = made;
    return CM_OK;
}

cm_status cm_tracer_new(const cm_map *map, cm_tracer **tracer, cm_error *error)
{
    return tracer_new(map, false, tracer, error);
}

cm_status tracer_new_brief(const cm_map *map, cm_tracer **tracer, cm_error *error)
{
    return tracer_new(map, true, tracer, error);
}

void cm_tracer_free(cm_tracer *tracer)
{
    if (!tracer)
        return;
    occluder_cache_free(&tracer->cache);
    cm_free(tracer->glimpses.items);
    cm_free(tracer->passes.items);
    cm_free(tracer->area_units.items);
    cm_free(tracer->area_surfaces.items);
    cm_free(tracer->contacts.items);
    hitbox_cache_empty(&tracer->hitboxes);
    cm_free(tracer->obstacles.items);
    height_bounds_free(&tracer->heights);
    fov_sweep_free(&tracer->sweep);
    cm_free(tracer);
}

cm_status cm_tracer_set_team(cm_tracer *tracer, const char *team, cm_error *error)
{
    TRY(check_team_exists(tracer->map, team, error));
    char *copy = team ? cm_malloc(strlen(team) + 1) : NULL;
    if (team && !copy)
        return fail_memory(error);
    if (team)
        memcpy(copy, team, strlen(team) + 1);
    occluder_cache_set_team(&tracer->cache, copy);
    hitbox_cache_empty(&tracer->hitboxes);
    return CM_OK;
}

/* ---- One ray ---- */

static exact_result trace_graze(const narrow_result *found, size_t number, unsigned effect,
                                double point[3])
{
    return (found->among_pieces ? trace_by_sectors
                                : trace_exactly)(found->ray, found->grazes[number], effect, point);
}

/* Takes from what is still sought the effects that the ray meets where it grazes. */
static bool resolve_grazes(narrow_result *found)
{
    for (unsigned effect = STOPS_RAY; effect <= GIVES_COVER; effect *= 2)
        for (size_t i = 0; i < found->graze_count && found->sought & found->touches & effect; i++) {
            exact_result result = trace_graze(found, i, effect, NULL);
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
    if (broad->unsure & DIMS_RAY)
        *visibility = visibility_after(found.attenuation.loss);
    return true;
}

/* Without a branch, which would be guessed wrong too often. */
static inline double unless_stopped(double visibility, unsigned met)
{
    static const double kept[] = {[0] = 1, [STOPS_RAY] = 0};
    return visibility * kept[met & STOPS_RAY];
}

bool tracer_trace(cm_tracer *tracer, const ray_query *ray, unsigned cover, trace_result *trace)
{
    ASSERT(occluder_cache_is_current(&tracer->cache));
    ASSERT(!cover || cover == GIVES_COVER);
    unsigned sought = STOPS_RAY | DIMS_RAY | cover;
    broad_result broad =
        broad_phase(&tracer->cache, &ray->from, &ray->to, sought, &trace->visibility);
    if (broad.unsure && !trace_unsure(tracer, ray, &broad, &trace->visibility))
        return false;
    trace->visibility = unless_stopped(trace->visibility, broad.met);
    trace->covered = broad.met & GIVES_COVER;
    return true;
}

/* It repeats tracer_trace, since every instruction counts here. */
cm_status cm_tracer_ray(cm_tracer *tracer, cm_point from, cm_point to, double *visibility,
                        cm_error *error)
{
    occluder_cache_update(&tracer->cache);
    double clear;
    broad_result broad = broad_phase(&tracer->cache, &from, &to, STOPS_RAY | DIMS_RAY, &clear);
    if (!broad.unsure) {
        *visibility = unless_stopped(clear, broad.met);
        return CM_OK;
    }
    /* It is unsure of any end that is off the map, so no other needs checking. */
    TRY(check_point(from, error));
    TRY(check_point(to, error));
    if (!trace_unsure(tracer, &(ray_query){.from = from, .to = to}, &broad, &clear))
        return fail_memory(error);
    *visibility = unless_stopped(clear, broad.met);
    return CM_OK;
}

/* ---- The first hit ---- */

/* Where the ray is first stopped by occluders that have `effect`, or first dimmed. */
static exact_result locate(const prepared_ray *ray, unsigned effect, double point[3])
{
    narrow_result found;
    narrow_phase(&found, ray, ALL_ROWS, effect, true);
    if (found.failed)
        return RAY_NO_MEMORY;
    if (effect == DIMS_RAY) {
        memcpy(point, found.attenuation.entry, sizeof found.attenuation.entry);
        return visibility_after(found.attenuation.loss) < 1 ? RAY_STOPPED : RAY_PASSES;
    }
    exact_result result = RAY_PASSES;
    for (size_t i = 0; i < found.graze_count && result == RAY_PASSES; i++)
        result = trace_graze(&found, i, effect, point);
    return result;
}

bool tracer_find_cover(cm_tracer *tracer, const ray_query *query, bool *met, cm_point *point)
{
    prepared_ray ray;
    double at[3] = {0};
    exact_result result =
        prepare_ray(&ray, &tracer->cache, query) ? locate(&ray, GIVES_COVER, at) : RAY_PASSES;
    *met = result == RAY_STOPPED;
    *point = (cm_point){at[AXIS_X], at[AXIS_Y], at[AXIS_Z]};
    return result != RAY_NO_MEMORY;
}

bool tracer_first_obstacle(cm_tracer *tracer, const ray_query *query, cm_obstacle *obstacle)
{
    ASSERT(occluder_cache_is_current(&tracer->cache));
    prepared_ray ray;
    double nearest = INFINITY;
    obstacle->what = NULL;
    if (!prepare_ray(&ray, &tracer->cache, query))
        return true;
    for (unsigned effect = STOPS_RAY; effect <= DIMS_RAY; effect *= 2) {
        double point[3], distance = 0;
        exact_result result = locate(&ray, effect, point);
        if (result == RAY_NO_MEMORY)
            return false;
        if (result == RAY_PASSES)
            continue;
        for (int axis = 0; axis < 3; axis++)
            distance += fabs(point[axis] - ray.start[axis]);
        if (distance < nearest - RAY_EPSILON) {
            nearest = distance;
            if (!name_obstacle(&ray, effect, point, obstacle))
                return false;
        }
    }
    return true;
}
