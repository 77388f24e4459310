/* The parts of the map file's reader and writer. The bytes are described in colmap(5). */
#ifndef CODEC_CODEC_H
#define CODEC_CODEC_H

#include "base/arena.h"
#include "base/buffered_in.h"
#include "base/buffered_out.h"
#include "codec/bytes.h"
#include "map/map.h"

#include <inttypes.h>

enum {
    HEADER_SIZE = 28,
    LAYER_ENCODED_LIMIT = 3 + 8 * sizeof(float)
};

/* Takes exactly `size` bytes, or says that the map is cut short within `part`. */
static inline cm_status take_exactly(in *in, size_t size, const char *part, const uint8_t **bytes)
{
    TRY(in_fill(in, size));
    if (in_ready(in) < size)
        return fail(in->error, CM_INVALID, "the map is cut short at byte %" PRIu64 ", in %s",
                    in->offset + in_ready(in), part);
    *bytes = in_take(in, size);
    return CM_OK;
}

/* These read and write what follows the header. */
cm_status schema1_read(in *in, cm_map *map);
void schema1_write(const cm_map *map, out *out);
cm_status schema2_read(in *in, const uint8_t header[HEADER_SIZE], cm_map *map);
cm_status schema2_write(const cm_map *map, const uint8_t header[HEADER_SIZE], out *out,
                        cm_error *error);
/* Refuses a map that holds more than schema 1 can, and says what. */
cm_status schema1_check_fit(const cm_map *map, cm_error *error);

/* One layer, on the face `beneath`. Each gives the position after it. Encoding needs room for
 * LAYER_ENCODED_LIMIT bytes, and decoding gives NULL unless they are just what that would write. */
uint8_t *layer_encode(const cm_layer *layer, const float beneath[4], uint8_t *at);
const uint8_t *layer_decode(const uint8_t *at, const uint8_t *end, const float beneath[4],
                            cm_layer *layer);

/* A chunk's section. x and z are its NW column. */
size_t chunk_encoded_limit(const chunk *chunk);
uint8_t *chunk_encode(const chunk *chunk, int32_t x, int32_t z, uint8_t *at);
/* `next_key` is the least column_key that the chunk may have, and is moved past it. */
cm_status chunk_decode(const uint8_t *payload, size_t size, uint64_t *next_key, cm_map *map,
                       cm_error *error);

typedef struct decoder {
    const uint8_t *at, *end;
    arena arena; /* owns what is decoded */
    const cm_map *map;
    cm_error *error;
} decoder;

void record_encode(const void *record, out *out);
/* Checks the value against its form, but not against the map. */
cm_status record_decode(decoder *decoder, record_kind kind, const void **value);
/* The section of one kind of record. */
cm_status records_decode(const uint8_t *payload, size_t size, record_kind kind, cm_map *map,
                         cm_error *error);

/* Makes a sink that compresses into another. gzip_close ends its data and frees it. */
cm_status gzip_open(cm_sink sink, cm_sink *gzip, cm_error *error);
cm_status gzip_close(cm_sink gzip, cm_status status, cm_error *error);

#endif
