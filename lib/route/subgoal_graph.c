#include "route/subgoal_graph.h"

enum {
    HOPS_PER_CELL = 6,    /* at most, which keeps memory in proportion to the map */
    CELLS_PER_FLIP = 256, /* about how many are built in the time of flipping one */
    FEW_FLIPS = 64,
    CELLS_PER_WASTE = 4 /* for each subgoal or hop that repairs may leave unused */
};

static size_t graph_cells(const subgoal_graph *graph)
{
    return (size_t)(graph->grid.stride * graph->grid.rows);
}

static size_t graph_size(const subgoal_graph *graph)
{
    return graph->subgoals.count + graph->hops.count;
}

static bool add_subgoals(subgoal_graph *graph, const grid_point_list *added)
{
    if (!vec_reserve(&graph->subgoals, added->count))
        return false;
    for (const grid_point *at = added->items; at < vec_end(added); at++)
        graph->subgoals.items[graph->subgoals.count++] =
            (subgoal){.x = (uint16_t)at->x, .z = (uint16_t)at->z};
    return true;
}

/* They take the place of the old ones if they fit there. */
static bool list_hops(subgoal_graph *graph, uint32_t index)
{
    const subgoal_grid *grid = &graph->grid;
    subgoal *at = &graph->subgoals.items[index];
    ptrdiff_t cell = cell_at(grid, subgoal_point(at));
    if (!vec_reserve(&graph->hops, most_hops(grid)))
        return false;
    hop *found = graph->hops.items + graph->hops.count;
    size_t count = grid->cells[cell] == CELL_SUBGOAL && grid->numbers[cell] == index
                       ? direct_subgoals(grid, subgoal_point(at), ALL_HEADINGS, found)
                       : 0;
    if (count > at->hop_count) {
        at->first_hop = (uint32_t)graph->hops.count;
        graph->hops.count += count;
    } else {
        memcpy(&graph->hops.items[at->first_hop], found, count * sizeof *found);
    }
    at->hop_count = (uint16_t)count;
    at->corners = closed_corners(grid, subgoal_point(at));
    return true;
}

grid_status subgoal_graph_build(subgoal_graph *graph, const flat_level *level)
{
    grid_point_list places = {0};
    bool placed = subgoal_grid_build(&graph->grid, level, &places) && add_subgoals(graph, &places);
    cm_free(places.items);
    if (!placed)
        return GRID_NO_MEMORY;
    for (uint32_t i = 0; i < graph->subgoals.count; i++) {
        if (!list_hops(graph, i))
            return GRID_NO_MEMORY;
        if (graph->hops.count > HOPS_PER_CELL * graph_cells(graph))
            return GRID_UNSUITED;
    }
    graph->built_size = graph_size(graph);
    return GRID_DONE;
}

static grid_status flip_cells(subgoal_grid *grid, const flat_level *level, cm_region changed,
                              size_t most, grid_edits *edits)
{
    for (grid_point at = {.z = changed.z}; at.z < changed.z + changed.height; at.z++)
        for (at.x = changed.x; at.x < changed.x + changed.width; at.x++) {
            if (!grid->cells[cell_at(grid, at)] == (*floor_at(level, at.x, at.z) == FLOOR_CLOSED))
                continue;
            if (edits->flipped.count == most)
                return GRID_UNSUITED;
            if (!subgoal_grid_flip(grid, at, edits))
                return GRID_NO_MEMORY;
        }
    return GRID_DONE;
}

static void drop_repeats(subgoal *subgoals, hop_list *stale)
{
    size_t kept = 0;
    for (size_t i = 0; i < stale->count; i++) {
        hop hop = stale->items[kept] = stale->items[i];
        kept += !subgoals[hop.subgoal].pending;
        subgoals[hop.subgoal].pending = true;
    }
    stale->count = kept;
}

grid_status subgoal_graph_repair(subgoal_graph *graph, const flat_level *level, cm_region changed,
                                 grid_edits *edits)
{
    if (graph_size(graph) > 2 * graph->built_size + graph_cells(graph) / CELLS_PER_WASTE)
        return GRID_UNSUITED;
    edits->first_added = (uint32_t)graph->subgoals.count;
    grid_status status = flip_cells(&graph->grid, level, changed,
                                    FEW_FLIPS + graph_cells(graph) / CELLS_PER_FLIP, edits);
    if (status != GRID_DONE)
        return status;
    if (!add_subgoals(graph, &edits->added))
        return GRID_NO_MEMORY;
    drop_repeats(graph->subgoals.items, &edits->stale);
    for (const hop *stale = edits->stale.items; stale < vec_end(&edits->stale); stale++) {
        graph->subgoals.items[stale->subgoal].pending = false;
        if (!list_hops(graph, stale->subgoal))
            return GRID_NO_MEMORY;
    }
    return GRID_DONE;
}

bool subgoal_graph_copy(subgoal_graph *copy, const subgoal_graph *graph)
{
    if (!subgoal_grid_copy(&copy->grid, &graph->grid) ||
        !vec_reserve(&copy->subgoals, graph->subgoals.count) ||
        !vec_reserve(&copy->hops, graph->hops.count))
        return false;
    for (; copy->subgoals.count < graph->subgoals.count; copy->subgoals.count++)
        copy->subgoals.items[copy->subgoals.count] = graph->subgoals.items[copy->subgoals.count];
    for (; copy->hops.count < graph->hops.count; copy->hops.count++)
        copy->hops.items[copy->hops.count] = graph->hops.items[copy->hops.count];
    copy->built_size = graph->built_size;
    return true;
}

void subgoal_graph_free(subgoal_graph *graph)
{
    subgoal_grid_free(&graph->grid);
    cm_free(graph->subgoals.items);
    cm_free(graph->hops.items);
    *graph = (subgoal_graph){0};
}
