/* Growing arrays. Start from {0}; cm_free `items`. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include "base/sort.h"
#include "colmap.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* These give false, and leave the array as it was, when memory runs out. */
/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
#define vec_reserve(vec, more)                                     \
    (((vec)->items && (vec)->capacity - (vec)->count >= (more)) || \
     vec_grow(&(vec)->items, &(vec)->capacity, (vec)->count + (more), sizeof *(vec)->items))
#define vec_push(vec, ...) \
    (vec_reserve(vec, 1) && ((vec)->items[(vec)->count++] = __VA_ARGS__, true))
#define vec_trim(vec) \
    (!(vec)->count || \
     vec_resize(&(vec)->items, &(vec)->capacity, (vec)->count, sizeof *(vec)->items))
/* NOLINTEND(bugprone-sizeof-expression) */

/* C forbids adding even 0 to the NULL of an empty array. */
#define vec_at(vec, index) ((vec)->items ? (vec)->items + (index) : NULL)
#define vec_end(vec) vec_at(vec, (vec)->count)

#define vec_sort(vec, compare) \
    stable_sort((vec)->items, (vec)->count, sizeof *(vec)->items, compare)

bool vec_resize(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);
bool vec_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

#endif
