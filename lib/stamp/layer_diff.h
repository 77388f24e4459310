/* Turns changed columns into layer commits, with equal neighbours merged into regions.
 *
 * Removals go first, from the top down; then resizes, from the bottom up; then new layers. In
 * that order every column is valid after every commit. */
#ifndef STAMP_LAYER_DIFF_H
#define STAMP_LAYER_DIFF_H

#include "stamp/stamper.h"

typedef enum diff_op_kind {
    DIFF_REMOVE,
    DIFF_RESIZE,
    DIFF_SET
} diff_op_kind;

typedef struct diff_op {
    cm_region region; /* first, for merge_rectangles */
    diff_op_kind kind;
    int32_t index;  /* of the layer removed or resized */
    cm_layer layer; /* what is set, or resized to */
} diff_op;

typedef VEC(diff_op) diff_ops;

/* Adds how a column of the map must change to become `after`. */
cm_status diff_column(const stamper *stamper, diff_ops *ops, int32_t x, int32_t z, stack after);
cm_status commit_diff(stamper *stamper, diff_ops *ops);

#endif
