#include "base/buffered_in.h"
#include "base/vec.h"
#include "base/zlib_memory.h"

#include <string.h>

enum {
    READ_SIZE = 1 << 17,
    GZIP_ONLY = 16 + MAX_WBITS,
    MOST_SWELLING = 100,
    FREE_SHARE = 16 /* this part of the memory limit may swell without bound */
};

/* zlib's gzread would do this, but it reads only from a file descriptor. */
struct gunzip {
    z_stream stream;
    uint8_t *packed;
    size_t capacity;
    uint64_t allowance; /* of unpacked bytes in memory */
    bool within_member;
};

static cm_status read_plain(in *in, void *bytes, size_t size, size_t *got)
{
    ptrdiff_t result = in->source.read(in->source.context, bytes, size);
    *got = result < 0 ? 0 : (size_t)result;
    return result < 0 ? error_from_errno(in->error, (int)-result, "cannot read") : CM_OK;
}

/* Zeros after a member are padding, as a tape or a block device leaves. */
static cm_status inflate_some(in *in)
{
    z_stream *stream = &in->gunzip->stream;
    for (; !in->gunzip->within_member && stream->avail_in && !*stream->next_in; stream->avail_in--)
        stream->next_in++;
    if (!stream->avail_in)
        return CM_OK;
    int result = inflate(stream, Z_NO_FLUSH);
    in->gunzip->within_member = result != Z_STREAM_END;
    if (result == Z_STREAM_END)
        result = inflateReset(stream);
    if (result == Z_MEM_ERROR)
        return fail_memory(in->error);
    if (result != Z_OK)
        return fail(in->error, CM_INVALID, "the gzip data is damaged: %s",
                    stream->msg ? stream->msg : "it cannot be unpacked");
    return CM_OK;
}

static cm_status read_gzip(in *in, void *bytes, size_t size, size_t *got)
{
    struct gunzip *gunzip = in->gunzip;
    z_stream *stream = &gunzip->stream;
    stream->next_out = bytes;
    stream->avail_out = (uInt)MIN(size, (size_t)READ_SIZE);
    if (in->kept + in_ready(in) > gunzip->allowance)
        return fail(in->error, CM_LIMIT,
                    "the gzip data swells past the limit of %d times its size "
                    "(unpack it first, or raise COLMAP_MAX_MEMORY)",
                    MOST_SWELLING);
    while (stream->next_out == bytes) {
        if (!stream->avail_in) {
            TRY(read_plain(in, gunzip->packed, gunzip->capacity, got));
            if (!*got && gunzip->within_member)
                return fail(in->error, CM_INVALID, "the gzip data is cut short");
            if (!*got)
                return CM_OK;
            stream->next_in = gunzip->packed;
            stream->avail_in = (uInt)*got;
            gunzip->allowance += (uint64_t)*got * MOST_SWELLING;
        }
        TRY(inflate_some(in));
    }
    *got = (size_t)(stream->next_out - (Bytef *)bytes);
    return CM_OK;
}

/* What has been read so far turns out to be compressed. */
static cm_status start_gzip(in *in)
{
    uint64_t limit;
    TRY(memory_limit(&limit, in->error));
    struct gunzip *gunzip = in->gunzip = cm_calloc(1, sizeof *gunzip);
    if (!gunzip)
        return fail_memory(in->error);
    gunzip->stream = zlib_stream();
    gunzip->stream.next_in = gunzip->packed = in->buffer;
    gunzip->stream.avail_in = (uInt)in->end;
    gunzip->capacity = in->capacity;
    gunzip->allowance = limit / FREE_SHARE + (uint64_t)in->end * MOST_SWELLING;
    in->buffer = NULL;
    in->start = in->end = in->capacity = 0;
    return inflateInit2(&gunzip->stream, GZIP_ONLY) == Z_OK ? CM_OK : fail_memory(in->error);
}

cm_status in_open(in *in, cm_source source, cm_error *error)
{
    *in = (struct in){.source = source, .error = error};
    TRY(in_fill(in, 2));
    bool gzip = in_ready(in) >= 2 && in->buffer[0] == 0x1F && in->buffer[1] == 0x8B;
    return gzip ? start_gzip(in) : CM_OK;
}

cm_status in_fill(in *in, size_t size)
{
    if (in_ready(in) >= size)
        return CM_OK;
    if (in->start) {
        memmove(in->buffer, in->buffer + in->start, in_ready(in));
        in->end -= in->start;
        in->start = 0;
    }
    for (size_t got = 1; got && in->end < size; in->end += got) {
        if (in->end == in->capacity &&
            !vec_grow(&in->buffer, &in->capacity, in->end + READ_SIZE, 1))
            return fail_memory(in->error);
        TRY((in->gunzip ? read_gzip : read_plain)(in, in->buffer + in->end, in->capacity - in->end,
                                                  &got));
    }
    return CM_OK;
}

void in_close(in *in)
{
    if (in->gunzip) {
        (void)inflateEnd(&in->gunzip->stream);
        cm_free(in->gunzip->packed);
        cm_free(in->gunzip);
    }
    cm_free(in->buffer);
}

static cm_status append_all(in *in, cm_buffer *buffer)
{
    cm_sink sink = cm_buffer_sink(buffer);
    uint64_t limit;
    size_t size;
    TRY(memory_limit(&limit, in->error));
    do {
        TRY(in_fill(in, 1));
        size = in_ready(in);
        TRY(memory_check(buffer->size + size, limit, "the text", in->error));
        if (sink.write(sink.context, in_take(in, size), size) != 0)
            return fail_memory(in->error);
        in->kept += size;
    } while (size);
    return CM_OK;
}

cm_status cm_buffer_read(cm_buffer *buffer, cm_source source, cm_error *error)
{
    in in;
    cm_status status = in_open(&in, source, error);
    if (status == CM_OK)
        status = append_all(&in, buffer);
    in_close(&in);
    return status;
}

static ptrdiff_t read_memory(void *context, void *bytes, size_t size)
{
    unread *rest = context;
    size = MIN(size, rest->size);
    if (size) {
        memcpy(bytes, rest->bytes, size);
        *rest = (unread){rest->bytes + size, rest->size - size};
    }
    return (ptrdiff_t)size;
}

cm_source memory_source(unread *rest)
{
    return (cm_source){read_memory, rest};
}
