/* Buffered reading from a source, through gzip if the bytes are compressed. */
#ifndef BASE_BUFFERED_IN_H
#define BASE_BUFFERED_IN_H

#include "base/base.h"

typedef struct in {
    cm_source source;
    struct gunzip *gunzip; /* NULL for plain bytes */
    uint8_t *buffer;
    size_t start, end, capacity; /* the bytes from start to end are not yet taken */
    uint64_t offset;             /* of buffer[start] in the uncompressed input */
    uint64_t kept;               /* of the bytes taken, those that the caller says stay in memory */
    cm_error *error;
} in;

/* Call in_close whether or not it succeeds. */
cm_status in_open(in *in, cm_source source, cm_error *error);
/* Makes `size` bytes ready, or as many as are left. Memory grows only as bytes arrive.
 * Gzip is refused if what is ready and `kept` is vast, and out of all proportion to its source. */
cm_status in_fill(in *in, size_t size);
void in_close(in *in);

static inline size_t in_ready(const in *in)
{
    return in->end - in->start;
}

/* Takes ready bytes. They last until the next in_fill. */
static inline const uint8_t *in_take(in *in, size_t size)
{
    ASSERT(size <= in_ready(in));
    in->start += size;
    in->offset += size;
    return in->buffer + in->start - size;
}

typedef struct unread {
    const char *bytes;
    size_t size;
} unread;

/* Uses up `rest`, which must outlast it. */
cm_source memory_source(unread *rest);

#endif
