#include "sight/tracer.h"
#include "map/index.h"
#include "map/token.h"
#include "sight/glance.h"
#include "sight/obstacle.h"
#include "sight/passage.h"
#include "sight/sweep.h"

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
    made->scenery = malloc(sizeof(scenery));
    if (!made->scenery || !scenery_init(made->scenery, map)) {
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
    if (tracer->scenery)
        scenery_free(tracer->scenery);
    free(tracer->scenery);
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
            scenery_forget(tracer->scenery, token_extent(unit));
}

cm_status cm_tracer_set_team(cm_tracer *tracer, const char *team, cm_error *error)
{
    char *copy = team ? malloc(strlen(team) + 1) : NULL;
    if (team && !copy)
        return fail_memory(error);
    if (team)
        memcpy(copy, team, strlen(team) + 1);
    free(tracer->team);
    tracer->scenery->team = tracer->team = copy;
    forget_units(tracer, map_region(tracer->map));
    return CM_OK;
}

void tracer_catch_up(cm_tracer *tracer)
{
    for (cm_region region; next_change(&tracer->map->terrain_changes, &tracer->seen, &region);) {
        scenery_forget(tracer->scenery, region);
        forget_units(tracer, region);
    }
    for (cm_region region;
         next_change(&tracer->map->occupancy_changes, &tracer->units_seen, &region);)
        scenery_forget(tracer->scenery, region);
}

/* Takes from what a sweep still seeks the effects that stop the ray where it grazes. */
static bool settle_doubts(sweep *sweep)
{
    for (unsigned effect = THING_STOPS; effect <= THING_COVERS; effect *= 2)
        for (size_t i = 0; i < sweep->doubt_count && sweep->sought & sweep->touches & effect; i++) {
            verdict verdict = judge_passage(sweep->course, sweep->doubts[i], effect, NULL);
            if (verdict == NO_MEMORY)
                return false;
            if (verdict == IS_STOPPED)
                sweep->sought &= ~effect;
        }
    return true;
}

/* Settles what a glance could not. */
static bool trace_closely(cm_tracer *tracer, const ray *ray, impression *seen, double *visibility)
{
    course course;
    sweep sweep;
    if (!course_plot(&course, tracer->scenery, ray))
        return true;
    sweep_course(&sweep, &course, seen->rows, seen->unsure, false);
    if (sweep.failed || !settle_doubts(&sweep))
        return false;
    seen->met |= seen->unsure & ~sweep.sought;
    *visibility = haze_visibility(&sweep.haze);
    return true;
}

bool tracer_trace(cm_tracer *tracer, const ray *ray, unsigned wanted, trace *trace)
{
    unsigned sought = THING_STOPS | THING_DIMS | (wanted & TRACE_COVER ? THING_COVERS : 0);
    impression seen = glance(&tracer->scenery->sketch, &ray->from, &ray->to, sought);
    *trace = (struct trace){.visibility = 1};
    if (seen.unsure && !trace_closely(tracer, ray, &seen, &trace->visibility))
        return false;
    trace->visibility *= !(seen.met & THING_STOPS);
    trace->covered = seen.met & THING_COVERS;
    course course;
    return !(wanted & TRACE_OBSTACLE) || !course_plot(&course, tracer->scenery, ray) ||
           find_obstacle(&course, &trace->obstacle);
}

cm_status cm_tracer_ray(cm_tracer *tracer, cm_point from, cm_point to, double *visibility,
                        cm_error *error)
{
    if (tracer->seen + tracer->units_seen != map_revision(tracer->map))
        tracer_catch_up(tracer);
    impression seen = glance(&tracer->scenery->sketch, &from, &to, THING_STOPS | THING_DIMS);
    double clear = 1;
    if (seen.unsure) { /* as it is for any end that is off the map */
        TRY(check_point(from, error));
        TRY(check_point(to, error));
        if (!trace_closely(tracer, &(ray){.from = from, .to = to}, &seen, &clear))
            return fail_memory(error);
    }
    *visibility = clear * !(seen.met & THING_STOPS);
    return CM_OK;
}
