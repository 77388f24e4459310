/* The map, who moves on it, and how far. */
#include "path.h"

#include <math.h>

struct shared shared;

void read_shared(const char *map_path)
{
    if (given.size)
        shared.size = (int32_t)cli_integer("--size", given.size, 1, CM_MAX_FOOTPRINT);
    if (given.profile)
        shared.profile = cli_read_text(given.profile);
    shared.map = cli_read_map_as(map_path, given.team);
    shared.allowance = NAN;
    cm_error error;
    cm_status status = cm_allowance_parse(shared.map, given.allowance, &shared.allowance, &error);
    if (status != CM_REFUSED || given.range || given.batch)
        cli_check(status, &error);
}

/* A profile's materials and size can be checked only against the map, as the router is made. */
static cm_status start_router(path_mover *mover, cm_error *error)
{
    cm_status status = cm_router_new(shared.map, &mover->walker, &mover->router, error);
    if (status != CM_INVALID || !given.profile)
        return status;
    cm_error why = *error;
    return cli_invalid(error, "%s: %s", cli_input_name(given.profile), why.message);
}

cm_status start_mover(path_mover *mover, const cm_token *unit, cm_error *error)
{
    const cm_walker *own = unit ? cm_token_walker(unit) : cm_map_walker(shared.map);
    cm_router_free(mover->router);
    cm_walker_free(mover->profile);
    *mover = (struct path_mover){0};
    if (given.profile &&
        cm_walker_parse(shared.profile.bytes, shared.profile.size, cli_input_name(given.profile),
                        own, &mover->profile, error) != CM_OK)
        return error->status;
    cm_walker_copy(&mover->walker, sizeof mover->walker, mover->profile ? mover->profile : own);
    if (shared.size)
        mover->walker.size = shared.size;
    cm_route_options choices;
    cm_route_options_init(&choices, sizeof choices);
    choices.unit = unit ? unit->label : NULL;
    choices.as_team = given.team;
    choices.require = given.require;
    choices.topmost = given.topmost;
    if (start_router(mover, error) != CM_OK ||
        cm_router_set_options(mover->router, &choices, error) != CM_OK)
        return error->status;
    mover->unit = unit;
    return CM_OK;
}

cm_status locate_goal(const char *text, cli_place *place, cm_error *error)
{
    cm_status status = cli_locate(shared.map, text, place, error);
    if (status == CM_OK && place->where != text)
        return cli_invalid(error, "'%s': LABEL=PLACE is for the start of a route", text);
    return status;
}

cli_place locate(const char *option, const char *text)
{
    cli_place place;
    cm_error error;
    if (cli_locate(shared.map, text, &place, &error) != CM_OK)
        cli_fail("%s: %s", option, error.message);
    return place;
}

cm_reason verdict_on(const cm_route *route)
{
    bool too_far = route->reason == CM_REASON_VALID && route->cost > shared.allowance + CM_SLACK;
    return too_far ? CM_REASON_INSUFFICIENT_MOVEMENT : route->reason;
}
