/* The default allocator. It is a file apart, and a member apart in the static library, so that the
 * linker passes it over if a game has its own. */
#include "colmap.h"

#include <stdlib.h>

void *cm_malloc(size_t size)
{
    return malloc(size);
}

void *cm_calloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void *cm_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

void cm_free(void *block)
{
    free(block);
}
