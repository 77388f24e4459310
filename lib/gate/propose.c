#include "gate/propose.h"
#include "gate/exposure.h"
#include "route/route_doors.h"

#include <math.h>
#include <stdlib.h>

#define SHORT_DETOUR 30 /* metres */

typedef VEC(const char *) name_list;

static double hazard_penalty(void *context, cm_surface from, const step *step)
{
    (void)context;
    (void)from;
    return step->hazard;
}

/* What each kind of proposal keeps least, before its cost. */
static step_penalty *const penalties[] = {[CM_PROPOSAL_CHEAPEST] = NULL,
                                          [CM_PROPOSAL_LEAST_HAZARDOUS] = hazard_penalty,
                                          [CM_PROPOSAL_LEAST_EXPOSED] = exposure_penalty};

static bool add_name(name_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (same_text(names->items[i], name))
            return true;
    return vec_push(names, name);
}

static bool add_hazards(mover *mover, cm_surface at, name_list *names)
{
    stance stance;
    fault fault;
    const char *name;
    if (!mover_look(mover, mover_footprint(mover, at)))
        return false;
    bool stands = stance_take(mover, at, &stance, &fault), fine = true;
    for (int i = 0; stands && i < mover->walker.size * mover->walker.size; i++)
        for (size_t cursor = 0;
             (name = next_hazard(mover, stance_surface(mover, &stance, i), &cursor));)
            fine &= add_name(names, name);
    return fine;
}

static cm_status list_hazards(const cm_map *map, const cm_move *move, ruling *ruling,
                              cm_proposal *proposal, cm_error *error)
{
    name_list names = {0};
    mover mover;
    bool fine = mover_init(&mover, map, &ruling->walker, error) == CM_OK;
    mover_set_options(&mover, &(cm_route_options){.unit = move->unit, .as_team = ruling->team});
    mover.walker.passes_team = true;
    for (size_t i = 1; fine && i < proposal->route.count; i++)
        if (proposal->route.waypoints[i].hazard)
            fine = add_hazards(&mover, proposal->route.waypoints[i].at, &names);
    vec_sort(&names, compare_texts);
    for (size_t i = 0; fine && i < names.count; i++)
        fine = arena_keep_text(&ruling->arena, &names.items[i]);
    if (fine && names.count) {
        proposal->hazards =
            (cm_names){arena_copy(&ruling->arena, names.items, names.count * sizeof *names.items),
                       names.count};
        fine = proposal->hazards.items != NULL;
    }
    free(names.items);
    mover_free(&mover);
    return fine ? CM_OK : fail_memory(error);
}

static cm_status add_commit(const cm_move *move, ruling *ruling, cm_proposal *proposal,
                            cm_error *error)
{
    cm_buffer text = {0};
    cm_status status = route_commit_text(move, &proposal->route, &text, error);
    proposal->commit = status == CM_OK ? arena_text(&ruling->arena, text.bytes) : NULL;
    cm_buffer_free(&text);
    return status == CM_OK && !proposal->commit ? fail_memory(error) : status;
}

/* An alternative keeps near the cheapest, so that seeking it does not take in the whole map. */
static double cost_limit(const cm_verdict *verdict)
{
    double detour = verdict->proposals.count
                        ? 2 * verdict->proposals.items[0]->route.cost + SHORT_DETOUR
                        : INFINITY;
    return MIN(verdict->allowance, detour) + SLACK;
}

static cm_status note_shortfall(cm_router *router, ruling *ruling, const cm_route *cheapest,
                                cm_error *error)
{
    TRY(name_barrier(router, ruling->start, ruling->goal, cheapest, &ruling->what, &ruling->name,
                     error));
    ruling->shortfall = *cheapest;
    if (cheapest->reason == CM_REASON_VALID)
        ruling->shortfall.reason = CM_REASON_INSUFFICIENT_MOVEMENT;
    bool kept = keep_route(&ruling->arena, &ruling->shortfall) &&
                arena_keep_text(&ruling->arena, &ruling->name);
    return kept ? CM_OK : fail_memory(error);
}

/* Sets `*route` to NULL if there is none within the limit. */
static cm_status search(cm_router *router, ruling *ruling, const objective *objective,
                        const cm_route **route, cm_error *error)
{
    cm_error why;
    cm_status status =
        objective->penalty
            ? router_find_least(router, ruling->start, ruling->goal, objective, route, &why)
            : cm_router_find(router, ruling->start, ruling->goal, route, &why);
    if (status == CM_OK && (*route)->reason == CM_REASON_VALID &&
        (*route)->cost <= objective->limit)
        return CM_OK;
    if (status == CM_OK && !objective->penalty && ruling->wants_shortfall)
        status = note_shortfall(router, ruling, *route, &why);
    if (status != CM_OK)
        ruling->shortfall.reason = why.reason;
    *route = NULL;
    /* CM_INVALID is an end that cannot be stood on. */
    return status == CM_OK || status == CM_INVALID ? CM_OK : fail(error, status, "%s", why.message);
}

static cm_status add_proposals(const cm_map *map, const cm_move *move, cm_router *router,
                               exposure *exposure, ruling *ruling, cm_error *error)
{
    size_t kinds = move->alternatives ? COUNT_OF(penalties) : 1;
    const cm_proposal **list = arena_zeroed(&ruling->arena, kinds, sizeof(const cm_proposal *));
    cm_route_options options = {sizeof options, move->unit, ruling->team, move->require,
                                move->topmost};
    if (!list)
        return fail_memory(error);
    ruling->verdict.proposals.items = list;
    TRY(cm_router_set_options(router, &options, error));
    for (size_t kind = 0; kind < kinds && (!kind || list[0]); kind++) {
        const cm_route *route;
        objective objective = {penalties[kind], exposure, cost_limit(&ruling->verdict)};
        TRY(search(router, ruling, &objective, &route, error));
        if (!route)
            continue;
        cm_proposal made = {.kind = (cm_proposal_kind)kind, .route = *route};
        TRY(list_hazards(map, move, ruling, &made, error));
        if (move->unit)
            TRY(add_commit(move, ruling, &made, error));
        if (!exposure_of_route(exposure, &ruling->arena, &made) ||
            !keep_route(&ruling->arena, &made.route) ||
            !keep_doors(&ruling->arena, map, &ruling->walker, &made.route, &made.doors) ||
            !(list[ruling->verdict.proposals.count++] =
                  arena_copy(&ruling->arena, &made, sizeof made)))
            return fail_memory(error);
    }
    return CM_OK;
}

cm_status propose(const cm_map *map, const cm_move *move, ruling *ruling, cm_error *error)
{
    cm_router *router;
    exposure exposure;
    if (ruling->verdict.reason == CM_REASON_VALID ||
        ruling->verdict.reason == CM_REASON_RULE_PENDING || ruling->goal.layer < 0)
        return CM_OK;
    TRY(cm_router_new(map, &ruling->walker, &router, error));
    cm_status status = exposure_init(&exposure, map, move->unit, ruling)
                           ? add_proposals(map, move, router, &exposure, ruling, error)
                           : fail_memory(error);
    exposure_free(&exposure);
    cm_router_free(router);
    return status;
}
