/* The library's only sort. qsort would not do: each C library leaves ties in an order of its own,
 * and some allocate. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stddef.h>

typedef int compare_fn(const void *first, const void *second);

/* Items that tie keep their order. It allocates nothing, and `items` may be NULL if there are none.
 */
void stable_sort(void *items, size_t count, size_t size, compare_fn *compare);

#endif
