/* What a column has at a height, and at its top. All are measured at its centre. */
#ifndef MAP_LEVEL_CUT_H
#define MAP_LEVEL_CUT_H

#include "map/layer.h"

/* Any of them may be NULL. A layer holds its bottom but not its top. */
typedef struct level_cut {
    const cm_layer *below, *within, *above;
} level_cut;

static inline level_cut cut_stack(stack stack, double y)
{
    size_t i = 0;
    while (i < stack.count && face_centre(stack.layers[i].top) <= y)
        i++;
    level_cut cut = {.below = i > 0 ? &stack.layers[i - 1] : NULL};
    if (i < stack.count && face_centre(stack.layers[i].bottom) <= y)
        cut.within = &stack.layers[i++];
    cut.above = i < stack.count ? &stack.layers[i] : NULL;
    return cut;
}

static inline const cm_layer *top_layer(stack stack)
{
    ASSERT(stack.count > 0);
    return &stack.layers[stack.count - 1];
}

static inline double top_height(stack stack, double if_empty)
{
    return stack.count ? face_centre(top_layer(stack)->top) : if_empty;
}

#endif
