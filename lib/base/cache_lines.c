#include "base/cache_lines.h"
#include "base/base.h"
#include "base/huge_pages.h"

#include <stdlib.h>
#include <string.h>

/* realloc can grow a large block without copying it, but keeps no alignment. */
bool cache_lines_resize(cache_lines *lines, size_t count)
{
    size_t before = lines->offset;
    char *block =
        count < SIZE_MAX / 2 / CACHE_LINE ? realloc(lines->block, (count + 1) * CACHE_LINE) : NULL;
    if (!block)
        return false;
    size_t after = -(uintptr_t)block % CACHE_LINE;
    if (after != before)
        memmove(block + after, block + before, MIN(count, lines->capacity) * CACHE_LINE);
    *lines = (cache_lines){block + after, count, block, after};
    return true;
}

bool cache_lines_copy(cache_lines *copy, const cache_lines *lines, size_t count)
{
    *copy = (cache_lines){0};
    if (!cache_lines_resize(copy, count))
        return false;
    prefer_huge_pages(copy->block, count * CACHE_LINE);
    if (lines->items)
        memcpy(copy->items, lines->items, count * CACHE_LINE);
    return true;
}
