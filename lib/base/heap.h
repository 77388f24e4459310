/* A binary heap of 32-bit items, whose keys are not negative: least key first, and then least item.
 * Start from {0}; free `items`. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/base.h"
#include "base/vec.h"

#include <stdint.h>
#include <string.h>

typedef VEC(uint64_t) heap;

typedef struct heap_entry {
    float key;
    uint32_t item;
} heap_entry;

static inline heap_entry heap_least(const heap *heap)
{
    ASSERT(heap->count);
    uint32_t bits = (uint32_t)(heap->items[0] >> 32);
    heap_entry least = {.item = (uint32_t)heap->items[0]};
    memcpy(&least.key, &bits, sizeof bits);
    return least;
}

static inline void heap_rise(uint64_t *items, size_t hole, uint64_t entry)
{
    for (; hole && entry < items[(hole - 1) / 2]; hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = entry;
}

/* False when memory runs out. */
static inline bool heap_push(heap *heap, float key, uint32_t item)
{
    uint32_t bits; /* in the same order as the keys */
    ASSERT(key >= 0);
    memcpy(&bits, &key, sizeof bits);
    if (!vec_reserve(heap, 1))
        return false;
    heap_rise(heap->items, heap->count++, (uint64_t)bits << 32 | item);
    return true;
}

/* The hole sinks all the way, which takes no hard branch. */
static inline heap_entry heap_pop(heap *heap)
{
    heap_entry least = heap_least(heap);
    uint64_t *items = heap->items;
    size_t count = --heap->count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += items[child + 1] < items[child];
        items[hole] = items[child];
    }
    heap_rise(items, hole, items[count]);
    return least;
}

#endif
