/* A growing array whose items are each one cache line, and aligned as one. Start from {0}; free
 * `block`. */
#ifndef BASE_CACHE_LINES_H
#define BASE_CACHE_LINES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    CACHE_LINE = 64
};

typedef struct cache_lines {
    void *items;
    size_t capacity;
    char *block;
    size_t offset; /* of the items in the block */
} cache_lines;

/* These give false, and leave the array as it was, when memory runs out. New items are not set. */

/* Makes room for just `count`. */
bool cache_lines_resize(cache_lines *lines, size_t count);

static inline bool cache_lines_reserve(cache_lines *lines, size_t count)
{
    return count <= lines->capacity || cache_lines_resize(lines, count + lines->capacity / 3 + 256);
}

/* These two replace what the array held, without freeing it, and ask for huge pages. */
bool cache_lines_new(cache_lines *lines, size_t count);
bool cache_lines_copy(cache_lines *copy, const cache_lines *lines, size_t count);

#endif
