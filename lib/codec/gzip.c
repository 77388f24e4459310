/* A sink that compresses, by zlib. */
#include "base/zlib_memory.h"
#include "codec/codec.h"

#include <limits.h>

enum {
    GZIP_WRAPPER = 16 + MAX_WBITS,
    MEMORY_LEVEL = 8
};

typedef struct gzip_writer {
    z_stream stream;
    cm_sink sink;
    uint8_t packed[1 << 16];
} gzip_writer;

static int drain(gzip_writer *writer, int flush)
{
    z_stream *stream = &writer->stream;
    int failure = 0;
    do {
        stream->next_out = writer->packed;
        stream->avail_out = sizeof writer->packed;
        (void)deflate(stream, flush); /* fails only on a stream that is misused */
        size_t size = sizeof writer->packed - stream->avail_out;
        if (size)
            failure = writer->sink.write(writer->sink.context, writer->packed, size);
    } while (!failure && !stream->avail_out);
    return failure;
}

static int compress_bytes(void *context, const void *bytes, size_t size)
{
    gzip_writer *writer = context;
    int failure = 0;
    writer->stream.next_in = bytes;
    while (size && !failure) {
        writer->stream.avail_in = (uInt)MIN(size, (size_t)INT_MAX);
        size -= writer->stream.avail_in;
        failure = drain(writer, Z_NO_FLUSH);
    }
    return failure;
}

cm_status gzip_open(cm_sink sink, cm_sink *gzip, cm_error *error)
{
    gzip_writer *writer = cm_calloc(1, sizeof *writer);
    if (writer)
        writer->stream = zlib_stream();
    if (!writer || deflateInit2(&writer->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WRAPPER,
                                MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        cm_free(writer);
        return fail_memory(error);
    }
    writer->sink = sink;
    *gzip = (cm_sink){compress_bytes, writer};
    return CM_OK;
}

cm_status gzip_close(cm_sink gzip, cm_status status, cm_error *error)
{
    gzip_writer *writer = gzip.context;
    int failure = status == CM_OK ? drain(writer, Z_FINISH) : 0;
    (void)deflateEnd(&writer->stream);
    cm_free(writer);
    return failure ? error_from_errno(error, failure, "cannot write") : status;
}
