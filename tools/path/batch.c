/* The cost of a route for each line of a batch. */
#include "path.h"

typedef struct path_worker {
    cm_router *router; /* the scene's mover */
    path_mover other;  /* the last other unit that a line started from */
} path_worker;

static void *start_worker(void)
{
    path_worker *worker = cli_allocate(1, sizeof *worker);
    cm_error error;
    cli_check(cm_router_clone(shared.mover.router, &worker->router, &error), &error);
    return worker;
}

static cm_status answer_line(void *state, const char *start, const char *goal, char **end,
                             cm_error *error)
{
    path_worker *worker = state;
    cli_place from, to;
    if (cli_locate(shared.map, start, &from, error) != CM_OK ||
        locate_goal(goal, &to, error) != CM_OK)
        return error->status;
    bool other = from.unit && from.unit != shared.mover.unit;
    if (other && from.unit != worker->other.unit &&
        start_mover(&worker->other, from.unit, error) != CM_OK)
        return error->status;
    const cm_route *route;
    if (cm_router_measure(other ? worker->other.router : worker->router, from.at, to.at, &route,
                          error) != CM_OK)
        return error->status;
    cm_reason verdict = verdict_on(route);
    bool has_cost = (given.json ? route->reason : verdict) == CM_REASON_VALID;
    *end = put_summary(*end, cm_reason_name(verdict), has_cost ? route : NULL,
                       given.json ? "cost" : NULL);
    return CM_OK;
}

static char *put_error(char *end, const cm_error *error)
{
    const char *status = error->reason == CM_REASON_VALID ? "ERROR" : cm_reason_name(error->reason);
    return put_summary(end, status, NULL, given.json ? "error" : NULL);
}

void answer_batch(const cm_token *unit, const cli_arguments *arguments)
{
    static const cli_batch batch = {start_worker, answer_line, put_error};
    cm_error error;
    cli_check(start_mover(&shared.mover, unit, &error), &error);
    cli_run_batch(&batch, given.batch, given.jobs, arguments);
}
