#include "stamp/rectangles.h"

#include <string.h>

size_t merge_rectangles(void *items, size_t count, size_t size, compare_fn *by_kind,
                        compare_fn *by_rows)
{
    /* Each pass merges neighbours in row order, then swaps x with z in all that are left. */
    for (int pass = 0; count && pass < 2; pass++) {
        cm_region *last = items;
        size_t kept = 1;
        stable_sort(items, count, size, by_rows);
        for (size_t i = 1; i < count; i++) {
            const cm_region *next = (void *)((char *)items + i * size);
            if (by_kind(last, next) == 0 && region_continues(*last, *next))
                *last = region_union(*last, *next);
            else
                last = memmove((char *)items + kept++ * size, next, size);
        }
        count = kept;
        for (size_t i = 0; i < count; i++) {
            cm_region *r = (void *)((char *)items + i * size);
            *r = (cm_region){r->z, r->x, r->height, r->width};
        }
    }
    return count;
}
