#include "stamp/rectangles.h"

#include <stdlib.h>
#include <string.h>

static cm_region *region_in(const joinable *type, void *item)
{
    return (void *)((char *)item + type->region_offset);
}

/* Joins neighbours in row order, then swaps x with z in all that are left. */
static size_t merge_and_transpose(const joinable *type, char *items, size_t count)
{
    char *last = items;
    size_t kept = 1;
    qsort(items, count, type->size, type->compare_by_rows);
    for (size_t i = 1; i < count; i++) {
        char *next = items + i * type->size;
        cm_region *joined = region_in(type, last), region = *region_in(type, next);
        if (type->compare_sorts(last, next) == 0 && region_continues(*joined, region))
            *joined = region_union(*joined, region);
        else
            last = memmove(items + kept++ * type->size, next, type->size);
    }
    for (size_t i = 0; i < kept; i++) {
        cm_region *r = region_in(type, items + i * type->size);
        *r = (cm_region){r->z, r->x, r->height, r->width};
    }
    return kept;
}

size_t merge_rectangles(const joinable *type, void *items, size_t count)
{
    return count ? merge_and_transpose(type, items, merge_and_transpose(type, items, count)) : 0;
}
