/* The commits that change layers. Fill their arguments with form_init first. */
#ifndef COMMIT_LAYER_COMMITS_H
#define COMMIT_LAYER_COMMITS_H

#include "commit/commit.h"

/* One layer in each column of a region. It is also the arguments of remove_layer. */
typedef struct selection {
    cm_region region;
    int32_t surface;
    struct layer_filter {
        LIST_OF(word) types; /* empty without `where` */
    } where;
} selection;

typedef struct set_layer_arguments {
    cm_region region;
    layer_spec layer;
    bool replace;
} set_layer_arguments;

typedef struct resize_layer_arguments {
    selection selection;
    float bottom[4], top[4]; /* NAN to leave a face where it is */
} resize_layer_arguments;

extern const form layer_filter_form;

/* Changes layer `index` of a copy of column x, z. */
typedef cm_status layer_change(struct edit *edit, const void *context, int32_t x, int32_t z,
                               column *column, size_t index);
/* Calls `change` on each layer selected, and stores the result. */
cm_status change_selected(struct edit *edit, const selection *selection, layer_change *change,
                          const void *context);
/* Refuses, before any work, more new layers than the memory limit could allow. */
cm_status check_room_to_insert(const struct edit *edit, uint64_t layers, bool replace);
/* Adds a layer to a column at its place in the order. */
cm_status insert_layer(struct edit *edit, int32_t x, int32_t z, const cm_layer *layer,
                       bool replace);

#endif
