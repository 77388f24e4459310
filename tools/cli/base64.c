/* Base64, in which battle maps and Tiled maps hold pictures and tiles. */
#include "cli.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *cli_to_base64(const void *bytes, size_t size)
{
    const uint8_t *in = bytes;
    char *text = cli_allocate((size + 2) / 3 * 4 + 1, 1), *out = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? in[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    return text;
}

size_t cli_from_base64(const char *text, cm_buffer *bytes)
{
    uint8_t worth[256] = {0}; /* plus one */
    for (uint8_t i = 0; i < 64; i++)
        worth[(uint8_t)digits[i]] = i + 1;
    *bytes = (cm_buffer){.capacity = strlen(text) / 4 * 3 + 3};
    bytes->bytes = cli_allocate(bytes->capacity, 1);
    uint32_t bits = 0, held = 0;
    bool padded = false;
    for (const char *at = text; *at; at++) {
        if (worth[(uint8_t)*at] && !padded) {
            bits = bits << 6 | (worth[(uint8_t)*at] - 1U);
            held += 6;
            if (held >= 8)
                bytes->bytes[bytes->size++] = (char)(bits >> (held -= 8));
        } else if (*at == '=')
            padded = true;
        else if (!strchr(" \t\r\n", *at))
            return (size_t)(at - text) + 1;
    }
    return 0;
}
