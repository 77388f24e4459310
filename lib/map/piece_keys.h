/* Keys that tell the pieces of panels apart, until their columns change: a surface_key, with the
 * piece's home, and its index there in place of a layer's. */
#ifndef MAP_PIECE_KEYS_H
#define MAP_PIECE_KEYS_H

#include "map/pieces.h"

typedef VEC(uint64_t) piece_keys;

/* Of a panel's piece that has just been found. */
static inline uint64_t found_key(const pieces *near)
{
    ASSERT(near->kinds & PANEL_PIECES);
    return surface_key(
        (cm_surface){near->found.home.x, near->found.home.z, (int32_t)near->index - 1});
}

static inline piece piece_with_key(const cm_map *map, uint64_t key)
{
    cm_surface at = key_surface(key);
    return piece_from_record(map, map_find(map, RECORD_PIECES, numbered(column_key(at.x, at.z))),
                             (size_t)at.layer);
}

#endif
