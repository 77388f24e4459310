#include "map/opening_kind.h"
#include "map/door_leaf.h"

#define HIGHEST_DOORSTEP 0.5 /* metres */

static bool has_glass(const cm_map *map, const cm_aperture *aperture, const clipped_line *part)
{
    for (pieces near = pieces_kept_in(map, line_columns(part), PANEL_PIECES); next_piece(&near);)
        if (is_pane_of(&near.found, aperture, part))
            return true;
    return false;
}

static bool has_floor(const cm_map *map, double sill, const clipped_line *part)
{
    cm_region beside = columns_beside(map, part);
    for (store_cursor at = cursor_over(&map->store, beside); cursor_next(&at);)
        for (const cm_layer *layer = at.stack.layers; layer < at.stack.layers + at.stack.count;
             layer++)
            if (is_solid(map, layer) && sill <= face_highest(layer->top) + HIGHEST_DOORSTEP &&
                sill >= face_lowest(layer->top) - HIGHEST_DOORSTEP)
                return true;
    return false;
}

opening_kind classify_opening_along(const cm_map *map, const cm_aperture *aperture,
                                    clipped_line stretch)
{
    if (aperture->closed)
        return OPENING_CLOSED_DOOR;
    if (aperture->broken || aperture->wall)
        return OPENING_BREACH;
    bool floor = false;
    for (line_parts walk = parts_of(stretch, map_region(map)); next_line_part(&walk);) {
        if (has_glass(map, aperture, &walk.part))
            return OPENING_GLAZED_WINDOW;
        floor = floor || has_floor(map, aperture->y, &walk.part);
    }
    if (aperture_has_door(aperture))
        return OPENING_OPEN_DOOR;
    return floor ? OPENING_DOORWAY : OPENING_WINDOW;
}
