/* The slice view: the material at one height in the middle of each column. */
#include "map/level_cut.h"
#include "view/captions.h"
#include "view/views.h"

#include <math.h>
#include <stdlib.h>

static void draw_slice(const cm_map *map, double y, tile_grid *grid, material_set *materials)
{
    for (store_cursor at = cursor_over(&map->store, grid->region); cursor_next(&at);) {
        const cm_layer *layer = cut_stack(at.stack, y).within;
        if (layer)
            tile_grid_offer(grid, at.x, at.z, material_of(map, layer)->natural ? 1 : 2);
    }
    for (size_t i = 0; i < tile_grid_size(grid); i++) {
        tile_slot *slot = &grid->slots[i];
        const cm_layer *layer = cut_stack(map_column(map, slot->x, slot->z), y).within;
        if (slot->priority > 0 && layer) {
            slot->tile = material_tile(material_of(map, layer));
            materials->used[layer->type] = true;
        }
    }
}

cm_status view_slice(const cm_map *map, const cm_view_options *view, console *console,
                     cm_error *error)
{
    if (!isfinite(view->y))
        return fail(error, CM_INVALID, "a slice needs a finite height");
    if (view->y < 0 || view->y > map->header.vertical_bounds)
        return fail(error, CM_INVALID, "a slice at %s m is off the map, whose heights are 0 to %d",
                    REAL(view->y), map->header.vertical_bounds);
    tile_grid grid;
    material_set materials = {0};
    TRY(tile_grid_start(&grid, view->region, console->line_width, error));
    draw_slice(map, view->y, &grid, &materials);
    view_scope scope = {map, view->region, .y = view->y};
    markers_draw(&scope, &grid);

    console_print(console, "Slice at %s m; air is blank", REAL(view->y));
    console_end_line(console);
    tile_grid_print(&grid, console);
    material_set_legend(&materials, map, console);
    captions_legend(&scope, console);
    free(grid.slots);
    return CM_OK;
}
