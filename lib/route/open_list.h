/* A search's open list: a bucket queue in front of a binary heap. Keys a little above the least go
 * into buckets, which are not sorted but taken whole. The rest wait in the heap until the buckets
 * run out. */
#ifndef ROUTE_OPEN_LIST_H
#define ROUTE_OPEN_LIST_H

#include "base/base.h"
#include "base/heap.h"

#include <math.h>

enum {
    OPEN_BUCKETS = 32
};

typedef VEC(uint32_t) node_list;

/* Start from {0}, and then clear it. */
typedef struct open_list {
    double base, per_width; /* the key at which the buckets start, and how many of them make 1 */
    int current;            /* no earlier bucket is filled */
    uint64_t filled;        /* a bit for each bucket */
    node_list buckets[OPEN_BUCKETS];
    heap overflow;
} open_list;

/* With a bucket width of 0, every key is sorted. */
void open_list_clear(open_list *open_list, double width);
void open_list_free(open_list *open_list);

/* These give false when memory runs out. */

/* Replaces `items` with the first bucket's. Gives none only if all keys are above `limit`. */
bool open_list_take(open_list *open_list, float limit, node_list *items);

static inline bool open_list_put(open_list *open_list, float key, uint32_t item)
{
    ASSERT(key >= 0 && isfinite(key));
    double bucket = (key - open_list->base) * open_list->per_width;
    if (bucket >= OPEN_BUCKETS)
        return heap_push(&open_list->overflow, key, item);
    int slot = (int)MAX(bucket, (double)open_list->current);
    open_list->filled |= UINT64_C(1) << slot;
    return vec_push(&open_list->buckets[slot], item);
}

#endif
