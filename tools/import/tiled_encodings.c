/* The encodings of a layer's tiles: an array, CSV, or base64 with zlib, gzip or zstd. */
#include "tiled.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define BLANKS " \t\r\n"

static void check_count(json_node data, size_t found, size_t count)
{
    if (found < count)
        node_fail(data, "ends after %zu of its %zu tiles", found, count);
    if (found > count)
        node_fail(data, "holds more than the %zu tiles that its width and height allow", count);
}

static void read_array(json_node data, uint32_t *tiles, size_t count)
{
    check_count(data, node_count(data), count);
    for (size_t i = 0; i < count; i++) {
        json_int_t gid = json_integer_value(json_array_get(data.value, i));
        bool doubtful =
            gid ? gid < 0 || gid > UINT32_MAX : !json_is_integer(json_array_get(data.value, i));
        tiles[i] = (uint32_t)(doubtful ? node_integer(node_item(data, i), 0, UINT32_MAX) : gid);
    }
}

static void read_csv(json_node data, uint32_t *tiles, size_t count)
{
    const char *text = node_text(data);
    size_t found = 0;
    while (*(text += strspn(text, BLANKS)) && found <= count) {
        char *end;
        unsigned long long gid = strtoull(text, &end, 10);
        end += strspn(end, BLANKS);
        if (*text < '0' || *text > '9' || gid > UINT32_MAX || (*end && *end != ','))
            node_fail(data, "tile %zu is not a tile's number: '%.12s'", found + 1, text);
        if (found < count)
            tiles[found] = (uint32_t)gid;
        found++;
        text = end + (*end == ',');
    }
    check_count(data, found, count);
}

/* These give the bytes that there are, or some number above `size` if they do not fit. */

static size_t unpack_zlib(json_node data, const cm_buffer *packed, void *bytes, size_t size)
{
    enum {
        ZLIB_OR_GZIP = MAX_WBITS + 32
    };
    z_stream stream = {.next_in = (Bytef *)packed->bytes,
                       .avail_in = (uInt)packed->size,
                       .next_out = bytes,
                       .avail_out = (uInt)size + 1};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
        cli_fail("out of memory");
    int result = inflate(&stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        cli_fail("out of memory");
    if (result != Z_STREAM_END && stream.avail_out)
        node_fail(data, "the compressed tiles are damaged: %s",
                  stream.msg ? stream.msg : "cut short");
    inflateEnd(&stream);
    return stream.total_out;
}

static size_t unpack_zstd(json_node data, const cm_buffer *packed, void *bytes, size_t size)
{
    size_t result = ZSTD_decompress(bytes, size, packed->bytes, packed->size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall)
        return size + 1;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        cli_fail("out of memory");
    if (ZSTD_isError(result))
        node_fail(data, "the compressed tiles are damaged: %s", ZSTD_getErrorName(result));
    return result;
}

static size_t unpack(json_node layer, json_node data, const cm_buffer *packed, void *bytes,
                     size_t size)
{
    const char *method = tiled_text(layer, "compression");
    if (!strcasecmp(method, "zlib") || !strcasecmp(method, "gzip"))
        return unpack_zlib(data, packed, bytes, size);
    if (!strcasecmp(method, "zstd"))
        return unpack_zstd(data, packed, bytes, size);
    if (*method)
        node_fail(layer, "unknown compression '%s': use zlib, gzip or zstd", method);
    memcpy(bytes, packed->bytes, packed->size < size ? packed->size : size);
    return packed->size;
}

static void read_base64(json_node layer, json_node data, uint32_t *tiles, size_t count)
{
    cm_buffer packed = node_base64(data);
    size_t size = unpack(layer, data, &packed, tiles, 4 * count);
    check_count(data, size > 4 * count ? count + 1 : size / 4, count);
    cm_buffer_free(&packed);
    const unsigned char *bytes = (const unsigned char *)tiles;
    for (size_t i = 0; i < count; i++, bytes += 4)
        tiles[i] = (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | (uint32_t)bytes[3] << 24;
}

uint32_t *tiled_decode(json_node layer, json_node data, size_t count)
{
    const char *encoding = tiled_text(layer, "encoding");
    uint32_t *tiles = cli_allocate(count + 1, sizeof *tiles); /* the spare one shows an excess */
    if (json_is_array(data.value))
        read_array(data, tiles, count);
    else if (!*encoding || !strcasecmp(encoding, "csv"))
        read_csv(data, tiles, count);
    else if (!strcasecmp(encoding, "base64"))
        read_base64(layer, data, tiles, count);
    else
        node_fail(layer, "unknown encoding '%s': use csv or base64", encoding);
    return tiles;
}
