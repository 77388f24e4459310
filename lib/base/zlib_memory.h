/* zlib, with its memory from our allocator. */
#ifndef BASE_ZLIB_MEMORY_H
#define BASE_ZLIB_MEMORY_H

#include "base/base.h"

#define ZLIB_CONST
#include <zlib.h>

static inline void *zlib_allocate(void *context, uInt count, uInt size)
{
    (void)context;
    return cm_calloc(count, size);
}

static inline void zlib_free(void *context, void *block)
{
    (void)context;
    cm_free(block);
}

static inline z_stream zlib_stream(void)
{
    return (z_stream){.zalloc = zlib_allocate, .zfree = zlib_free};
}

#endif
