#include "map/fuel.h"
#include "map/pieces.h"

bool piece_can_burn(const cm_map *map, const piece *piece, int32_t x, int32_t z)
{
    stack stack = map_column(map, x, z);
    for (const cm_layer *layer = stack.layers; piece->material->burns_to && stack.count--; layer++)
        if (face_centre(layer->top) >= piece->top &&
            face_centre(layer->bottom) <
                (is_solid(map, layer) ? piece->bottom + CM_SLACK : piece->top))
            return false;
    return piece->material->burns_to;
}

/* Ties go by what turning the map does not change. */
static bool burns_before(const piece *a, const piece *b)
{
    if (a->top != b->top || a->bottom != b->bottom)
        return a->top != b->top ? a->top > b->top : a->bottom < b->bottom;
    return a->material->type < b->material->type;
}

bool find_piece_to_burn(const cm_map *map, int32_t x, int32_t z, piece *found)
{
    bool any = false;
    for (pieces near = pieces_touching(map, (cm_region){x, z, 1, 1}, PANEL_PIECES);
         map_contains(map, x, z) && next_piece_in(&near);)
        if (piece_can_burn(map, &near.found, x, z) && (!any || burns_before(&near.found, found))) {
            *found = near.found;
            any = true;
        }
    return any;
}
