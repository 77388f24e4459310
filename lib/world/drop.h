/* How layers fall, once it is decided which do. */
#ifndef WORLD_DROP_H
#define WORLD_DROP_H

#include "edit/edit.h"

typedef struct layer_ref {
    uint32_t column; /* a column_key */
    uint32_t index;
} layer_ref;

typedef VEC(layer_ref) layer_refs;

/* By z, then x, then from the bottom up. */
void loose_sort(layer_refs *loose);
/* Drops layers that are in that order, adds them to `edit->falls`, and reports them. */
cm_status drop_layers(edit *edit, const layer_refs *loose);

#endif
