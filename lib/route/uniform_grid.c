#include "route/uniform_grid.h"

#include <string.h>

typedef enum column_kind {
    COLUMN_CLOSED,
    COLUMN_OPEN,
    COLUMN_UNEVEN /* it has a surface that is off the level, yet may be stepped onto from it */
} column_kind;

typedef struct grid_scan {
    mover *mover;
    cm_layer layer;
    stance floor;   /* on `layer`, under the open sky */
    stack known[2]; /* the last closed and open columns that were judged by their layers alone */
} grid_scan;

static bool is_on_floor(const grid_scan *grid_scan, const stance *stance)
{
    const mover *mover = grid_scan->mover;
    for (int32_t i = 0; i < mover->walker.size * mover->walker.size; i++)
        if (!faces_equal(stance->spots[i].layer->top, grid_scan->layer.top))
            return false;
    double climb;
    for (int side = 0; side < 4; side++)
        if (stance_cross(mover, &grid_scan->floor, stance, side, &climb) != CM_REASON_VALID)
            return false;
    return stance->multiplier == grid_scan->floor.multiplier && !stance->hazard;
}

static bool is_near_floor(const grid_scan *grid_scan, const stance *stance)
{
    double climb;
    for (int side = 0; side < 4; side++)
        if (stance_cross(grid_scan->mover, &grid_scan->floor, stance, side, &climb) ==
            CM_REASON_VALID)
            return true;
    return false;
}

static column_kind classify_column(const grid_scan *grid_scan, int32_t x, int32_t z, stack column)
{
    column_kind kind = COLUMN_CLOSED;
    stance stance;
    fault fault;
    for (cm_surface at = {x, z, 0}; (size_t)at.layer < column.count; at.layer++) {
        if (!stance_take(grid_scan->mover, at, &stance, &fault))
            continue;
        if (is_on_floor(grid_scan, &stance))
            kind = COLUMN_OPEN;
        else if (is_near_floor(grid_scan, &stance) ||
                 faces_equal(column.layers[at.layer].top, grid_scan->layer.top))
            return COLUMN_UNEVEN;
    }
    return kind;
}

static bool same_bytes(stack a, stack b)
{
    return a.count == b.count && !memcmp(a.layers, b.layers, a.count * sizeof *a.layers);
}

/* For where nothing but a column's own layers can matter. */
static column_kind classify_by_layers(grid_scan *grid_scan, int32_t x, int32_t z, stack column)
{
    if (!column.count || same_bytes(column, grid_scan->known[COLUMN_CLOSED]))
        return COLUMN_CLOSED;
    if (same_bytes(column, grid_scan->known[COLUMN_OPEN]))
        return COLUMN_OPEN;
    column_kind kind = classify_column(grid_scan, x, z, column);
    if (kind != COLUMN_UNEVEN)
        grid_scan->known[kind] = column;
    return kind;
}

static grid_status scan_chunk(grid_scan *grid_scan, const chunk *chunk, cm_region region,
                              bool *open, size_t stride)
{
    mover *mover = grid_scan->mover;
    if (!mover_look(mover, region_grown(region, mover->walker.size - 1)))
        return GRID_NO_MEMORY;
    bool bare = mover->walker.size == 1 && !mover->require && !mover->zones.count &&
                !mover->apertures.count && !mover->units.count &&
                !mover->map->tables.of[RECORD_FLAME] &&
                !regions_meet(mover->own.box.region, region);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            stack column = chunk_column(chunk, chunk_slot(x, z));
            column_kind kind = bare ? classify_by_layers(grid_scan, x, z, column)
                                    : classify_column(grid_scan, x, z, column);
            if (kind == COLUMN_UNEVEN)
                return GRID_UNSUITED;
            open[(size_t)z * stride + (size_t)x] = kind == COLUMN_OPEN;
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

static grid_status take_floor(grid_scan *grid_scan, cm_surface start, level *level)
{
    mover *mover = grid_scan->mover;
    stance *floor = &grid_scan->floor;
    int32_t size = mover->walker.size;
    fault fault;
    if (!mover_look(mover, (cm_region){start.x, start.z, size, size}))
        return GRID_NO_MEMORY;
    if (!steps_like_a_grid(mover) || !stance_take(mover, start, floor, &fault) ||
        !face_is_level(floor->spots[0].layer->top))
        return GRID_UNSUITED;
    grid_scan->layer = *floor->spots[0].layer;
    for (int32_t i = 0; i < size * size; i++)
        floor->spots[i] = (spot){&grid_scan->layer, NULL};
    *level =
        (struct level){grid_scan->layer.top[0],
                       floor->multiplier,
                       {stance_half_length(mover, floor, 0), stance_half_length(mover, floor, 4)}};
    return GRID_DONE;
}

grid_status uniform_grid_scan(mover *mover, cm_surface start, level *level, bool *open,
                              size_t stride)
{
    grid_scan grid_scan = {.mover = mover};
    cm_region whole = map_region(mover->map);
    walk walk = walk_region(&mover->map->store, whole);
    grid_status grid_status = take_floor(&grid_scan, start, level);
    for (const chunk *chunk; grid_status == GRID_DONE && (chunk = walk_next_chunk(&walk));) {
        cm_region region = {walk.x, walk.z, CHUNK_SIDE, CHUNK_SIDE};
        grid_status = scan_chunk(&grid_scan, chunk, region_overlap(region, whole), open, stride);
    }
    return grid_status;
}
