/* What a caller may ask about a move: the verdict on it, or routes to its end. */
#include "gate/propose.h"

#include <stdlib.h>

/* Finishes a ruling on the segments of a move. */
typedef cm_status ruling_finisher(const cm_map *map, const cm_move *move, ruling *ruling,
                                  cm_error *error);

static cm_status parse_places(const cm_move *move, place *via, move_request *request,
                              cm_error *error)
{
    if (!move->to)
        return fail(error, CM_INVALID, "a move needs a place to go to");
    if (move->from)
        TRY(place_parse(move->from, &request->from, error));
    for (size_t i = 0; i < move->via.count; i++)
        TRY(place_parse(move->via.items[i], &via[i], error));
    request->via.items = via;
    request->via.count = move->via.count;
    return place_parse(move->to, &request->to, error);
}

static cm_status rule_on(const cm_map *map, const cm_move *move, ruling_finisher *finish,
                         cm_verdict **verdict, cm_error *error)
{
    move_request request = request_settings(move);
    ruling *ruling = calloc(1, sizeof *ruling);
    place *via = calloc(move->via.count + 1, sizeof *via);
    cm_status status =
        ruling && via ? parse_places(move, via, &request, error) : fail_memory(error);
    if (status == CM_OK)
        status = judge(map, &request, move->as_team, ruling, error);
    if (status == CM_OK)
        status = finish(map, move, ruling, error);
    if (status == CM_OK && !keep_doors(&ruling->arena, map, &ruling->walker, &ruling->verdict.route,
                                       &ruling->verdict.doors))
        status = fail_memory(error);
    free(via);
    *verdict = status == CM_OK ? &ruling->verdict : NULL;
    if (status != CM_OK)
        cm_verdict_free((cm_verdict *)ruling);
    return status;
}

/* It names the move's own waypoints, since steps from column to column would cost more. */
static cm_status confirm(const cm_move *move, ruling *ruling, cm_error *error)
{
    size_t count = move->via.count + 2;
    cm_waypoint *turns = arena_zeroed(&ruling->arena, count, sizeof *turns);
    if (!turns)
        return fail_memory(error);
    turns[0].at = ruling->start;
    for (size_t i = 0; i < move->via.count; i++)
        turns[i + 1].at = ruling->via[i];
    turns[count - 1].at = ruling->goal;
    cm_buffer text = {0};
    cm_status status =
        route_commit_text(move, &(cm_route){.waypoints = turns, .count = count}, &text, error);
    if (status == CM_OK && !(ruling->verdict.commit = arena_text(&ruling->arena, text.bytes)))
        status = fail_memory(error);
    cm_buffer_free(&text);
    return status;
}

static cm_status confirm_or_propose(const cm_map *map, const cm_move *move, ruling *ruling,
                                    cm_error *error)
{
    if (ruling->verdict.reason != CM_REASON_VALID)
        return propose(map, move, ruling, error);
    return move->unit ? confirm(move, ruling, error) : CM_OK;
}

cm_status cm_map_judge(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                       cm_error *error)
{
    cm_move ours;
    cm_walker walker;
    *verdict = NULL;
    TRY(move_take(move, &ours, &walker, error));
    return rule_on(map, &ours, confirm_or_propose, verdict, error);
}

static cm_status fall_short(ruling *ruling, cm_error *error)
{
    cm_verdict *verdict = &ruling->verdict;
    const cm_route *route = &ruling->shortfall;
    const char *cause = !route->count ? "the start or the goal cannot be stood on"
                        : route->reason == CM_REASON_BLOCKED_PATH ? "there is no route"
                        : route->reason == CM_REASON_COLLISION
                            ? "a unit stands on the goal"
                            : "the cheapest route costs more than the allowance";
    cm_error words;
    error_set(&words, CM_REFUSED, "%s: %s", cm_reason_name(route->reason), cause);
    if (ruling->what)
        error_set(&words, CM_REFUSED, "%s: %s (%s %s)", cm_reason_name(route->reason), cause,
                  ruling->what, ruling->name);
    verdict->what = ruling->what;
    verdict->name = ruling->name;
    verdict->reason = verdict->route.reason = route->reason;
    if (route->count)
        verdict->route = *route;
    verdict->message = arena_text(&ruling->arena, words.message);
    return verdict->message ? CM_OK : fail_memory(error);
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
    ruling->wants_shortfall = true;
    TRY(propose(map, move, ruling, error));
    if (verdict->proposals.count) {
        verdict->reason = CM_REASON_VALID;
        verdict->message = "VALID: there is a route";
        verdict->route = verdict->proposals.items[0]->route;
        verdict->commit = verdict->proposals.items[0]->commit;
        return CM_OK;
    }
    return ruling->shortfall.reason == CM_REASON_VALID ? CM_OK : fall_short(ruling, error);
}

cm_status cm_map_propose(const cm_map *map, const cm_move *move, cm_verdict **verdict,
                         cm_error *error)
{
    cm_move ours;
    cm_walker walker;
    *verdict = NULL;
    TRY(move_take(move, &ours, &walker, error));
    ours.via.count = 0;
    return rule_on(map, &ours, search_instead, verdict, error);
}

void cm_verdict_free(cm_verdict *verdict)
{
    if (verdict)
        arena_free(&((ruling *)verdict)->arena);
    free(verdict);
}
