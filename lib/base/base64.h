/* Bytes as text: the base64 of RFC 4648. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buffered_out.h"

static inline size_t base64_length(size_t size)
{
    return (size + 2) / 3 * 4;
}

void base64_write(out *out, const void *bytes, size_t size);
/* `bytes` has room for three quarters of the text's length. False if it is not base64. */
bool base64_read(const char *text, uint8_t *bytes, size_t *size);

#endif
