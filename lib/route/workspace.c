#include "route/workspace.h"

#include <stdlib.h>

enum {
    FAR_FLIGHT = 32 /* columns; the air that a weak heuristic takes in grows as their square */
};

workspace *workspace_new(const mover *terrain)
{
    workspace *work = cm_calloc(1, sizeof *work);
    if (!work)
        return NULL;
    work->terrain = mover_without_units(terrain);
    work->mover = mover_without_units(terrain);
    work->mover.ignores_units = false;
    work->terrain_revision = terrain->map->terrain_changes.revision;
    work->occupancy_revision = terrain->map->occupancy_changes.revision;
    work->lazy_graph = terrain_graph_new(&work->terrain);
    return work;
}

void workspace_free(workspace *work)
{
    mover_free(&work->mover);
    mover_free(&work->terrain);
    cm_free(work->heuristic.shortcuts.items);
    graph_clear(&work->lazy_graph);
    cm_free(work->completion.stale.items);
    astar_free(&work->search);
    enclosure_free(&work->enclosure);
    cm_free(work->steps.items);
    cm_free(work);
}

/* ---- Following the map ---- */

static void drop_lazy_graph(workspace *work)
{
    graph_clear(&work->lazy_graph);
    cm_free(work->completion.stale.items);
    work->completion = (completion){0};
}

static bool follow_terrain(workspace *work, cm_region changed)
{
    graph *lazy = &work->lazy_graph;
    completion *progress = &work->completion;
    bool vast = !lazy->nodes.count || is_vast_change(lazy, changed);
    bool begun = progress->z || progress->node;
    bool room = vast || terrain_graph_invalidate(lazy, changed, begun ? &progress->stale : NULL);
    if (vast || !room)
        drop_lazy_graph(work);
    if (progress->stale.count > lazy->nodes.count)
        progress->stale.count = progress->node = 0;
    progress->done = false;
    occupancy_follow(&work->occupancy, &work->terrain, changed);
    return heuristic_follow(&work->heuristic, &work->terrain, changed) && room;
}

bool workspace_follow_map(workspace *work)
{
    const cm_map *map = work->terrain.map;
    cm_region changed;
    if (work->terrain_revision != map->terrain_changes.revision) {
        air_lattice before = work->terrain.air;
        work->mover.unit = NULL; /* which was another router's */
        mover_refresh(&work->mover);
        mover_refresh(&work->terrain);
        if (before.top != work->terrain.air.top || before.cell != work->terrain.air.cell)
            drop_lazy_graph(work);
    }
    while (next_change_of_steps(&map->terrain_changes, &work->terrain_revision, &changed))
        if (!follow_terrain(work, changed))
            return false;
    while (next_change(&map->occupancy_changes, &work->occupancy_revision, &changed))
        occupancy_follow(&work->occupancy, &work->terrain, changed);
    occupancy_refresh(&work->occupancy, &work->terrain);
    return heuristic_refresh(&work->heuristic, &work->terrain);
}

/* ---- Searches ---- */

bool workspace_prepare(workspace *work, bool wanted)
{
    if (!work->precompute || work->terrain.modes & FLYING)
        return true;
    bool was_complete = work->precompute->graph.nodes.count;
    bool room = precompute_advance(work->precompute, &work->lazy_graph,
                                   work->completes ? &work->completion : NULL, wanted);
    if (!room)
        drop_lazy_graph(work);
    if (!was_complete && work->precompute->graph.nodes.count) { /* both have room to spare */
        astar_free(&work->search);
        mover_drop_stances(&work->terrain);
    }
    return room;
}

bool workspace_begin_query(workspace *work, const cm_route_options *options,
                           const cm_walker *walker)
{
    mover *mover = &work->mover;
    mover_set_options(mover, options);
    mover->walker.passes_team = walker->passes_team;
    mover->walker.stops_near_enemies = walker->stops_near_enemies;
    work->graph = NULL;
    work->flooded = false;
    work->reached = 0;
    enclosure_clear(&work->enclosure);
    if (!mover_gather(mover, mover->own.box.region))
        return false;
    work->stranded = mover_is_stranded(mover);
    return true;
}

/* A stranded unit has steps that the terrain does not, so the landmarks do not bound its routes. */
static void choose_graph(workspace *work)
{
    bool complete = work->precompute && work->precompute->graph.nodes.count;
    work->graph = complete && !work->stranded ? &work->precompute->graph : &work->lazy_graph;
    if (work->graph != &work->lazy_graph && work->lazy_graph.nodes.count)
        drop_lazy_graph(work);
}

bool workspace_query(workspace *work, cm_surface from, astar_query *query)
{
    if (!work->graph)
        choose_graph(work);
    work->mover.start = from;
    *query = (astar_query){.start = graph_add(work->graph, from),
                           .goal = NO_NODE,
                           .limit = INFINITY,
                           .bucket_width = work->heuristic.straight / 2,
                           .occupancy = work->occupancy.rows ? &work->occupancy : NULL,
                           .mover = &work->mover,
                           .stranded = work->stranded};
    return query->start != NO_NODE;
}

bool workspace_aim(workspace *work, cm_surface to, astar_query *query)
{
    const landmarks *landmarks =
        work->graph == &work->lazy_graph ? &(struct landmarks){0} : &work->precompute->landmarks;
    query->goal = graph_add(work->graph, to);
    cm_surface from = work->mover.start;
    bool flies_far = FAST_PATH(FAST_EARLY_OUTS) && work->mover.modes & FLYING &&
                     MAX(abs(to.x - from.x), abs(to.z - from.z)) > FAR_FLIGHT;
    if (query->goal == NO_NODE ||
        (flies_far && !heuristic_narrow(&work->heuristic, &work->terrain)))
        return false;
    query->bucket_width = (landmarks->measured ? landmarks->step : work->heuristic.straight) / 4;
    if (landmarks->measured)
        query->landmarks = landmarks_towards(landmarks, query->goal);
    if (landmarks->measured != ALL_LANDMARKS || query->landmarks.goal.of[0] == UNREACHED) {
        heuristic_set_goal(&work->heuristic, to);
        query->estimate = heuristic_estimate;
        query->context = &work->heuristic;
    }
    return true;
}

bool workspace_can_stop(workspace *work, cm_surface at, bool *can_stop)
{
    stance stance;
    fault fault;
    if (!mover_gather_round(&work->mover, at.x, at.z) ||
        !stance_take_anywhere(&work->mover, at, &stance, &fault))
        return false;
    *can_stop = fault.reason == CM_REASON_VALID && !stance_forbids_stopping(&stance);
    return true;
}

bool workspace_cheapest_step(workspace *work, cm_surface from, cm_surface to, const step **cheapest)
{
    *cheapest = NULL;
    unsigned direction = 1U << direction_of(ORDER(to.x, from.x), ORDER(to.z, from.z));
    if (!steps_leaping(&work->mover, from, direction, &work->steps))
        return false;
    for (const step *step = work->steps.items; step < vec_end(&work->steps); step++)
        if (surface_key(step->to) == surface_key(to) &&
            (!*cheapest || step->cost < (*cheapest)->cost))
            *cheapest = step;
    ASSERT(*cheapest);
    return *cheapest != NULL;
}
