#include "route/open_list.h"

#include <stdlib.h>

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
        free(open_list->buckets[i].items);
    free(open_list->overflow.items);
}

static double bucket_of(const open_list *open_list, float key)
{
    return (key - open_list->base) * open_list->per_width;
}

/* Starts the buckets, which are empty, again from the heap's least key. */
static bool refill(open_list *open_list)
{
    heap *overflow = &open_list->overflow;
    open_list->base = heap_least(overflow).key;
    open_list->current = 0;
    while (overflow->count && bucket_of(open_list, heap_least(overflow).key) < OPEN_BUCKETS) {
        heap_entry next = heap_pop(overflow);
        if (!open_list_put(open_list, next.key, next.item))
            return false;
    }
    return true;
}

bool open_list_take(open_list *open_list, float limit, node_list *items)
{
    items->count = 0;
    if (!open_list->filled) {
        if (!open_list->overflow.count || heap_least(&open_list->overflow).key > limit)
            return true;
        if (!refill(open_list))
            return false;
    }
    /* The current bucket may hold keys from below its own range. */
    int first = __builtin_ctzll(open_list->filled);
    if (first > open_list->current && first > bucket_of(open_list, limit))
        return true;
    open_list->current = first;
    open_list->filled &= open_list->filled - 1;
    node_list empty = *items;
    *items = open_list->buckets[first];
    open_list->buckets[first] = empty;
    return true;
}
