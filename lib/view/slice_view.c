/* The slice view: the material at one height in the middle of each column. */
#include "map/level_cut.h"
#include "view/awareness.h"
#include "view/captions.h"
#include "view/grid_print.h"
#include "view/views.h"

#include <math.h>

static void draw_slice(const cm_map *map, double y, tile_grid *grid, material_set *materials)
{
    for (store_cursor at = cursor_over(&map->store, grid->region); cursor_next(&at);) {
        const cm_layer *layer = layer_shown(map, at.stack, cut_stack(at.stack, y).within);
        if (layer)
            tile_grid_offer(grid, at.x, at.z, material_of(map, layer)->natural ? 1 : 2);
    }
    for (size_t i = 0; i < tile_grid_size(grid); i++) {
        tile_slot *slot = &grid->slots[i];
        stack stack = map_column(map, slot->x, slot->z);
        const cm_layer *layer = layer_shown(map, stack, cut_stack(stack, y).within);
        if (slot->priority > 0 && layer) {
            slot->tile = material_tile(material_of(map, layer));
            if (is_layer_remembered(
                    map, (cm_surface){slot->x, slot->z, (int32_t)(layer - stack.layers)}))
                slot->tile = remembered_tile(slot->tile, false);
            slot->built = true;
            slot->spread = SPREAD_JOINS;
            materials->used[layer->type] = true;
        }
    }
}

static cm_status show_slice(grid_layout *layout, const view_scope *scope, console *console,
                            cm_error *error)
{
    material_set materials = {0};
    stroke_usage strokes = {0};
    draw_slice(scope->map, scope->y, &layout->grid, &materials);
    markers_draw(scope, &layout->grid);

    console_print(console, "Slice at %s m; air is blank", REAL(scope->y));
    console_end_line(console);
    captions_fog(scope->map, console);
    TRY(grid_print(layout, scope->map, &strokes, console, error));
    material_set_legend(&materials, scope->map, console);
    strokes_legend(&strokes, scope->map, console);
    captions_legend(scope, console);
    return CM_OK;
}

cm_status view_slice(const cm_map *map, const cm_view_options *view, console *console,
                     cm_error *error)
{
    if (!isfinite(view->y))
        return fail(error, CM_INVALID, "a slice needs a finite height");
    if (view->y < 0 || view->y > map->header.vertical_bounds)
        return fail(error, CM_INVALID, "a slice at %s m is off the map, whose heights are 0 to %d",
                    REAL(view->y), map->header.vertical_bounds);
    view_scope scope = {map, view->region, .y = view->y, .coloured = console->colour};
    grid_layout layout;
    cm_status status = grid_layout_start(&layout, &scope, console->line_width, error);
    if (status == CM_OK)
        status = show_slice(&layout, &scope, console, error);
    grid_layout_free(&layout);
    return status;
}
