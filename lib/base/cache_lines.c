#include "base/cache_lines.h"
#include "base/base.h"
#include "system/huge_pages.h"

#include <string.h>

/* realloc can grow a large block without copying it, but keeps no alignment. */
bool cache_lines_resize(cache_lines *lines, size_t count)
{
    size_t before = lines->offset;
    if (count >= SIZE_MAX / 2 / CACHE_LINE)
        return false;
    char *block = cm_realloc(lines->block, (count + 1) * CACHE_LINE);
    if (!block)
        return false;
    size_t after = -(uintptr_t)block % CACHE_LINE;
    if (after != before)
        memmove(block + after, block + before, MIN(count, lines->capacity) * CACHE_LINE);
    lines->items = block + after;
    lines->capacity = count;
    lines->block = block;
    lines->offset = after;
    return true;
}

bool cache_lines_new(cache_lines *lines, size_t count)
{
    *lines = (cache_lines){0};
    if (!cache_lines_resize(lines, count))
        return false;
    prefer_huge_pages(lines->block, count * CACHE_LINE);
    return true;
}

bool cache_lines_copy(cache_lines *copy, const cache_lines *lines, size_t count)
{
    const void *items = lines->items;
    if (!cache_lines_new(copy, count))
        return false;
    if (items)
        memcpy(copy->items, items, count * CACHE_LINE);
    return true;
}
