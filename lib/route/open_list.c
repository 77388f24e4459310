#include "route/open_list.h"

#include <float.h>

void open_list_clear(open_list *open_list, double width)
{
    for (int i = 0; i < OPEN_BUCKETS; i++)
        open_list->buckets[i].count = 0;
    open_list->overflow.count = 0;
    open_list->filled = 0;
    open_list->current = 0;
    open_list->base = 0;
    open_list->per_width = FAST_PATH(FAST_OPEN_LIST) && width > 0x1p-60 ? 1 / width : 0x1p60;
}

void open_list_free(open_list *open_list)
{
    for (int i = 0; i < OPEN_BUCKETS; i++)
        cm_free(open_list->buckets[i].items);
    cm_free(open_list->overflow.items);
}

bool open_list_put_slowly(open_list *open_list, double key, uint32_t item)
{
    double position = open_list_position(open_list, key);
    if (position >= OPEN_BUCKETS)
        return heap_push(&open_list->overflow, (float)MIN(key, FLT_MAX), item);
    open_list->filled |= UINT64_C(1) << (int)position;
    return vec_push(&open_list->buckets[(int)position], item);
}

/* Starts the buckets, which are empty, again from the heap's least key. */
static bool refill(open_list *open_list)
{
    heap *overflow = &open_list->overflow;
    open_list->base = heap_least(overflow).key;
    open_list->current = 0;
    while (overflow->count &&
           open_list_position(open_list, heap_least(overflow).key) < OPEN_BUCKETS) {
        heap_entry next = heap_pop(overflow);
        if (!open_list_put(open_list, next.key, next.item))
            return false;
    }
    return true;
}

bool open_list_take(open_list *open_list, double limit, node_list *items)
{
    limit *= 1 + FLT_EPSILON; /* the heap rounds its keys */
    items->count = 0;
    if (!open_list->filled) {
        if (!open_list->overflow.count || heap_least(&open_list->overflow).key > limit)
            return true;
        if (!refill(open_list))
            return false;
    }
    /* The current bucket may hold keys from below its own range. */
    int first = lowest_bit64(open_list->filled);
    if (first > open_list_position(open_list, limit))
        return true;
    open_list->current = first;
    open_list->filled &= open_list->filled - 1;
    node_list empty = *items;
    *items = open_list->buckets[first];
    open_list->buckets[first] = empty;
    return true;
}
