#include "route/subgoal_graph.h"

#include <stdlib.h>

/* Limits that keep memory in proportion to the surfaces. */
enum {
    CELLS_PER_LAYER = 4,
    HOPS_PER_LAYER = 6
};

static ptrdiff_t side_offset(const subgoal_graph *graph, int side)
{
    return side_dz(side) * graph->stride + side_dx(side);
}

static bool is_corner(const bool *open, ptrdiff_t stride)
{
    return (open[-stride] &&
            ((open[-1] && !open[-stride - 1]) || (open[1] && !open[1 - stride]))) ||
           (open[stride] && ((open[-1] && !open[stride - 1]) || (open[1] && !open[stride + 1])));
}

static bool place_subgoals(subgoal_graph *graph, const cm_header *header)
{
    for (int32_t z = 0; z < header->height; z++)
        for (int32_t x = 0; x < header->width; x++) {
            ptrdiff_t cell = cell_at(graph, x, z);
            if (!graph->open[cell] || !is_corner(&graph->open[cell], graph->stride))
                continue;
            if (!vec_push(&graph->subgoals, (subgoal){0, (uint16_t)x, (uint16_t)z}))
                return false;
            graph->numbers[cell] = ++graph->count;
        }
    return vec_push(&graph->subgoals, (subgoal){0});
}

static inline void extend_run(subgoal_graph *graph, ptrdiff_t cell, int side)
{
    ptrdiff_t next = cell + side_offset(graph, side);
    bool plain = graph->open[next] & !graph->numbers[next];
    graph->cells[cell].runs[side] = (uint16_t)(plain * (graph->cells[next].runs[side] + 1));
}

static void measure_runs(subgoal_graph *graph)
{
    for (ptrdiff_t cell = graph->stride; cell < graph->cell_count; cell++)
        if (graph->open[cell]) {
            extend_run(graph, cell, CM_NORTH);
            extend_run(graph, cell, CM_WEST);
        }
    for (ptrdiff_t cell = graph->cell_count - 1; cell >= graph->stride; cell--)
        if (graph->open[cell]) {
            extend_run(graph, cell, CM_SOUTH);
            extend_run(graph, cell, CM_EAST);
        }
}

static inline hop hop_to(uint32_t number, int heading, int straight, uint16_t diagonal)
{
    return (hop){(number - 1) & 0xFFFFFFF, (unsigned)heading % HEADINGS, (uint16_t)straight,
                 diagonal};
}

/* Adds a hop to the subgoal that ends a run, if one does. */
static inline bool end_run(const subgoal_graph *graph, ptrdiff_t cell, int side, uint16_t diagonal,
                           int heading, hop_list *hops)
{
    int straight = graph->cells[cell].runs[side] + 1;
    uint32_t number = graph->numbers[cell + straight * side_offset(graph, side)];
    return !number || vec_push(hops, hop_to(number, heading, straight, diagonal));
}

/* Goes along the diagonal after `side`, looking toward both its sides from each cell. A subgoal at
 * the end of a run no shorter than an earlier one is reached as cheaply by way of another. */
static bool scan_quadrant(const subgoal_graph *graph, ptrdiff_t cell, int side, hop_list *hops)
{
    const int sides[2] = {side, (side + 1) & 3};
    ptrdiff_t one = side_offset(graph, sides[0]), other = side_offset(graph, sides[1]);
    uint16_t least[2] = {graph->cells[cell].runs[sides[0]], graph->cells[cell].runs[sides[1]]};
    for (uint16_t diagonal = 1; can_cross_corner(&graph->open[cell], one, other); diagonal++) {
        cell += one + other;
        if (graph->numbers[cell])
            return vec_push(hops, hop_to(graph->numbers[cell], 4 * side + 2, 0, diagonal));
        for (int i = 0; i < 2; i++) {
            uint16_t run = graph->cells[cell].runs[sides[i]];
            if (run < least[i] &&
                !end_run(graph, cell, sides[i], diagonal, 4 * side + 1 + 2 * i, hops))
                return false;
            least[i] = MIN(least[i], run);
        }
    }
    return true;
}

bool direct_subgoals(const subgoal_graph *graph, ptrdiff_t cell, hop_list *hops)
{
    for (int side = 0; side < 4; side++)
        if (!end_run(graph, cell, side, 0, 4 * side, hops) ||
            !scan_quadrant(graph, cell, side, hops))
            return false;
    return true;
}

static grid_status connect_subgoals(subgoal_graph *graph, uint64_t most_hops)
{
    for (subgoal *at = graph->subgoals.items; at < graph->subgoals.items + graph->count; at++) {
        if (!direct_subgoals(graph, cell_at(graph, at->x, at->z), &graph->hops))
            return GRID_NO_MEMORY;
        if (graph->hops.count > most_hops)
            return GRID_UNSUITED;
        at[1].first_hop = (uint32_t)graph->hops.count;
    }
    return GRID_DONE;
}

grid_status subgoal_graph_build(subgoal_graph *graph, mover *mover, cm_surface start)
{
    const cm_header *header = &mover->map->header;
    uint64_t columns = region_area(map_region(mover->map));
    uint64_t layers = MIN(mover->map->store.layer_count, columns);
    if (columns >= STRAIGHT || columns > CELLS_PER_LAYER * layers)
        return GRID_UNSUITED;
    graph->stride = header->width + 2;
    graph->cell_count = graph->stride * (header->height + 2);
    graph->open = calloc((size_t)graph->cell_count, sizeof *graph->open);
    if (!graph->open)
        return GRID_NO_MEMORY;
    grid_status scanned = uniform_grid_scan(
        mover, start, &graph->level, &graph->open[cell_at(graph, 0, 0)], (size_t)graph->stride);
    if (scanned != GRID_DONE)
        return scanned;
    graph->cells = calloc((size_t)graph->cell_count, sizeof *graph->cells);
    graph->numbers = calloc((size_t)graph->cell_count, sizeof *graph->numbers);
    if (!graph->cells || !graph->numbers || !place_subgoals(graph, header))
        return GRID_NO_MEMORY;
    measure_runs(graph);
    return connect_subgoals(graph, HOPS_PER_LAYER * layers);
}

void subgoal_graph_free(subgoal_graph *graph)
{
    free(graph->open);
    free(graph->cells);
    free(graph->numbers);
    free(graph->subgoals.items);
    free(graph->hops.items);
}

bool diagonal_first_is_clear(const subgoal_graph *graph, cm_surface from, cm_surface to)
{
    while (from.x != to.x || from.z != to.z) {
        int dx = ORDER(to.x, from.x), dz = ORDER(to.z, from.z);
        if (!can_cross_corner(&graph->open[cell_at(graph, from.x, from.z)], dx, dz * graph->stride))
            return false;
        from.x += dx;
        from.z += dz;
    }
    return true;
}
