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
    double current;         /* no earlier bucket is filled */
    uint64_t filled;        /* a bit for each bucket */
    node_list buckets[OPEN_BUCKETS];
    heap overflow;
} open_list;

/* With a bucket width of 0, every key is sorted. */
void open_list_clear(open_list *open_list, double width);
void open_list_free(open_list *open_list);

/* These give false when memory runs out. */

/* Replaces `items` with the first bucket's. Gives none only if all keys are above `limit`. */
bool open_list_take(open_list *open_list, double limit, node_list *items);

/* For open_list_put, when the key is past the buckets or its bucket is full. */
bool open_list_put_slowly(open_list *open_list, double key, uint32_t item);

static inline double open_list_position(const open_list *open_list, double key)
{
    double position = (key - open_list->base) * open_list->per_width;
    return MAX(position, open_list->current);
}

static inline bool open_list_put(open_list *open_list, double key, uint32_t item)
{
    ASSERT(key >= 0);
    double position = open_list_position(open_list, key);
    if (position >= OPEN_BUCKETS)
        return open_list_put_slowly(open_list, key, item);
    node_list *bucket = &open_list->buckets[(int64_t)position];
    if (bucket->count == bucket->capacity)
        return open_list_put_slowly(open_list, key, item);
    open_list->filled |= UINT64_C(1) << (int64_t)position;
    bucket->items[bucket->count++] = item;
    return true;
}

#endif
