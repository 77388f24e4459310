/* Many small allocations that are freed together. Start from {0}. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct arena {
    struct arena_block *newest;
    size_t total; /* bytes allocated */
} arena;

/* All give NULL when memory runs out. */
void *arena_take(arena *arena, size_t size); /* its bytes are not set */
void *arena_zeroed(arena *arena, size_t count, size_t item_size);
void *arena_copy(arena *arena, const void *bytes, size_t size);
char *arena_text(arena *arena, const char *text);
/* Replaces a text, which may be NULL, with a copy. False when memory runs out. */
bool arena_keep_text(arena *arena, const char **text);
/* About the highest `total` that allocations of so many bytes lead to. */
uint64_t arena_most_total(uint64_t bytes);
/* Ends every allocation, but keeps the newest block for those to come. */
void arena_clear(arena *arena);
/* Frees everything. The arena can be used again. */
void arena_free(arena *arena);

#endif
