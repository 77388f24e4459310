/* What a column's flame burns: its topmost layer if that can burn, and otherwise the highest piece
 * in it or along it that can. */
#ifndef MAP_FUEL_H
#define MAP_FUEL_H

#include "map/pieces.h"

/* Not while it is wholly under a fluid or within a solid, in column x, z. */
bool piece_can_burn(const cm_map *map, const piece *piece, int32_t x, int32_t z);
bool find_piece_to_burn(const cm_map *map, int32_t x, int32_t z, piece *found);

static inline const cm_layer *layer_to_burn(const cm_map *map, int32_t x, int32_t z)
{
    stack stack = map_column(map, x, z);
    const cm_layer *top = stack.count ? &stack.layers[stack.count - 1] : NULL;
    return top && material_of(map, top)->burns_to ? top : NULL;
}

/* NULL if nothing can burn there. */
static inline const cm_material *fuel_in(const cm_map *map, int32_t x, int32_t z)
{
    piece found;
    const cm_layer *top = layer_to_burn(map, x, z);
    if (top)
        return material_of(map, top);
    return map_has_pieces(map) && find_piece_to_burn(map, x, z, &found) ? found.material : NULL;
}

#endif
