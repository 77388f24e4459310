/* The cost of a route for each line of a batch. */
#include "path.h"

typedef struct clerk {
    cm_router *router; /* the scene's mover */
    mover other;       /* the last other unit that a line started from */
} clerk;

static void *start_clerk(void)
{
    clerk *clerk = cli_allocate(1, sizeof *clerk);
    cm_error error;
    cli_check(cm_router_clone(scene.mover.router, &clerk->router, &error), &error);
    return clerk;
}

static cm_status answer_line(void *state, const char *start, const char *goal, char **end,
                             cm_error *error)
{
    clerk *clerk = state;
    cli_place from, to;
    if (cli_locate(scene.map, start, &from, error) != CM_OK ||
        locate_goal(goal, &to, error) != CM_OK)
        return error->status;
    bool other = from.unit && from.unit != scene.mover.unit;
    if (other && from.unit != clerk->other.unit &&
        start_mover(&clerk->other, from.unit, error) != CM_OK)
        return error->status;
    const cm_route *route;
    if (cm_router_measure(other ? clerk->other.router : clerk->router, from.at, to.at, &route,
                          error) != CM_OK)
        return error->status;
    cm_reason verdict = verdict_on(route);
    bool has_cost = (given.json ? route->reason : verdict) == CM_REASON_VALID;
    *end = put_summary(*end, cm_reason_name(verdict), has_cost ? route : NULL,
                       given.json ? "cost" : NULL);
    return CM_OK;
}

static char *excuse_line(char *end, const cm_error *error)
{
    const char *status = error->reason == CM_REASON_VALID ? "ERROR" : cm_reason_name(error->reason);
    return put_summary(end, status, NULL, given.json ? "error" : NULL);
}

void answer_batch(const cm_token *unit, const cli_arguments *arguments)
{
    static const cli_batch batch = {start_clerk, answer_line, excuse_line};
    cm_error error;
    cli_check(start_mover(&scene.mover, unit, &error), &error);
    cli_run_batch(&batch, given.batch, given.jobs, arguments);
}
