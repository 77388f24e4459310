#include "base/arena.h"
#include "base/base.h"

#include <string.h>

enum {
    SMALLEST_BLOCK = 960,
    LARGEST_BLOCK = 1 << 20,
    ALIGNMENT = 8
};

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    _Alignas(ALIGNMENT) char bytes[];
};

void *arena_take(arena *arena, size_t size)
{
    struct arena_block *block = arena->newest;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!block || block->capacity - block->used < size) {
        size_t usual = MIN(arena->total + SMALLEST_BLOCK, (size_t)LARGEST_BLOCK);
        size_t capacity = MAX(size, usual);
        block = cm_malloc(sizeof *block + capacity);
        if (!block)
            return NULL;
        *block = (struct arena_block){.older = arena->newest, .capacity = capacity};
        arena->newest = block;
        arena->total += capacity;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

void *arena_zeroed(arena *arena, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / 2 / item_size)
        return NULL;
    void *bytes = arena_take(arena, count * item_size);
    return bytes ? memset(bytes, 0, count * item_size) : NULL;
}

void *arena_copy(arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

bool arena_keep_text(arena *arena, const char **text)
{
    return !*text || (*text = arena_text(arena, *text));
}

/* A block is left part empty at the end, and before each allocation that is too large for it. */
uint64_t arena_most_total(uint64_t bytes)
{
    return bytes + bytes / 8 + 3 * MIN(bytes + SMALLEST_BLOCK, (uint64_t)LARGEST_BLOCK);
}

void arena_clear(arena *arena)
{
    struct arena_block *kept = arena->newest;
    if (!kept)
        return;
    arena->newest = kept->older;
    arena_free(arena);
    *kept = (struct arena_block){.capacity = kept->capacity};
    *arena = (struct arena){kept, kept->capacity};
}

void arena_free(arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        cm_free(arena->newest);
        arena->newest = older;
    }
    arena->total = 0;
}
