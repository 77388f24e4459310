/* Dial's bucket queue, for keys that never fall below the last taken, nor rise above it by more
 * than a known span. It sorts by bucket alone: within one, the last in is the first out. */
#ifndef ROUTE_BUCKET_QUEUE_H
#define ROUTE_BUCKET_QUEUE_H

#include "base/base.h"
#include "base/vec.h"

#include <stdint.h>
#include <string.h>

typedef struct bucket_entry {
    uint32_t item, next; /* `next` counts from 1 */
} bucket_entry;

typedef struct bucket_queue {
    uint32_t *heads; /* a ring; one means something only if its bit in `filled` is set */
    uint64_t *filled;
    size_t size, waiting;
    int64_t current;
    VEC(bucket_entry) entries;
} bucket_queue;

/* Free it even after a failure. */
static inline bool bucket_queue_init(bucket_queue *queue, int64_t span)
{
    *queue = (bucket_queue){.size = 64};
    while (queue->size <= (size_t)span)
        queue->size *= 2;
    queue->heads = cm_calloc(queue->size, sizeof *queue->heads);
    queue->filled = cm_calloc(queue->size / 64, sizeof *queue->filled);
    return queue->heads && queue->filled;
}

static inline void bucket_queue_free(bucket_queue *queue)
{
    cm_free(queue->heads);
    cm_free(queue->filled);
    cm_free(queue->entries.items);
}

static inline void bucket_queue_clear(bucket_queue *queue)
{
    memset(queue->filled, 0, queue->size / 8);
    queue->entries.count = queue->waiting = 0;
    queue->current = INT64_MAX;
}

static inline bool bucket_queue_put(bucket_queue *queue, int64_t bucket, uint32_t item)
{
    size_t slot = (size_t)bucket & (queue->size - 1);
    uint32_t filled = queue->filled[slot / 64] >> slot % 64 & 1;
    if (!vec_push(&queue->entries, (bucket_entry){item, filled * queue->heads[slot]}))
        return false;
    queue->heads[slot] = (uint32_t)queue->entries.count;
    queue->filled[slot / 64] |= UINT64_C(1) << slot % 64;
    queue->current = bucket < queue->current ? bucket : queue->current;
    queue->waiting++;
    return true;
}

/* Its bucket becomes `current`. */
static inline uint32_t bucket_queue_take(bucket_queue *queue)
{
    size_t mask = queue->size - 1, slot = (size_t)queue->current & mask;
    uint64_t ahead;
    ASSERT(queue->waiting);
    while (!(ahead = queue->filled[slot / 64] >> slot % 64)) {
        queue->current += (int64_t)(64 - slot % 64);
        slot = (size_t)queue->current & mask;
    }
    queue->current += lowest_bit64(ahead);
    slot = (size_t)queue->current & mask;
    bucket_entry entry = queue->entries.items[queue->heads[slot] - 1];
    queue->heads[slot] = entry.next;
    queue->filled[slot / 64] ^= (uint64_t)!entry.next << slot % 64;
    queue->waiting--;
    return entry.item;
}

#endif
