/* A router's settings, and keeping up with its map. */
#include "route/router.h"
#include "base/words.h"
#include "map/index.h"
#include "map/walker.h"

#include <stdlib.h>

void cm_route_options_init(cm_route_options *options, size_t size)
{
    options_init(options, size, &(cm_route_options){0}, sizeof *options);
}

static bool list_steps(void *mover, cm_surface at, step_list *steps)
{
    return steps_from(mover, at, steps);
}

static bool keep_text(arena *arena, const char **text)
{
    return !*text || (*text = arena_text(arena, *text));
}

static bool keep_walker(arena *arena, cm_walker *walker)
{
    cm_walker *copy = arena_zeroed(arena, 1, form_measure(&walker_form, walker));
    if (!copy)
        return false;
    form_copy(&walker_form, walker, copy);
    *walker = *copy;
    return true;
}

/* The mover that some options call for. It points into them, and into the map. */
static cm_status make_mover(const cm_router *router, const cm_route_options *options, mover *made,
                            cm_error *error)
{
    const cm_map *map = router->mover.map;
    const cm_token *unit = options->unit ? cm_map_find_token(map, options->unit) : NULL;
    if (options->unit && !unit)
        return fail(error, CM_INVALID, "no unit is labelled '%s'", options->unit);
    TRY(mover_init(made, map, router->given || !unit ? router->given : cm_token_walker(unit),
                   error));
    mover_set_unit(made, options->unit);
    made->team = unit ? unit->team : NULL;
    made->require = options->require;
    made->as_team = options->as_team;
    made->topmost = options->topmost;
    return CM_OK;
}

static void forget_flat(cm_router *router)
{
    subgoal_search_free(router->flat_ground);
    router->flat_ground = NULL;
}

static void forget_all(cm_router *router)
{
    graph_clear(&router->graph);
    forget_flat(router);
    precompute_release(router->precompute);
    router->precompute = NULL;
    router->heuristic.credit = 0;
    router->settled = false;
}

/* Changes nothing if it fails. */
static cm_status adopt(cm_router *router, cm_route_options options, cm_error *error)
{
    arena settings = {0};
    mover made;
    cm_status status = keep_text(&settings, &options.unit) &&
                               keep_text(&settings, &options.as_team) &&
                               keep_text(&settings, &options.require)
                           ? make_mover(router, &options, &made, error)
                           : fail_memory(error);
    if (status == CM_OK &&
        !(keep_text(&settings, &made.team) && keep_walker(&settings, &made.walker)))
        status = fail_memory(error);
    if (status != CM_OK) {
        arena_free(&settings);
        return status;
    }
    mover_free(&router->mover);
    arena_free(&router->settings);
    router->mover = made;
    router->settings = settings;
    router->options = options;
    forget_all(router);
    return CM_OK;
}

static cm_status copy_walker(cm_router *router, const cm_walker *given, cm_error *error)
{
    cm_walker walker = *cm_map_walker(router->mover.map);
    TRY(options_take(&walker, given, error));
    cm_walker fitted = walker;
    TRY(walker_fit(router->mover.map, &fitted, error));
    router->given = malloc(form_measure(&walker_form, &walker));
    if (!router->given)
        return fail_memory(error);
    form_copy(&walker_form, &walker, router->given);
    router->given->struct_size = sizeof walker;
    return CM_OK;
}

cm_status router_new(const cm_map *map, const cm_walker *walker, cm_route_options options,
                     cm_router **router, cm_error *error)
{
    cm_router *made = *router = calloc(1, sizeof *made);
    if (!made)
        return fail_memory(error);
    made->mover.map = map;
    made->most_edges = (size_t)1 << 22;
    made->graph = (graph){.source = list_steps, .context = &made->mover};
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

cm_status cm_router_set_options(cm_router *router, const cm_route_options *options, cm_error *error)
{
    cm_route_options ours;
    cm_route_options_init(&ours, sizeof ours);
    TRY(options_take(&ours, options, error));
    return adopt(router, ours, error);
}

cm_status cm_router_clone(cm_router *router, cm_router **clone, cm_error *error)
{
    *clone = NULL;
    TRY(router_catch_up(router, error));
    TRY(router_new(router->mover.map, router->given, router->options, clone, error));
    (*clone)->precompute = precompute_share(router->precompute);
    return CM_OK;
}

void cm_router_free(cm_router *router)
{
    if (!router)
        return;
    forget_all(router);
    astar_free(&router->search);
    mover_free(&router->mover);
    arena_free(&router->settings);
    free(router->given);
    free(router->heuristic.shortcuts.items);
    free(router->steps.items);
    free(router->waypoints.items);
    free(router->places.items);
    free(router->doors.items);
    free(router);
}

/* A step depends on the columns under both its ends, however far apart a link puts them, and on the
 * doors between. */
static void forget_steps_near(cm_router *router, cm_region changed)
{
    const cm_map *map = router->mover.map;
    cm_region near =
        region_overlap(region_grown(changed, router->mover.walker.size), map_region(map));
    graph_forget(&router->graph, near);
    if (!router->graph.nodes.count)
        return;
    nearby links = nearby_start(map, RECORD_LINK, near);
    for (const cm_link *link; (link = nearby_next(&links));) {
        graph_forget(&router->graph, (cm_region){link->from.x, link->from.z, 1, 1});
        graph_forget(&router->graph, (cm_region){link->to.x, link->to.z, 1, 1});
    }
}

static bool same_mover(const mover *a, const mover *b)
{
    return a->cell == b->cell && same_text(a->team, b->team) &&
           form_hash(&walker_form, &a->walker, 0) == form_hash(&walker_form, &b->walker, 0);
}

/* The unit, or the map's default walker, may have changed too. */
static cm_status follow_changes(cm_router *router, cm_error *error)
{
    mover now;
    TRY(make_mover(router, &router->options, &now, error));
    if (!same_mover(&now, &router->mover))
        TRY(adopt(router, router->options, error));
    mover_refresh(&router->mover);
    for (cm_region changed;
         next_change(&router->mover.map->terrain_changes, &router->revision, &changed) ||
         next_change(&router->mover.map->occupancy_changes, &router->units_revision, &changed);) {
        forget_steps_near(router, changed);
        if (!heuristic_follow(&router->heuristic, &router->mover, changed))
            return fail_memory(error);
    }
    return CM_OK;
}

cm_status router_catch_up(cm_router *router, cm_error *error)
{
    if (router->settled &&
        router->revision + router->units_revision == map_revision(router->mover.map))
        return CM_OK;
    router->settled = false;
    forget_flat(router);
    TRY(follow_changes(router, error));
    if (!router->precompute)
        router->precompute = precompute_new();
    if (!router->precompute || !heuristic_refresh(&router->heuristic, &router->mover))
        return fail_memory(error);
    precompute_catch_up(router->precompute, router->mover.map);
    router->settled = true;
    return CM_OK;
}

graph *router_graph(cm_router *router)
{
    if (!router->precompute->ready)
        return &router->graph;
    graph_clear(&router->graph);
    return &router->precompute->graph;
}
