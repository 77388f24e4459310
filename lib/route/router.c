#include "route/router.h"
#include "map/team.h"
#include "route/team_router.h"

void cm_route_options_init(cm_route_options *options, size_t size)
{
    options_init(options, size, &(cm_route_options){0}, sizeof *options);
}

static cm_status refuse_unit(const char *label, cm_error *error)
{
    return fail(error, CM_INVALID, "no unit is labelled '%s'", label);
}

/* Sets the walker that some options call for. It changes nothing if it fails. */
static cm_status choose_walker(cm_router *router, const cm_route_options *options, cm_error *error)
{
    const cm_map *map = router->map;
    const cm_token *unit = options->unit ? cm_map_find_token(map, options->unit) : NULL;
    if (options->unit && !unit)
        return refuse_unit(options->unit, error);
    cm_walker walker = *cm_map_walker(map);
    TRY(options_take(&walker, router->given || !unit ? router->given : cm_token_walker(unit),
                     error));
    TRY(walker_fit(map, &walker, error));
    if (choose_modes(&walker, options->mode, &(mode_set){0}, error) != CM_OK) {
        if (error)
            error->status = CM_INVALID; /* a router gives no verdicts */
        return CM_INVALID;
    }
    router->walker = walker;
    router->revision = map_revision(map);
    return CM_OK;
}

/* Changes nothing if it fails. */
static cm_status adopt(cm_router *router, cm_route_options options, cm_error *error)
{
    arena settings = {0};
    cm_status status = arena_keep_text(&settings, &options.unit) &&
                               arena_keep_text(&settings, &options.as_team) &&
                               arena_keep_text(&settings, &options.mode) &&
                               arena_keep_text(&settings, &options.require)
                           ? choose_walker(router, &options, error)
                           : fail_memory(error);
    arena_free(status == CM_OK ? &router->settings : &settings);
    if (status == CM_OK) {
        router->settings = settings;
        router->options = options;
    }
    return status;
}

static cm_status copy_walker(cm_router *router, const cm_walker *given, cm_error *error)
{
    cm_walker walker = *cm_map_walker(router->map);
    TRY(options_take(&walker, given, error));
    cm_walker fitted = walker;
    TRY(walker_fit(router->map, &fitted, error));
    router->given = cm_malloc(form_measure(&walker_form, &walker));
    if (!router->given)
        return fail_memory(error);
    form_copy(&walker_form, &walker, router->given);
    router->given->struct_size = sizeof walker;
    return CM_OK;
}

cm_status router_new(const cm_map *map, const cm_walker *walker, cm_route_options options,
                     cm_router **router, cm_error *error)
{
    cm_router *made = *router = cm_calloc(1, sizeof *made);
    if (!made)
        return fail_memory(error);
    made->map = map;
    made->allowance = INFINITY;
    cm_status status = walker ? copy_walker(made, walker, error) : CM_OK;
    if (status == CM_OK)
        status = adopt(made, options, error);
    if (status != CM_OK) {
        cm_router_free(made);
        *router = NULL;
    }
    return status;
}

cm_status cm_router_new(const cm_map *map, const cm_walker *walker, cm_router **router,
                        cm_error *error)
{
    return router_new(map, walker, (cm_route_options){0}, router, error);
}

cm_status team_router_new(const cm_map *map, const cm_walker *walker, const char *team,
                          cm_router **router, cm_error *error)
{
    TRY(router_new(map, walker, (cm_route_options){.as_team = team}, router, error));
    (*router)->knows_secrets = true;
    return CM_OK;
}

cm_status cm_router_set_options(cm_router *router, const cm_route_options *options, cm_error *error)
{
    cm_route_options ours;
    cm_route_options_init(&ours, sizeof ours);
    TRY(options_take(&ours, options, error));
    TRY(check_team_exists(router->map, ours.as_team, error));
    const cm_token *unit = ours.unit ? cm_map_find_token(router->map, ours.unit) : NULL;
    if (unit && is_hidden_from(unit, ours.as_team))
        return refuse_unit(ours.unit, error);
    return adopt(router, ours, error);
}

cm_status check_allowance_given(double allowance, cm_error *error)
{
    return allowance >= 0 ? CM_OK : fail(error, CM_INVALID, "an allowance must be 0 or more");
}

cm_status cm_router_set_allowance(cm_router *router, double allowance, cm_error *error)
{
    TRY(check_allowance_given(allowance, error));
    router->allowance = allowance;
    return CM_OK;
}

cm_status cm_router_clone(cm_router *router, cm_router **clone, cm_error *error)
{
    TRY(router_new(router->map, router->given, router->options, clone, error));
    (*clone)->allowance = router->allowance;
    return CM_OK;
}

void cm_router_free(cm_router *router)
{
    if (!router)
        return;
    arena_free(&router->settings);
    cm_free(router->given);
    cm_free(router->waypoints.items);
    cm_free(router->places.items);
    cm_free((void *)router->doors.items);
    cm_free(router);
}

/* A unit takes no secret door whoever asks, since the gate would refuse that. */
door_keys router_keys(const cm_router *router)
{
    bool has_side = router->options.as_team || (router->options.unit && !router->has_every_key),
         matters = router->walker.opens_doors && router->map->tables.secret_doors;
    return (door_keys){has_side && matters && !router->knows_secrets ? NO_TEAM : NULL,
                       router->has_every_key};
}

/* The unit, or the map's default walker, may have changed. */
cm_status router_open(cm_router *router, cm_error *error)
{
    if (router->revision != map_revision(router->map))
        TRY(choose_walker(router, &router->options, error));
    router->work =
        workspace_borrow(router->map, &router->walker, &router->options, router_keys(router));
    return router->work ? CM_OK : fail_memory(error);
}

cm_status fail_air_limit(cm_error *error)
{
    return fail(error, CM_LIMIT,
                "the air to be searched is past the memory limit (COLMAP_MAX_MEMORY raises it): "
                "give an allowance or a lower ceiling");
}

cm_status router_close(cm_router *router, bool enough, cm_error *error)
{
    bool is_full = !enough && graph_is_full(&router->work->lazy_graph);
    workspace_give_back(router->work, enough);
    router->work = NULL;
    return enough ? CM_OK : is_full ? fail_air_limit(error) : fail_memory(error);
}

cm_status cm_router_prepare(cm_router *router, bool *done, cm_error *error)
{
    bool finished = false;
    do {
        TRY(router_open(router, error));
        workspace *work = router->work;
        bool room = workspace_prepare(work, true);
        if (work->terrain.modes & FLYING)
            finished = true;
        else if (work->precompute)
            finished = precompute_is_done(work->precompute, router->map);
        else /* which makes the next query take its own copy */
            work->reached = router->map->store.layer_count + 1;
        TRY(router_close(router, room, error));
    } while (!finished && !done);
    if (done)
        *done = finished;
    return CM_OK;
}
