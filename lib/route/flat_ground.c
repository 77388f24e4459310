#include "route/flat_ground.h"

static void drop_graph(flat_ground *ground)
{
    for (int i = 0; i < IDLE_SEARCHES; i++)
        subgoal_search_free(atomic_exchange(&ground->idle[i], NULL));
    subgoal_graph_free(&ground->graph);
}

static grid_status build_graph(flat_ground *ground)
{
    grid_status status = subgoal_graph_build(&ground->graph, &ground->level);
    if (status == GRID_DONE && !subgoal_landmarks_reset(&ground->landmarks, &ground->graph))
        return GRID_NO_MEMORY;
    return status;
}

grid_status flat_ground_new(mover *terrain, cm_surface start, flat_ground **made)
{
    flat_ground *ground = *made = cm_calloc(1, sizeof *ground);
    grid_status status = ground ? flat_level_scan(&ground->level, terrain, start) : GRID_NO_MEMORY;
    if (status == GRID_DONE)
        status = build_graph(ground);
    if (status != GRID_DONE) {
        flat_ground_free(ground);
        *made = NULL;
    }
    return status;
}

static bool follow_edits(flat_ground *ground, const grid_edits *edits)
{
    for (int i = 0; i < IDLE_SEARCHES; i++) {
        subgoal_search *search = ground->idle[i];
        if (search && search->own_grid.cells)
            subgoal_grid_match(&search->own_grid, &ground->graph.grid, edits);
    }
    return subgoal_landmarks_repair(&ground->landmarks, &ground->graph, edits);
}

grid_status flat_ground_repair(flat_ground *ground, mover *terrain, cm_region changed)
{
    grid_edits edits = {0};
    grid_status status = flat_level_repair(&ground->level, terrain, &changed);
    if (status != GRID_DONE)
        return status;
    status = subgoal_graph_repair(&ground->graph, &ground->level, changed, &edits);
    if (status == GRID_DONE && !follow_edits(ground, &edits))
        status = GRID_NO_MEMORY;
    grid_edits_free(&edits);
    if (status != GRID_UNSUITED)
        return status;
    drop_graph(ground);
    return build_graph(ground);
}

flat_ground *flat_ground_copy(const flat_ground *ground)
{
    flat_ground *copy = cm_calloc(1, sizeof *copy);
    if (copy && flat_level_copy(&copy->level, &ground->level) &&
        subgoal_graph_copy(&copy->graph, &ground->graph) &&
        subgoal_landmarks_copy(&copy->landmarks, &ground->landmarks, &copy->graph))
        return copy;
    flat_ground_free(copy);
    return NULL;
}

void flat_ground_free(flat_ground *ground)
{
    if (!ground)
        return;
    drop_graph(ground);
    cm_free(ground->level.floors);
    cm_free(ground->landmarks.rows.block);
    cm_free(ground);
}

subgoal_search *flat_ground_lend(flat_ground *ground)
{
    for (int i = 0; i < IDLE_SEARCHES; i++) {
        subgoal_search *search = ground->idle[i] ? atomic_exchange(&ground->idle[i], NULL) : NULL;
        if (search)
            return search;
    }
    return subgoal_search_new(&ground->graph, &ground->landmarks);
}

void flat_ground_take_back(flat_ground *ground, subgoal_search *search)
{
    subgoal_search_reopen(search);
    for (int i = 0; i < IDLE_SEARCHES; i++)
        if (atomic_compare_exchange_strong(&ground->idle[i], &(subgoal_search *){NULL}, search))
            return;
    subgoal_search_free(search);
}
