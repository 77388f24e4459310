/* The commit that walks a unit if lib/gate finds the move valid, and making one from a route. */
#include "commit/lookup.h"
#include "gate/verdict.h"
#include "map/obstacles.h"

/* The walker that a move brings may be smaller than the body that stays on the map. */
static cm_status check_own_body(edit *edit, const token *unit, cm_surface at)
{
    pose pose;
    cm_reason reason = pose_resting(edit->map, &unit->walker, at, &pose);
    if (reason == CM_REASON_VALID && unit_in_box(edit->map, pose.box, unit->token.label))
        reason = CM_REASON_COLLISION;
    if (reason == CM_REASON_VALID && bar_to_stopping(edit->map, pose.box, unit->token.team))
        reason = CM_REASON_BLOCKED_PATH;
    if (reason == CM_REASON_VALID)
        return CM_OK;
    return fail_because(edit->error, reason, "the body of '%s' has no room at %d,%d",
                        unit->token.label, at.x, at.z);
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
    return verdict->reason != CM_REASON_RULE_PENDING && ruling->goal.layer >= 0 &&
           !(at_goal && no_room);
}

typedef struct shell_word {
    char text[4 * 255 + 3];
} shell_word;

/* A name or a label, in quotes unless it is plain. */
static shell_word for_shell(const char *name)
{
    shell_word word;
    char *end = word.text;
    ASSERT(4 * strlen(name) + 3 <= sizeof word.text);
    bool plain =
        !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")];
    end = stpcpy(end, plain ? "" : "'");
    for (; *name; name++)
        end = stpcpy(end, *name == '\'' ? "'\\''" : (char[]){*name, '\0'});
    (void)stpcpy(end, plain ? "" : "'");
    return word;
}

/* The command knows only what the unit's team does. A hidden unit that has none gets no advice. */
static cm_status refuse_move(edit *edit, const cm_token *unit, const char *allowance,
                             const ruling *ruling)
{
    const cm_verdict *verdict = &ruling->verdict;
    const char *why = strchr(verdict->message, ' ') + 1; /* after the name of the reason */
    if (!is_avoidable(ruling) || (!unit->team && is_hidden_from(unit, NO_TEAM)))
        return fail_because(edit->error, verdict->reason, "%s", why);
    return fail_because(edit->error, verdict->reason,
                        "%s; to look for another way: cm-path --unit %s --to %d,%d:%d "
                        "--allowance %s --emit --as %s",
                        why, for_shell(unit->label).text, ruling->goal.x, ruling->goal.z,
                        ruling->goal.layer, for_shell(allowance).text,
                        for_shell(unit->team ? unit->team : "-").text);
}

static cm_status arrive(edit *edit, token unit, cm_surface goal)
{
    TRY(check_own_body(edit, &unit, goal));
    unit.token.at = surface_position(edit->map, goal);
    return edit_place_token(edit, &unit);
}

static cm_status carry_out(edit *edit, token unit, const char *allowance, const ruling *ruling)
{
    cm_position now = unit.token.at;
    if (ruling->start.x != now.x || ruling->start.z != now.z ||
        ruling->start.layer != position_layer(edit->map, now))
        return refuse(edit, "'%s' is at %d,%d:%d, not where the move starts", unit.token.label,
                      now.x, now.z, position_layer(edit->map, now));
    if (ruling->verdict.reason != CM_REASON_VALID)
        return refuse_move(edit, &unit.token, allowance, ruling);
    return arrive(edit, unit, ruling->goal);
}

static cm_status apply_move_unit(edit *edit, const void *arguments)
{
    const move_request *move = arguments;
    const token *unit;
    ruling ruling;
    TRY(find_token(edit, move->unit, &unit));
    if (edit_is_prevalidated(edit)) {
        TRY(place_locate(edit->map, &move->to, CM_REFUSED, &ruling.goal, edit->error));
        return arrive(edit, *unit, ruling.goal);
    }
    for (size_t i = 0; i <= move->via.count; i++)
        warn_about_place(edit, i < move->via.count ? &move->via.items[i] : &move->to);
    cm_status status = judge(edit->map, move, NO_TEAM, &ruling, edit->error);
    status = status == CM_OK ? carry_out(edit, *unit, move->allowance, &ruling)
                             : as_refusal(edit, status);
    arena_free(&ruling.arena);
    return status;
}

const commit_kind move_unit_kind = {
    .name = "move_unit",
    .form = &move_request_form,
    .apply = apply_move_unit,
    .summary = "walk a unit along straight segments, if the gate allows",
    .example = "{kind: move_unit, unit: scout, via: [\"0,4\"], to: \"5,4\", allowance: 30m}",
};

cm_status cm_route_commit(const cm_map *map, const cm_move *move, const cm_route *route,
                          cm_commit **commit, cm_error *error)
{
    cm_move ours;
    cm_walker walker;
    cm_buffer text = {0};
    *commit = NULL;
    TRY(move_take(move, &ours, &walker, error));
    if (ours.unit && !cm_map_find_token(map, ours.unit))
        return fail(error, CM_INVALID, "no token is labelled '%s'", ours.unit);
    cm_status status = route_commit_text(&ours, route, &text, error);
    if (status == CM_OK)
        status = cm_commit_parse(text.bytes, commit, error);
    cm_buffer_free(&text);
    return status;
}
