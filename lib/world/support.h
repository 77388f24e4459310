/* What holds a layer up: structural support, as a distance from the ground that spans limit.
 *
 * A solid is held if it has a reach, which is the least of:
 *   - 0, if it is anchored or has a corner at height 0 (holds_itself);
 *   - the reach of the solid that it rests on (base_of);
 *   - 1 more than that of a solid that it joins in the next column, if that is within its own
 *     material's span (reach_sideways).
 * A fluid is held by the floor or by a held layer that it rests on, and holds no solid. */
#ifndef WORLD_SUPPORT_H
#define WORLD_SUPPORT_H

#include "edit/journal.h"

/* A cache of reaches for one state of a map, which must not change until support_clear. */
typedef struct support {
    const cm_map *map;
    const journal *old_columns; /* columns to read in place of the map's; or NULL */
    bool spans;
    bool out_of_memory; /* the answers are worthless */
    keymap columns;     /* from column_key to the bounds of that column's lowest layer */
    VEC(struct reach_bounds) bounds;
} support;

static inline support support_start(const cm_map *map, const journal *old_columns, bool no_span)
{
    return (support){map, old_columns, .spans = map->rules->spans && !no_span};
}

bool support_holds(support *support, int32_t x, int32_t z, size_t index);
/* Frees the cache. It can be used again. */
void support_clear(support *support);

enum {
    GROUNDED = -1
};

/* GROUNDED if a column holds up all its own layers; else the greatest span among the others. */
int hanging_span(const cm_map *map, stack stack);

#endif
