/* One question: a range, a route to find, or a route to judge. */
#include "path.h"

#include <math.h>
#include <string.h>

static void mention_floors(const cli_place *place)
{
    if (given.topmost)
        cm_map_remark_on_place(shared.map, place->where, cli_notice, NULL);
    else
        cli_mention_floors(shared.map, &shared.mover.walker, place->where, place->at);
}

static cm_move describe_move(const cli_place *from, const char *to)
{
    cm_move move;
    cm_move_init(&move, sizeof move);
    move.unit = shared.mover.unit ? shared.mover.unit->label : NULL;
    move.from = from->where;
    move.via = (cm_names){given.via, given.via_count};
    move.to = to;
    move.allowance = given.allowance;
    move.walker = &shared.mover.walker;
    move.as_team = given.team;
    move.require = given.require;
    move.topmost = given.topmost;
    move.alternatives = given.alternatives;
    return move;
}

static bool list_range(const cli_place *from, cli_output *output)
{
    const cm_reach *places;
    size_t count;
    cm_error error;
    cli_check(
        cm_router_range(shared.mover.router, from->at, shared.allowance, &places, &count, &error),
        &error);
    if (given.json)
        cli_check(cm_range_write(places, count, cli_sink(output), &error), &error);
    else
        for (const cm_reach *reach = places; reach < places + count; reach++)
            cli_print(output, PLACE "\t%.5f\t" PLACE "%s\n", PLACE_OF(reach->at), reach->cost,
                      PLACE_OF(reach->before), reach->can_stop ? "" : "\toccupied");
    return true;
}

static bool judge(const cm_move *move, cli_output *output)
{
    cm_verdict *verdict;
    cm_error error;
    cli_check(cm_map_judge(shared.map, move, &verdict, &error), &error);
    bool valid = verdict->reason == CM_REASON_VALID;
    if (!valid)
        cli_say("%s", verdict->message);
    if (given.emit && !valid)
        cli_exit(EXIT_NO);
    if (given.emit) {
        cli_print(output, "%s\n", verdict->commit);
        return true;
    }
    if (given.json) {
        cli_check(cm_verdict_write(verdict, cli_sink(output), &error), &error);
        return valid;
    }
    print_route(output, cm_reason_name(verdict->reason), valid ? &verdict->route : NULL,
                verdict->doors);
    for (size_t i = 0; i < verdict->proposals.count; i++)
        print_proposal(output, verdict->proposals.items[i]);
    return valid;
}

static void list_alternatives(const cm_move *move, cli_output *output)
{
    cm_verdict *verdict;
    cm_error error;
    cli_check(cm_map_propose(shared.map, move, &verdict, &error), &error);
    for (size_t i = 0; i < verdict->proposals.count; i++) {
        const cm_proposal *proposal = verdict->proposals.items[i];
        if (proposal->kind != CM_PROPOSAL_CHEAPEST && given.json)
            cli_check(cm_proposal_write(proposal, cli_sink(output), &error), &error);
        else if (proposal->kind != CM_PROPOSAL_CHEAPEST)
            print_proposal(output, proposal);
    }
}

static void emit(const cm_move *move, const cm_route *route, cli_output *output)
{
    cm_commit *commit;
    cm_error error;
    cli_check(cm_route_commit(shared.map, move, route, &commit, &error), &error);
    cli_check(cm_commit_write(commit, cli_sink(output), &error), &error);
}

static void explain(const cm_move *move, const cm_route *route, const cm_route_details *details)
{
    const char *reason = cm_reason_name(route->reason);
    if (route->reason == CM_REASON_INSUFFICIENT_MOVEMENT)
        cli_say("%s: the cheapest route costs %g m, and the allowance is %g m", reason, route->cost,
                shared.allowance);
    else if (details->what)
        cli_say("%s: no route from %s to %s, because of the %s %s; the nearest place is " PLACE,
                reason, move->from, move->to, details->what, details->name,
                PLACE_OF(route->waypoints[route->count - 1].at));
    else
        cli_say("%s: no route from %s to %s%s; the nearest place is " PLACE, reason, move->from,
                move->to, route->reason == CM_REASON_COLLISION ? ", where a unit stands" : "",
                PLACE_OF(route->waypoints[route->count - 1].at));
}

static bool search(const cm_move *move, cm_surface from, cm_surface to, cli_output *output)
{
    const cm_route *found;
    const cm_route_details *details;
    cm_error error;
    cli_check(cm_router_explain(shared.mover.router, from, to, &found, &details, &error), &error);
    cm_route route = *found;
    route.reason = verdict_on(found);
    bool valid = route.reason == CM_REASON_VALID;
    if (!valid)
        explain(move, &route, details);
    if (given.emit && !valid)
        cli_exit(EXIT_NO);
    if (given.emit)
        emit(move, &route, output);
    else if (given.json)
        cli_check(cm_route_write_details(&route, details, cli_sink(output), &error), &error);
    else
        print_route(output, cm_reason_name(route.reason), valid ? &route : NULL, details->doors);
    if (!valid && !given.json)
        print_route(output, found->reason == CM_REASON_VALID ? "CHEAPEST" : "NEAREST", &route,
                    details->doors);
    if (valid && given.alternatives)
        list_alternatives(move, output);
    return valid;
}

static void check_emit(const cm_token *unit, cm_surface from)
{
    if (!unit)
        cli_fail("--emit moves a unit: name it with --unit LABEL");
    cm_surface at = locate("--unit", unit->label).at;
    if (at.x != from.x || at.z != from.z || at.layer != from.layer)
        cli_fail("--emit moves %s from where it is, " PLACE "; leave out --from", unit->label,
                 PLACE_OF(at));
}

bool answer_once(const cm_token *unit, cli_output *output)
{
    cli_place from = locate("--from", cli_place_or_spawn(shared.map, "--from",
                                                         given.from ? given.from : given.unit, 0));
    if (unit && from.unit && from.unit != unit)
        cli_fail("--from names the unit %s, but --unit names %s", from.unit->label, unit->label);
    if (!unit && !from.unit && cm_map_find_token(shared.map, from.where))
        cli_say("'%s' is a corpse or an object, so it only marks the start", from.where);
    cm_error error;
    cli_check(start_mover(&shared.mover, unit ? unit : from.unit, &error), &error);
    if (given.emit)
        check_emit(shared.mover.unit, from.at);
    mention_floors(&from);
    if (given.range)
        return list_range(&from, output);
    cm_move move = describe_move(&from, cli_place_or_spawn(shared.map, "--to", given.to, 1));
    bool judging = given.via_count || given.straight;
    for (size_t i = 0; i < given.via_count; i++)
        cm_map_remark_on_place(shared.map, given.via[i], cli_notice, NULL);
    cli_place to;
    if (locate_goal(move.to, &to, &error) == CM_OK)
        mention_floors(&to);
    else if (!judging) /* the gate has verdicts for the edge and the void */
        cli_fail("--to: %s", error.message);
    return judging || isnan(shared.allowance) ? judge(&move, output)
                                              : search(&move, from.at, to.at, output);
}
