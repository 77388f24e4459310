/* The ready-made sources and sinks. */
#include "base/base.h"
#include "base/vec.h"

#include <errno.h>
#include <string.h>

static ptrdiff_t read_from_file(void *file, void *bytes, size_t size)
{
    size_t got = fread(bytes, 1, size, file);
    if (got == 0 && ferror(file))
        return errno ? -errno : -EIO;
    return (ptrdiff_t)got;
}

static int write_to_file(void *file, const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, file) == size)
        return 0;
    return errno ? errno : EIO;
}

static int write_to_buffer(void *context, const void *bytes, size_t size)
{
    cm_buffer *buffer = context;
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity && !vec_grow(&buffer->bytes, &buffer->capacity, needed, 1))
        return ENOMEM;
    if (size)
        memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return 0;
}

cm_source cm_file_source(FILE *file)
{
    return (cm_source){read_from_file, file};
}

cm_sink cm_file_sink(FILE *file)
{
    return (cm_sink){write_to_file, file};
}

cm_sink cm_buffer_sink(cm_buffer *buffer)
{
    return (cm_sink){write_to_buffer, buffer};
}

void cm_buffer_free(cm_buffer *buffer)
{
    if (!buffer)
        return;
    cm_free(buffer->bytes);
    *buffer = (cm_buffer){0};
}
