/* Finds the layers and pieces that are not held (world/support.h): all of them, or those that a
 * substep has loosened. The caller frees the lists, even after a failure. */
#ifndef WORLD_LOOSE_PARTS_H
#define WORLD_LOOSE_PARTS_H

#include "edit/edit.h"
#include "map/piece_keys.h"

typedef VEC(uint64_t) surface_keys;

/* Both are sorted. */
typedef struct loose_parts {
    surface_keys layers;
    piece_keys pieces;
} loose_parts;

/* Leaves out what an author left floating. False when memory runs out. */
bool find_loosened(const edit *edit, loose_parts *loose);
/* In or along the columns of a region, floating ones too. */
cm_status find_unheld(const cm_map *map, cm_region region, bool no_span, loose_parts *loose,
                      cm_error *error);

static inline void loose_parts_free(loose_parts *loose)
{
    cm_free(loose->layers.items);
    cm_free(loose->pieces.items);
}

#endif
