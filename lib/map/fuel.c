#include "map/fuel.h"
#include "map/body.h"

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

static fire_seat seat_on_layer(const cm_map *map, int32_t x, int32_t z, stack stack, size_t index)
{
    const cm_layer *layer = &stack.layers[index];
    double top = face_centre(layer->top);
    return (fire_seat){x,
                       z,
                       material_of(map, layer),
                       (int32_t)index,
                       .low = face_lowest(layer->bottom),
                       .high = face_highest(layer->top),
                       .base = top,
                       .floor = top,
                       .ceiling = gap_ceiling(stack, index + 1)};
}

static fire_seat seat_on_piece(int32_t x, int32_t z, const piece *piece, double floor,
                               double ceiling)
{
    return (fire_seat){x,
                       z,
                       piece->material,
                       -1,
                       *piece,
                       piece->bottom,
                       piece->top,
                       fmax(piece->bottom, floor),
                       floor,
                       ceiling};
}

/* ---- On top ---- */

bool find_top_seat(const cm_map *map, int32_t x, int32_t z, fire_seat *seat)
{
    stack stack = map_column(map, x, z);
    bool any = false;
    if (stack.count && material_of(map, &stack.layers[stack.count - 1])->burns_to) {
        *seat = seat_on_layer(map, x, z, stack, stack.count - 1);
        seat->floor = -INFINITY;
        return true;
    }
    if (!map_has_pieces(map) || !map_contains(map, x, z))
        return false;
    for (pieces near = pieces_touching(map, (cm_region){x, z, 1, 1}, PANEL_PIECES);
         next_piece_in(&near);)
        if (piece_can_burn(map, &near.found, x, z) &&
            (!any || burns_before(&near.found, &seat->piece))) {
            *seat = seat_on_piece(x, z, &near.found, -INFINITY, INFINITY);
            any = true;
        }
    return any;
}

/* ---- On all floors ---- */

static bool find_seat_in_gap(const cm_map *map, int32_t x, int32_t z, stack stack, size_t gap,
                             int32_t level, fire_seat *seat)
{
    double floor = gap_floor(stack, gap), ceiling = gap_ceiling(stack, gap);
    int32_t least = INT32_MAX;
    if (ceiling <= floor + CM_SLACK)
        return false;
    for (pieces near = pieces_touching(map, (cm_region){x, z, 1, 1}, PANEL_PIECES);
         next_piece_in(&near);) {
        const piece *found = &near.found;
        int32_t own = level_of_height(fmax(found->bottom, floor));
        if (found->material->burns_to && piece_overlaps(found, floor, ceiling) && own >= level &&
            (own < least || (own == least && burns_before(found, &seat->piece)))) {
            *seat = seat_on_piece(x, z, found, floor, ceiling);
            least = own;
        }
    }
    return least < INT32_MAX;
}

bool find_seat_from(const cm_map *map, int32_t x, int32_t z, int32_t level, fire_seat *seat)
{
    stack stack = map_column(map, x, z);
    double y = (level - 1) / 1000.0;
    if (!map_contains(map, x, z))
        return false;
    for (size_t i = (size_t)stack_layers_between(stack, y, y).first;; i++) {
        if (map_has_pieces(map) && find_seat_in_gap(map, x, z, stack, i, level, seat))
            return true;
        if (i >= stack.count)
            return false;
        const cm_layer *layer = &stack.layers[i];
        if (material_of(map, layer)->burns_to &&
            level_of_height(face_centre(layer->top)) >= level && !is_flooded(map, stack, i)) {
            *seat = seat_on_layer(map, x, z, stack, i);
            return true;
        }
    }
}
