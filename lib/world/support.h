/* What holds a layer up: see "Collapse" in colmap-commit(5). */
#ifndef WORLD_SUPPORT_H
#define WORLD_SUPPORT_H

#include "edit/journal.h"

/* Questions about one state of a map, and what answering them has shown. Set the first three
 * members and zero the rest. The map must not change until support_forget. */
typedef struct support {
    const cm_map *map;
    const journal *old_columns; /* columns to read in place of the map's; or NULL */
    bool spans;
    bool out_of_memory; /* the answers are worthless */
    keymap columns;     /* from column_key to the bounds of that column's lowest layer */
    VEC(struct reach_bounds) bounds;
} support;

bool support_holds(support *support, int32_t x, int32_t z, size_t index);
/* Frees what it has learnt. It can be used again. */
void support_clear(support *support);

enum {
    GROUNDED = -1
};

/* GROUNDED if a column holds up all its own layers; else the greatest span among the others. */
int hanging_span(const cm_map *map, stack stack);

#endif
