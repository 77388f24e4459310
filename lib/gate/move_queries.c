/* What a caller may ask about a move: the verdict on it, or routes to its end. A refusal comes with
 * proposals, which are legal routes to take instead. */
#include "gate/exposure.h"
#include "map/team.h"
#include "route/find_route.h"
#include "route/route_doors.h"

#include <math.h>
#include <stdlib.h>

#define SHORT_DETOUR 30 /* metres */

typedef VEC(const char *) name_list;

/* ---- The details of a route, which are kept in the ruling's arena ---- */

static bool keep_doors(const cm_map *map, ruling *ruling, const cm_route *route,
                       const clipped_line *lines, cm_names *doors)
{
    const char **names = arena_zeroed(&ruling->arena, route->count, sizeof *names);
    if (!names)
        return false;
    name_doors(&(route_to_name){map, &ruling->walker, ruling->secrets_from, route, lines}, names);
    *doors = (cm_names){names, route->count};
    for (size_t i = 0; i < route->count; i++)
        if (!arena_keep_text(&ruling->arena, &names[i]))
            return false;
    return true;
}

static cm_status keep_commit(const cm_map *map, const cm_move *move, ruling *ruling,
                             const cm_route *route, bool by_steps, const char **commit,
                             cm_error *error)
{
    cm_buffer text = {0};
    cm_status status = route_commit_text(map, move, route, by_steps, &text, error);
    if (status == CM_OK && !(*commit = arena_text(&ruling->arena, text.bytes)))
        status = fail_memory(error);
    cm_buffer_free(&text);
    return status;
}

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
    if (!mover_gather(mover, mover_footprint(mover, at)))
        return false;
    bool fine = stance_take_anywhere(mover, at, &stance, &fault);
    for (int i = 0;
         fine && fault.reason == CM_REASON_VALID && i < mover->walker.size * mover->walker.size;
         i++)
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
    cm_free(names.items);
    mover_free(&mover);
    return fine ? CM_OK : fail_memory(error);
}

/* ---- Proposals ---- */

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

/* An alternative keeps near the cheapest, so that seeking it does not take in the whole map. */
static double cost_limit(const cm_verdict *verdict)
{
    double detour = verdict->proposals.count
                        ? 2 * verdict->proposals.items[0]->route.cost + SHORT_DETOUR
                        : INFINITY;
    return MIN(verdict->allowance, detour) + SLACK;
}

/* Makes the verdict say why the cheapest route will not do. That has no waypoints if an end is at
 * fault. */
static cm_status explain_shortfall(cm_router *router, ruling *ruling, const cm_route *cheapest,
                                   cm_error *error)
{
    cm_verdict *verdict = &ruling->verdict;
    cm_reason reason = cheapest->reason;
    const char *cause = !cheapest->count ? "the start or the goal cannot be stood on"
                        : reason == CM_REASON_BLOCKED_PATH ? "there is no route"
                        : reason == CM_REASON_COLLISION    ? "a unit stands on the goal"
                        : cheapest->cost < INFINITY
                            ? "the cheapest route costs more than the allowance"
                            : "there is no route within the allowance";
    if (cheapest->count) {
        TRY(name_barrier(router, ruling->start, ruling->goal, cheapest, &verdict->what,
                         &verdict->name, error));
        verdict->route = *cheapest;
    }
    verdict->reason = verdict->route.reason = reason;
    cm_error words;
    error_set(&words, CM_REFUSED, "%s: %s", cm_reason_name(reason), cause);
    if (verdict->what)
        error_set(&words, CM_REFUSED, "%s: %s (%s %s)", cm_reason_name(reason), cause,
                  verdict->what, verdict->name);
    return keep_verdict(ruling, words.message, error);
}

/* Sets `*route` to NULL if there is none within the limit. The verdict then says why, if `explain`
 * is set. */
static cm_status search(cm_router *router, ruling *ruling, const objective *objective, bool explain,
                        const cm_route **route, cm_error *error)
{
    cm_error why;
    cm_status status =
        objective->penalty
            ? router_find_least(router, ruling->start, ruling->goal, objective, route, &why)
            : router_find(router, ruling->start, ruling->goal,
                          explain ? DETAIL_ALL : DETAIL_IF_ALLOWED, route, &why);
    if (status != CM_OK && status != CM_INVALID) /* which is an end that cannot be stood on */
        return fail(error, status, "%s", why.message);
    const cm_route *found = status == CM_OK ? *route : &(cm_route){.reason = why.reason};
    if (status == CM_OK && found->reason == CM_REASON_VALID && found->cost <= objective->limit)
        return CM_OK;
    *route = NULL;
    return explain && (found->count || found->reason != CM_REASON_VALID)
               ? explain_shortfall(router, ruling, found, error)
               : CM_OK;
}

static cm_status add_proposals(const cm_map *map, const cm_move *move, cm_router *router,
                               exposure *exposure, ruling *ruling, bool explain, cm_error *error)
{
    size_t kinds = move->alternatives ? COUNT_OF(penalties) : 1;
    const cm_proposal **list = arena_zeroed(&ruling->arena, kinds, sizeof(const cm_proposal *));
    if (!list)
        return fail_memory(error);
    ruling->verdict.proposals.items = list;
    TRY(cm_router_set_allowance(router, ruling->verdict.allowance, error));
    for (size_t kind = 0; kind < kinds && (!kind || list[0]); kind++) {
        const cm_route *route;
        objective objective = {penalties[kind], exposure, cost_limit(&ruling->verdict)};
        TRY(search(router, ruling, &objective, explain && !kind, &route, error));
        if (!route)
            continue;
        cm_proposal made = {.kind = (cm_proposal_kind)kind, .route = *route};
        TRY(list_hazards(map, move, ruling, &made, error));
        if (move->unit)
            TRY(keep_commit(map, move, ruling, route, true, &made.commit, error));
        if (!exposure_of_route(exposure, &ruling->arena, &made) ||
            !sightings_of_route(exposure, &ruling->arena, route, &made.sightings) ||
            !keep_route(&ruling->arena, &made.route) ||
            !keep_doors(map, ruling, &made.route, NULL, &made.doors) ||
            !(list[ruling->verdict.proposals.count++] =
                  arena_copy(&ruling->arena, &made, sizeof made)))
            return fail_memory(error);
    }
    return CM_OK;
}

static cm_status propose(const cm_map *map, const cm_move *move, ruling *ruling, bool explain,
                         cm_error *error)
{
    cm_router *router;
    exposure exposure;
    if (ruling->verdict.reason == CM_REASON_RULE_PENDING || ruling->goal.layer < 0)
        return CM_OK;
    cm_route_options options = {sizeof options, move->unit,    ruling->team,
                                move->require,  move->topmost, ruling->mode};
    TRY(router_new(map, &ruling->walker, options, &router, error));
    cm_status status = exposure_init(&exposure, map, move->unit, ruling)
                           ? add_proposals(map, move, router, &exposure, ruling, explain, error)
                           : fail_memory(error);
    exposure_free(&exposure);
    cm_router_free(router);
    return status;
}

/* ---- The two questions ---- */

static bool keep_sightings(const cm_map *map, const cm_move *move, ruling *ruling)
{
    cm_verdict *verdict = &ruling->verdict;
    exposure exposure;
    bool kept = exposure_init(&exposure, map, move->unit, ruling) &&
                sightings_of_route(&exposure, &ruling->arena, &verdict->route, &verdict->sightings);
    exposure_free(&exposure);
    return kept;
}

/* The commit of a valid move names the move's own waypoints, since steps from column to column
 * would cost more. */
static cm_status confirm_or_propose(const cm_map *map, const cm_move *move, ruling *ruling,
                                    cm_error *error)
{
    if (ruling->verdict.reason != CM_REASON_VALID)
        return propose(map, move, ruling, false, error);
    if (move->overwatch && !keep_sightings(map, move, ruling))
        return fail_memory(error);
    if (!move->unit)
        return CM_OK;
    size_t count = move_via_count(move) + 2;
    cm_waypoint *turns = arena_zeroed(&ruling->arena, count, sizeof *turns);
    if (!turns)
        return fail_memory(error);
    turns[0].at = ruling->start;
    for (size_t i = 0; i + 2 < count; i++)
        turns[i + 1].at = ruling->via[i];
    turns[count - 1].at = ruling->goal;
    return keep_commit(map, move, ruling, &(cm_route){.waypoints = turns, .count = count}, false,
                       &ruling->verdict.commit, error);
}

/* The way counts as barred until a search finds otherwise. */
static cm_status search_instead(const cm_map *map, const cm_move *move, ruling *ruling,
                                cm_error *error)
{
    cm_verdict *verdict = &ruling->verdict;
    if (verdict->reason == CM_REASON_RULE_PENDING ||
        verdict->reason == CM_REASON_UNSUPPORTED_MOVEMENT_MODE ||
        verdict->reason == CM_REASON_OUT_OF_BOUNDS)
        return CM_OK;
    *verdict = (cm_verdict){CM_REASON_BLOCKED_PATH, "BLOCKED_PATH: there is no route",
                            .at.layer = -1, .allowance = verdict->allowance,
                            .route = {CM_REASON_BLOCKED_PATH, 0, 0, verdict->route.waypoints, 1}};
    ruling->lines = NULL;
    TRY(propose(map, move, ruling, true, error));
    if (verdict->proposals.count) {
        verdict->reason = CM_REASON_VALID;
        verdict->message = "VALID: there is a route";
        verdict->route = verdict->proposals.items[0]->route;
        verdict->commit = verdict->proposals.items[0]->commit;
        verdict->sightings = verdict->proposals.items[0]->sightings;
    }
    return CM_OK;
}

/* A question may be in a player's words, unlike a commit. */
static cm_status take_places_as_known(const cm_map *map, move_request *request, place *via,
                                      const char *as_team, cm_error *error)
{
    const cm_token *unit = request->unit ? cm_map_find_token(map, request->unit) : NULL;
    const char *team = as_team || !unit ? as_team : unit->team ? unit->team : NO_TEAM;
    if (request->unit)
        TRY(place_as_known(map, &(place){PLACE_LABEL, .label = request->unit}, as_team, error));
    for (size_t i = 0; i < request->via.count + 2; i++) {
        place *place = i == 0 ? &request->from : i == 1 ? &request->to : &via[i - 2];
        if (!same_text(place->label, request->unit))
            TRY(place_as_known(map, place, team, error));
    }
    return CM_OK;
}

/* With `any_way`, the question is of a route to the move's end, and not of its segments. */
static cm_status rule_on(const cm_map *map, const cm_move *given, bool any_way,
                         cm_verdict **verdict, cm_error *error)
{
    taken_move taken;
    cm_move *move = &taken.move;
    *verdict = NULL;
    TRY(move_take(given, &taken, error));
    TRY(check_team_exists(map, move->as_team, error));
    if (any_way)
        move->via.count = move->via_surfaces.count = 0;
    move_request request = request_settings(move);
    ruling *ruling = cm_calloc(1, sizeof *ruling);
    place *via = cm_calloc(move_via_count(move) + 1, sizeof *via);
    cm_status status =
        ruling && via ? request_places(move, via, &request, error) : fail_memory(error);
    if (status == CM_OK)
        status = take_places_as_known(map, &request, via, move->as_team, error);
    if (status == CM_OK)
        status = judge(map, &request, move->as_team, ruling, error);
    if (status == CM_OK)
        status = (any_way ? search_instead : confirm_or_propose)(map, move, ruling, error);
    if (status == CM_OK &&
        !keep_doors(map, ruling, &ruling->verdict.route, ruling->lines, &ruling->verdict.doors))
        status = fail_memory(error);
    cm_free(via);
    if (status == CM_OK)
        *verdict = &ruling->verdict;
    else
        cm_verdict_free((cm_verdict *)ruling);
    return status;
}

cm_status cm_map_judge(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                       cm_error *error)
{
    return rule_on(map, move, false, verdict, error);
}

cm_status cm_map_propose(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                         cm_error *error)
{
    return rule_on(map, move, true, verdict, error);
}

void cm_verdict_free(cm_verdict *verdict)
{
    if (verdict)
        arena_free(&((ruling *)verdict)->arena);
    cm_free(verdict);
}
