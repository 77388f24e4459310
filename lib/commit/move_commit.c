/* The commit that walks a unit if lib/gate finds the move valid, and making one from a route. */
#include "base/number.h"
#include "commit/lookup.h"
#include "gate/verdict.h"
#include "knowledge/team_detection.h"
#include "map/obstacles.h"
#include "map/team.h"
#include "world/settle.h"

/* The walker that a move brings may be smaller than the body that stays on the map. */
static cm_reason reason_not_to_stop(const cm_map *map, const token *unit, cm_surface at)
{
    pose pose;
    if (is_air(at) && !is_air_level(map->rules->cell, air_height(at)))
        return CM_REASON_BLOCKED_PATH;
    cm_reason reason = is_air(at)
                           ? pose_standing(map, &unit->walker,
                                           position_place(map, surface_position(map, at)), &pose)
                           : pose_resting(map, &unit->walker, at, &pose);
    if (reason == CM_REASON_VALID && unit_in_box(map, pose.box, unit->token.label))
        return CM_REASON_COLLISION;
    if (reason == CM_REASON_VALID && bar_to_stopping(map, pose.box, unit->token.team))
        return CM_REASON_BLOCKED_PATH;
    return reason;
}

/* Whether the fault might be got round: it is a matter of the way taken, and not of its end. */
static bool is_avoidable(const ruling *ruling)
{
    const cm_verdict *verdict = &ruling->verdict;
    bool at_goal =
        verdict->located && verdict->at.x == ruling->goal.x && verdict->at.z == ruling->goal.z;
    bool no_room = verdict->reason == CM_REASON_OUT_OF_BOUNDS ||
                   verdict->reason == CM_REASON_COLLISION ||
                   verdict->reason == CM_REASON_IMPASSABLE_TERRAIN;
    return verdict->reason != CM_REASON_RULE_PENDING &&
           !(verdict->reason == CM_REASON_UNSUPPORTED_MOVEMENT_MODE && is_air(ruling->goal)) &&
           ruling->goal.layer >= 0 && !(at_goal && no_room);
}

static cm_status refuse_move(edit *edit, const ruling *ruling)
{
    const char *why = strchr(ruling->verdict.message, ' ') + 1; /* after the name of the reason */
    return fail_because(edit->error, ruling->verdict.reason, "%s%s", why,
                        is_avoidable(ruling) ? "; there may be another way" : "");
}

static const token *token_labelled(const edit *edit, const char *label)
{
    return map_find(edit->map, RECORD_TOKEN, named(label));
}

static cm_status put_unit_on(edit *edit, const char *label, cm_surface at)
{
    token unit = *token_labelled(edit, label);
    unit.token.at = surface_position(edit->map, at);
    return edit_place_token(edit, &unit);
}

static cm_status arrive(edit *edit, const token *unit, cm_surface goal)
{
    cm_reason reason = reason_not_to_stop(edit->map, unit, goal);
    if (reason == CM_REASON_UNSUPPORTED_MOVEMENT_MODE)
        return fail_because(edit->error, reason, "'%s' itself cannot hover, at %s",
                            unit->token.label, PLACE_TEXT(goal));
    if (reason != CM_REASON_VALID)
        return fail_because(edit->error, reason, "the body of '%s' has no room at %d,%d",
                            unit->token.label, goal.x, goal.z);
    return put_unit_on(edit, unit->token.label, goal);
}

/* ---- Under fog of war ---- */

/* An enemy that the changes since `first` have shown to a team, and that it did not see among
 * `at_start`; or NULL. */
static const char *new_enemy(const edit *edit, size_t first, const char *team,
                             const table *at_start)
{
    for (size_t i = first; team && i < edit->changes.count; i++) {
        const cm_token *seen = edit->changes.items[i].after;
        if (seen && record_kind_of(seen) == RECORD_TOKEN && is_enemy(seen, team) &&
            is_seen(detection_by(seen, team)) &&
            !is_seen(detection_by(table_find(at_start, named(seen->label)), team)))
            return seen->label;
    }
    return NULL;
}

/* How far a mover has come. */
typedef struct progress {
    cm_surface stop;    /* the last waypoint on which it may stop */
    double cost;        /* of the way there */
    const char *enemy;  /* that it has newly seen; or NULL */
    bool halted, spent; /* it stays there; its allowance has run out */
} progress;

/* Puts the unit on each waypoint short of a goal that it reaches. If it is to halt, and sees a new
 * enemy, it stays on the first from there on where it may stop. */
static cm_status pass_waypoints(edit *edit, const token *unit, const ruling *ruling, bool halts,
                                const table *at_start, progress *so_far)
{
    const cm_route *route = &ruling->walked;
    int32_t reach = unit->walker.size - 1;
    double cost = 0;
    for (size_t i = 1;
         !so_far->halted && i + (ruling->verdict.reason == CM_REASON_VALID) < route->count; i++) {
        cm_surface at = route->waypoints[i].at;
        size_t first = edit->changes.count;
        if ((so_far->spent =
                 (cost += route->waypoints[i].cost) > ruling->verdict.allowance + SLACK))
            break;
        if (!map_contains(edit->map, at.x + reach, at.z + reach))
            continue;
        TRY(put_unit_on(edit, unit->token.label, at));
        TRY(observe_waypoint(edit));
        if (halts && !so_far->enemy)
            so_far->enemy = new_enemy(edit, first, unit->token.team, at_start);
        if (halts && reason_not_to_stop(edit->map, unit, at) == CM_REASON_VALID)
            *so_far = (progress){at, cost, so_far->enemy, .halted = so_far->enemy != NULL};
    }
    return CM_OK;
}

/* One that halts is excused whatever lay further on, such as the enemy itself. It also stops short
 * of a unit that it cannot see, and hears that. */
static cm_status walk_in_sight(edit *edit, const token *unit, const move_request *move,
                               const ruling *ruling, bool *halted)
{
    cm_reason reason = ruling->verdict.reason;
    progress so_far = {.stop = ruling->start};
    if (reason != CM_REASON_VALID && (!move->halt || reason == CM_REASON_INSUFFICIENT_MOVEMENT))
        return CM_OK;
    table *at_start = table_retain(edit->map->tables.of[RECORD_TOKEN]);
    cm_status status = pass_waypoints(edit, unit, ruling, move->halt, at_start, &so_far);
    table_release(at_start);
    bool bumps = !so_far.halted && !so_far.spent && ruling->unseen && unit->token.team;
    if (status != CM_OK || !(*halted = so_far.halted || bumps))
        return status;
    cm_effect effect = token_effect(unit, CM_EFFECT_HALTED, NULL);
    effect.amount = so_far.cost;
    effect.to = surface_position(edit->map, so_far.stop);
    effect.stopped_by = so_far.enemy;
    TRY(put_unit_on(edit, unit->token.label, so_far.stop));
    if (bumps)
        TRY(hear_unit(edit, ruling->unseen->label, unit->token.team));
    return edit_report(edit, effect);
}

/* ---- The commit ---- */

static cm_status carry_out(edit *edit, const token *unit, const move_request *move,
                           const ruling *ruling)
{
    cm_surface now = token_surface(edit->map, &unit->token);
    bool halted = false;
    if (surface_key(ruling->start) != surface_key(now))
        return refuse(edit, "'%s' is at %s, not where the move starts", unit->token.label,
                      PLACE_TEXT(now));
    if (is_watched(edit->map))
        TRY(walk_in_sight(edit, unit, move, ruling, &halted));
    if (!halted && ruling->verdict.reason != CM_REASON_VALID)
        return refuse_move(edit, ruling);
    if (!halted)
        TRY(arrive(edit, unit, ruling->goal));
    return is_watched(edit->map) ? edit_settle(edit) : CM_OK;
}

static cm_status apply_move_unit(edit *edit, const void *arguments)
{
    const move_request *move = arguments;
    const token *unit;
    ruling ruling;
    if (move->halt && !detects_by_sight(edit->map))
        return refuse(edit, "'halt' needs the rule 'detection: sight'");
    if (is_watched(edit->map))
        TRY(edit_settle(edit)); /* what came before it in a batch */
    TRY(find_token(edit, move->unit, &unit));
    if (edit_is_prevalidated(edit)) {
        TRY(place_locate(edit->map, &move->to, CM_REFUSED, &ruling.goal, edit->error));
        return arrive(edit, unit, ruling.goal);
    }
    for (size_t i = 0; i <= move->via.count; i++)
        warn_about_place(edit, i < move->via.count ? &move->via.items[i] : &move->to);
    cm_status status =
        judge(edit->map, move, detects_by_sight(edit->map) ? NULL : NO_TEAM, &ruling, edit->error);
    status = status == CM_OK ? carry_out(edit, unit, move, &ruling) : as_refusal(edit, status);
    arena_free(&ruling.arena);
    return status;
}

const commit_kind move_unit_kind = {
    .name = "move_unit",
    .form = &move_request_form,
    .apply = apply_move_unit,
    .summary = "move a unit along straight segments, if the gate allows",
    .example = "{kind: move_unit, unit: scout, via: [\"0,4\"], to: \"5,4\", allowance: 30m}",
};

cm_status cm_route_commit(const cm_map *map, const cm_move *move, const cm_route *route,
                          cm_commit **commit, cm_error *error)
{
    taken_move taken;
    cm_buffer text = {0};
    *commit = NULL;
    TRY(move_take(move, &taken, error));
    if (taken.move.unit && !cm_map_find_token(map, taken.move.unit))
        return fail(error, CM_INVALID, "no token is labelled '%s'", taken.move.unit);
    cm_status status = route_commit_text(map, &taken.move, route, true, &text, error);
    if (status == CM_OK)
        status = cm_commit_parse(text.bytes, commit, error);
    cm_buffer_free(&text);
    return status;
}
