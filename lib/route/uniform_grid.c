#include "route/uniform_grid.h"

#include <string.h>

typedef enum column_kind {
    COLUMN_CLOSED,
    COLUMN_OPEN,
    COLUMN_UNEVEN /* it has a surface that is off the level, yet may be stepped onto from it */
} column_kind;

typedef struct grid_scan {
    mover *mover;
    level level;
    stack
        known[2]; /* the last closed and open columns that were classified by their layers alone */
} grid_scan;

/* Two neighbours that are both on the level have headroom at every corner, so a step joins them. */
static bool is_on_level(const grid_scan *scan, const stance *stance)
{
    for (int32_t i = 0; i < scan->mover->walker.size * scan->mover->walker.size; i++)
        if (!level_has_top(&scan->level, stance->under[i]->top))
            return false;
    return stance->multiplier == scan->level.multiplier && !stance->hazard;
}

/* Whether a surface has the level's height, or could be stepped onto from it under an open sky. */
static bool is_near_level(const grid_scan *scan, cm_surface at)
{
    const cm_map *map = scan->mover->map;
    foothold to = foothold_on(map, at);
    cm_layer floor;
    double climb;
    face_fill(floor.top, scan->level.y);
    for (int side = 0; side < 4; side++) {
        foothold from = foothold_under((cm_surface){at.x - side_dx(side), at.z - side_dz(side), 0},
                                       &floor, NULL);
        if (cross_side(map, &scan->mover->walker, &from, &to, side, &climb) == CM_REASON_VALID)
            return true;
    }
    return level_has_top(&scan->level, cm_map_layer(map, at)->top);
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

static grid_status scan_chunk(grid_scan *scan, const chunk *chunk, cm_region region, bool *open,
                              size_t stride)
{
    mover *mover = scan->mover;
    if (!mover_look(mover, region_grown(region, mover->walker.size - 1)))
        return GRID_NO_MEMORY;
    bool bare = mover->walker.size == 1 && !mover->require && !mover->zones.count &&
                !mover->apertures.count && !mover->units.count &&
                !mover->map->tables.of[RECORD_FLAME] &&
                !regions_meet(mover->own.box.region, region);
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            stack column = chunk_column(chunk, chunk_slot(x, z));
            column_kind kind =
                bare ? classify_by_layers(scan, x, z, column) : classify_column(scan, x, z, column);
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

static grid_status find_level(mover *mover, cm_surface start, level *level)
{
    stance floor;
    fault fault;
    if (!mover_look(mover, mover_footprint(mover, start)))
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

grid_status uniform_grid_scan(mover *mover, cm_surface start, level *level, bool *open,
                              size_t stride)
{
    grid_scan scan = {.mover = mover};
    cm_region whole = map_region(mover->map);
    store_cursor cursor = cursor_over(&mover->map->store, whole);
    grid_status status = find_level(mover, start, level);
    scan.level = *level;
    for (const chunk *chunk; status == GRID_DONE && (chunk = cursor_next_chunk(&cursor));) {
        cm_region region = {cursor.x, cursor.z, CHUNK_SIDE, CHUNK_SIDE};
        status = scan_chunk(&scan, chunk, region_overlap(region, whole), open, stride);
    }
    return status;
}
