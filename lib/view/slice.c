/* A level cut: the material at one height in the middle of each column. */
#include "view/captions.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

/* A layer holds its bottom but not its top. NULL for air. */
static const cm_layer *layer_at(stack stack, double y)
{
    for (size_t i = 0; i < stack.count; i++)
        if (y < face_centre(stack.layers[i].top))
            return y >= face_centre(stack.layers[i].bottom) ? &stack.layers[i] : NULL;
    return NULL;
}

static void draw_slice(const cm_map *map, double y, picture *picture, palette *palette)
{
    for (walk at = walk_region(&map->store, picture->region); walk_next(&at);) {
        const cm_layer *layer = layer_at(at.stack, y);
        if (layer)
            picture_offer(picture, at.x, at.z, material_of(map, layer)->natural ? 1 : 2);
    }
    for (size_t i = 0; i < picture_size(picture); i++) {
        spot *spot = &picture->spots[i];
        const cm_layer *layer = layer_at(map_column(map, spot->x, spot->z), y);
        if (spot->claim > 0 && layer) {
            spot->tile = material_tile(material_of(map, layer));
            palette->used[layer->type] = true;
        }
    }
}

cm_status view_slice(const cm_map *map, const cm_view_options *view, sheet *sheet, cm_error *error)
{
    if (!isfinite(view->y))
        return fail(error, CM_INVALID, "a slice needs a finite height");
    if (view->y < 0 || view->y > map->header.vertical_bounds)
        return fail(error, CM_INVALID, "a slice at %s m is off the map, whose heights are 0 to %d",
                    REAL(view->y), map->header.vertical_bounds);
    picture picture;
    palette palette = {0};
    TRY(picture_start(&picture, view->region, sheet->line_width, error));
    draw_slice(map, view->y, &picture, &palette);
    scope scope = {map, view->region, .y = view->y};
    marks_draw(&scope, &picture);

    sheet_print(sheet, "Slice at %s m; air is blank", REAL(view->y));
    sheet_end_line(sheet);
    picture_print(&picture, sheet);
    palette_print(&palette, map, sheet);
    captions_legend(&scope, sheet);
    free(picture.spots);
    return CM_OK;
}
