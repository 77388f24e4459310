#include "route/subgoal_graph.h"

#include <stdlib.h>

/* Limits that keep memory in proportion to the surfaces. */
enum {
    CELLS_PER_LAYER = 4,
    HOPS_PER_LAYER = 6
};

/* ---- Whether the ground is a uniform grid ---- */

typedef enum column_kind {
    COLUMN_CLOSED,
    COLUMN_OPEN,
    COLUMN_UNEVEN /* it has a surface that is off the level, yet may be stepped onto from it */
} column_kind;

typedef struct grid_scan {
    mover *mover;
    subgoal_graph *graph;
    stack known[2]; /* the last closed and open columns to be classified by their layers */
} grid_scan;

/* Two neighbours that are both on the level have headroom at every corner, so a step joins them. */
static bool is_on_level(const grid_scan *scan, const stance *stance)
{
    for (int32_t i = 0; i < scan->mover->walker.size * scan->mover->walker.size; i++)
        if (!level_has_top(&scan->graph->level, stance->under[i]->top))
            return false;
    return stance->multiplier == scan->graph->level.multiplier && !stance->hazard;
}

/* Whether a surface has the level's height, or could be stepped onto from it under an open sky. */
static bool is_near_level(const grid_scan *scan, cm_surface at)
{
    const cm_map *map = scan->mover->map;
    foothold to = foothold_on(map, at);
    cm_layer floor;
    double climb;
    face_fill(floor.top, scan->graph->level.y);
    for (int side = 0; side < 4; side++) {
        foothold from = foothold_under((cm_surface){at.x - side_dx(side), at.z - side_dz(side), 0},
                                       &floor, NULL);
        if (cross_side(map, &scan->mover->walker, &from, &to, side, &climb) == CM_REASON_VALID)
            return true;
    }
    return level_has_top(&scan->graph->level, cm_map_layer(map, at)->top);
}

static column_kind classify_column(const grid_scan *scan, int32_t x, int32_t z, stack column)
{
    column_kind kind = COLUMN_CLOSED;
    stance stance;
    fault fault;
    for (cm_surface at = {x, z, 0}; (size_t)at.layer < column.count; at.layer++) {
        if (!stance_take(scan->mover, at, &stance, &fault))
            continue;
        if (is_on_level(scan, &stance))
            kind = COLUMN_OPEN;
        else if (is_near_level(scan, at))
            return COLUMN_UNEVEN;
    }
    return kind;
}

static bool same_bytes(stack a, stack b)
{
    return a.count == b.count && !memcmp(a.layers, b.layers, a.count * sizeof *a.layers);
}

/* For where nothing but a column's own layers can matter. */
static column_kind classify_by_layers(grid_scan *scan, int32_t x, int32_t z, stack column)
{
    if (!column.count || same_bytes(column, scan->known[COLUMN_CLOSED]))
        return COLUMN_CLOSED;
    if (same_bytes(column, scan->known[COLUMN_OPEN]))
        return COLUMN_OPEN;
    column_kind kind = classify_column(scan, x, z, column);
    if (kind != COLUMN_UNEVEN)
        scan->known[kind] = column;
    return kind;
}

static grid_status scan_chunk(grid_scan *scan, const chunk *chunk, cm_region region)
{
    mover *mover = scan->mover;
    if (!mover_gather(mover, region_grown(region, mover->walker.size - 1)))
        return GRID_NO_MEMORY;
    bool bare = FAST_PATH(FAST_EARLY_OUTS) && mover->walker.size == 1 && !mover->require &&
                !mover->zones.count && !mover->apertures.count && !mover->units.count &&
                !mover->map->tables.of[RECORD_FLAME] &&
                !regions_meet(mover->own.box.region, region);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            stack column = chunk_column(chunk, chunk_slot(x, z));
            column_kind kind =
                bare ? classify_by_layers(scan, x, z, column) : classify_column(scan, x, z, column);
            if (kind == COLUMN_UNEVEN)
                return GRID_UNSUITED;
            scan->graph->open[cell_at(scan->graph, x, z)] = kind == COLUMN_OPEN;
        }
    return GRID_DONE;
}

static bool steps_like_a_grid(const mover *mover)
{
    for (size_t i = 0; i < map_record_count(mover->map, RECORD_LINK); i++)
        if (mover_uses_link(mover, map_record(mover->map, RECORD_LINK, i)))
            return false;
    return mover->walker.neighbours == 8 && mover->walker.metric != CM_METRIC_TILES;
}

static grid_status find_level(mover *mover, cm_surface start, level *level)
{
    stance floor;
    fault fault;
    if (!mover_gather(mover, mover_footprint(mover, start)))
        return GRID_NO_MEMORY;
    if (!steps_like_a_grid(mover) || !stance_take(mover, start, &floor, &fault) ||
        !face_is_level(floor.under[0]->top))
        return GRID_UNSUITED;
    *level = (struct level){
        floor.under[0]->top[0],
        floor.multiplier,
        {stance_half_length(mover, &floor, 0), stance_half_length(mover, &floor, 4)}};
    return GRID_DONE;
}

/* Opens the cells where the walker can stand on the level of `start`. */
static grid_status scan_level(subgoal_graph *graph, mover *mover, cm_surface start)
{
    grid_scan scan = {mover, .graph = graph};
    cm_region whole = map_region(mover->map);
    store_cursor cursor = cursor_over(&mover->map->store, whole);
    grid_status status = find_level(mover, start, &graph->level);
    for (const chunk *chunk; status == GRID_DONE && (chunk = cursor_next_chunk(&cursor));) {
        cm_region region = {cursor.x, cursor.z, CHUNK_SIDE, CHUNK_SIDE};
        status = scan_chunk(&scan, chunk, region_overlap(region, whole));
    }
    return status;
}

/* ---- Subgoals and hops ---- */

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
    grid_status scanned = scan_level(graph, mover, start);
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
