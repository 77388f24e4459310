#include "base/buffered_out.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void out_start(out *out, cm_sink sink)
{
    out->sink = sink;
    out->failure = 0;
    out->used = 0;
}

static void send(out *out, const void *bytes, size_t size)
{
    if (!out->failure && size)
        out->failure = out->sink.write(out->sink.context, bytes, size);
}

static void flush(out *out)
{
    send(out, out->buffer, out->used);
    out->used = 0;
}

void out_bytes(out *out, const void *bytes, size_t size)
{
    if (size > sizeof out->buffer - out->used)
        flush(out);
    if (size > sizeof out->buffer) {
        send(out, bytes, size);
    } else if (size) {
        memcpy(out->buffer + out->used, bytes, size);
        out->used += size;
    }
}

void out_text(out *out, const char *text)
{
    out_bytes(out, text, strlen(text));
}

void out_char(out *out, char character)
{
    if (out->used == sizeof out->buffer)
        flush(out);
    out->buffer[out->used++] = character;
}

void out_format(out *out, const char *format, ...)
{
    char small[256];
    va_list list;
    va_start(list, format);
    size_t length = (size_t)vsnprintf(small, sizeof small, format, list);
    va_end(list);
    if (length < sizeof small) {
        out_bytes(out, small, length);
        return;
    }
    char *large = cm_malloc(length + 1);
    if (!large) {
        out->failure = ENOMEM;
        return;
    }
    va_start(list, format);
    (void)vsnprintf(large, length + 1, format, list);
    va_end(list);
    out_bytes(out, large, length);
    cm_free(large);
}

cm_status out_finish(out *out, cm_error *error)
{
    flush(out);
    return out->failure ? error_from_errno(error, out->failure, "cannot write") : CM_OK;
}
