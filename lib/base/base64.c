#include "base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_write(out *out, const void *bytes, size_t size)
{
    for (const uint8_t *at = bytes; size; at += 3) {
        size_t count = MIN(size, 3U);
        uint32_t group = 0;
        char text[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)at[i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            text[i] = digits[group >> (18 - 6 * i) & 63];
        out_bytes(out, text, sizeof text);
        if (!(size -= count))
            break;
    }
}

bool base64_read(const char *text, uint8_t *bytes, size_t *size)
{
    size_t length = strspn(text, digits), padding = strspn(text + length, "=");
    uint32_t bits = 0;
    *size = 0;
    if (text[length + padding] || padding > 2 || (length + padding) % 4)
        return false;
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        if (i % 4)
            bytes[(*size)++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
    }
    return true;
}
