/* Joins things of one sort, each on a rectangle of columns, into fewer and larger ones. */
#ifndef STAMP_RECTANGLES_H
#define STAMP_RECTANGLES_H

#include "map/region.h"

typedef struct joinable {
    size_t size, region_offset;
    int (*compare_sorts)(const void *, const void *);
    int (*compare_by_rows)(const void *, const void *); /* by sort, then z, then x */
} joinable;

/* Joins along rows and then along columns. Gives how many are left, by sort, then x, then z. */
size_t merge_rectangles(const joinable *type, void *items, size_t count);

#endif
