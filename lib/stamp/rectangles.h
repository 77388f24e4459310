/* Greedy merging of rectangles of columns into fewer and larger ones: along rows, and then along
 * columns. An item is any struct that starts with its cm_region. */
#ifndef STAMP_RECTANGLES_H
#define STAMP_RECTANGLES_H

#include "base/sort.h"
#include "map/region.h"

/* By the z and then the x of their NW columns. */
static inline int compare_corners(const cm_region *a, const cm_region *b)
{
    return a->z != b->z ? ORDER(a->z, b->z) : ORDER(a->x, b->x);
}

/* Merges items that are equal by `by_kind`. `by_rows` orders by that and then by compare_corners.
 * Gives how many are left, by kind, then x, then z. */
size_t merge_rectangles(void *items, size_t count, size_t size, compare_fn *by_kind,
                        compare_fn *by_rows);

#endif
