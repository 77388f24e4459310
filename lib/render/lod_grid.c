#include "render/lod_grid.h"
#include "map/level_cut.h"
#include "view/awareness.h"

#include <math.h>

stack lod_column(const lod_grid *grid, int32_t x, int32_t z)
{
    return grid->cut_side < 0 && is_team_map(grid->map)
               ? column_opened(grid->map, x, z, grid->ceiling / grid->y_scale).stack
               : map_column(grid->map, x, z);
}

/* The middle column or, so that nothing in an empty land is lost, the first that has layers. */
static stack representative(const lod_grid *grid, cm_region columns)
{
    stack middle = lod_column(grid, columns.x + columns.width / 2, columns.z + columns.height / 2);
    if (middle.count)
        return middle;
    store_cursor cursor = cursor_over(&grid->map->store, columns);
    return cursor_next(&cursor) ? lod_column(grid, cursor.x, cursor.z) : middle;
}

cm_status lod_grid_fill(lod_grid *grid, cm_error *error)
{
    ASSERT(grid->stride >= 1 && !region_is_empty(grid->region));
    grid->across = (grid->region.width - 1) / grid->stride + 1;
    grid->along = (grid->region.height - 1) / grid->stride + 1;
    lod_block *next = grid->blocks =
        cm_calloc((size_t)grid->across * (size_t)grid->along, sizeof *next);
    if (!next)
        return fail_memory(error);
    float lowest = INFINITY, highest = 0;
    for (int32_t j = 0; j < grid->along; j++)
        for (int32_t i = 0; i < grid->across; i++) {
            stack stack = representative(grid, lod_columns(grid, i, j));
            *next++ = (lod_block){.layers = stack.layers, .count = (uint8_t)stack.count};
            if (stack.count) {
                lowest = MIN(lowest, face_lowest(stack.layers[0].bottom));
                highest = MAX(highest, face_highest(top_layer(stack)->top));
            }
        }
    grid->highest = MIN(highest * grid->y_scale, MAX(grid->ceiling, 0));
    grid->lowest = MIN(lowest * grid->y_scale, grid->highest);
    return CM_OK;
}

screen_rect lod_grid_bounds(const lod_grid *grid, const camera *camera, double top)
{
    screen_rect bounds = EMPTY_RECT;
    cm_region all = grid->region;
    for (int i = 0; i < 8; i++) {
        cm_point corner = {all.x + (i & 1 ? all.width : 0), i & 2 ? top : grid->lowest,
                           all.z + (i & 4 ? all.height : 0)};
        rect_include(&bounds, camera_project(camera, corner));
    }
    return bounds;
}
