#include "route/router.h"

#include <stdlib.h>

void cm_route_options_init(cm_route_options *options, size_t size)
{
    options_init(options, size, &(cm_route_options){0}, sizeof *options);
}

static bool keep_walker(arena *arena, cm_walker *walker)
{
    const cm_walker *copy = form_copy_to_arena(arena, &walker_form, walker);
    if (copy)
        *walker = *copy;
    return copy != NULL;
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
    mover_set_options(made, options);
    return CM_OK;
}

static void drop_subgoal_search(cm_router *router)
{
    subgoal_search_free(router->subgoals);
    router->subgoals = NULL;
}

static void drop_caches(cm_router *router)
{
    graph_clear(&router->lazy_graph);
    occupancy_clear(&router->occupancy);
    drop_subgoal_search(router);
    precompute_release(router->precompute);
    router->precompute = NULL;
    router->heuristic.credit = 0;
    router->current = false;
}

/* Changes nothing if it fails. */
static cm_status adopt(cm_router *router, cm_route_options options, cm_error *error)
{
    arena settings = {0};
    mover made;
    cm_status status = arena_keep_text(&settings, &options.unit) &&
                               arena_keep_text(&settings, &options.as_team) &&
                               arena_keep_text(&settings, &options.require)
                           ? make_mover(router, &options, &made, error)
                           : fail_memory(error);
    if (status == CM_OK &&
        !(arena_keep_text(&settings, &made.team) && keep_walker(&settings, &made.walker)))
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
    drop_caches(router);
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
    made->lazy_graph = graph_of_steps(&made->mover);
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
    drop_caches(router);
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

/* ---- Following the map ---- */

static void invalidate_steps(cm_router *router, cm_region changed)
{
    if (router->lazy_graph.nodes.count)
        visit_steps_affected(&router->mover, changed, graph_invalidate, &router->lazy_graph);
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
    const cm_map *map = router->mover.map;
    cm_region changed;
    while (next_change(&map->terrain_changes, &router->terrain_revision, &changed)) {
        invalidate_steps(router, changed);
        occupancy_clear(&router->occupancy);
        if (!heuristic_follow(&router->heuristic, &router->mover, changed))
            return fail_memory(error);
    }
    while (next_change(&map->occupancy_changes, &router->occupancy_revision, &changed)) {
        invalidate_steps(router, changed);
        occupancy_follow(&router->occupancy, &router->mover, changed);
    }
    return CM_OK;
}

cm_status router_catch_up(cm_router *router, cm_error *error)
{
    if (router->current &&
        router->terrain_revision + router->occupancy_revision == map_revision(router->mover.map))
        return CM_OK;
    router->current = false;
    router->graph = &router->lazy_graph;
    drop_subgoal_search(router);
    TRY(follow_changes(router, error));
    if (!router->precompute)
        router->precompute = precompute_new();
    if (!router->precompute || !heuristic_refresh(&router->heuristic, &router->mover))
        return fail_memory(error);
    precompute_catch_up(router->precompute, router->mover.map);
    router->current = true;
    return CM_OK;
}

/* ---- Searches ---- */

/* Moves to the precomputed graph if that can serve. The choice stands until the map changes. */
static bool choose_graph(cm_router *router)
{
    mover *mover = &router->mover;
    graph *precomputed = &router->precompute->graph;
    if (router->graph == precomputed || !router->precompute->ready)
        return true;
    if (!mover_gather(mover, mover->own.box.region))
        return false;
    if (mover_is_stranded(mover))
        return true;
    graph_clear(&router->lazy_graph);
    if (!occupancy_mark(&router->occupancy, precomputed, mover))
        return false;
    router->graph = precomputed;
    return true;
}

/* By node; NULL if the graph's own edges all stand. */
static const bool *nodes_near_units(const cm_router *router)
{
    return router->graph == &router->lazy_graph ? NULL : router->occupancy.near_unit;
}

static bool is_near_unit(const cm_router *router, uint32_t node)
{
    const bool *near_unit = nodes_near_units(router);
    return near_unit && near_unit[node];
}

bool router_start_search(cm_router *router, cm_surface from, astar_query *query)
{
    if (!choose_graph(router))
        return false;
    *query = (astar_query){.start = graph_add(router->graph, from),
                           .goal = NO_NODE,
                           .limit = INFINITY,
                           .near_unit = nodes_near_units(router),
                           .mover = &router->mover};
    return query->start != NO_NODE;
}

bool router_cheapest_step(cm_router *router, cm_surface from, cm_surface to, const step **cheapest)
{
    *cheapest = NULL;
    if (!steps_from(&router->mover, from, &router->steps))
        return false;
    for (const step *step = router->steps.items; step < vec_end(&router->steps); step++)
        if (surface_key(step->to) == surface_key(to) &&
            (!*cheapest || step->cost < (*cheapest)->cost))
            *cheapest = step;
    ASSERT(*cheapest);
    return *cheapest != NULL;
}

bool router_cost_from_parent(cm_router *router, uint32_t node, double *cost)
{
    uint32_t parent = router->search.labels.items[node].parent;
    const graph_node *nodes = router->graph->nodes.items;
    const step *step;
    /* A wide search may have dropped the parent's edges. */
    if (nodes[parent].listed && !is_near_unit(router, parent)) {
        *cost = graph_cost(router->graph, parent, node);
        return true;
    }
    if (!router_cheapest_step(router, node_surface(&nodes[parent]), node_surface(&nodes[node]),
                              &step))
        return false;
    *cost = step->cost;
    return true;
}

bool router_can_stop(cm_router *router, uint32_t node, bool *can_stop)
{
    const graph_node *at = &router->graph->nodes.items[node];
    stance stance;
    fault fault;
    *can_stop = !at->no_stop;
    if (!is_near_unit(router, node))
        return true;
    if (!mover_gather_round(&router->mover, at->x, at->z))
        return false;
    *can_stop = stance_take(&router->mover, node_surface(at), &stance, &fault) &&
                !stance_forbids_stopping(&stance);
    return true;
}
