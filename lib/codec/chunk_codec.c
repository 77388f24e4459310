/* A chunk's section in schema 2. A face that is level, or lies on the one beneath, is shortened. */
#include "codec/codec.h"

enum {
    CHUNK_HEAD = 4 + CHUNK_COLUMNS, /* x, z and the layer counts */
    LAYER_HEAD = 3,                 /* type, integrity and the counts of heights */
    FACE_SIZE = 4 * sizeof(float)
};

/* Four heights as bits, which compare faster than floats and tell -0 from 0. */
typedef struct face_bits {
    uint64_t north, south;
} face_bits;

static face_bits bits_of(const void *face)
{
    face_bits bits;
    memcpy(&bits, face, sizeof bits);
    return bits;
}

static bool same_bits(face_bits a, face_bits b)
{
    return !((a.north ^ b.north) | (a.south ^ b.south));
}

static face_bits level_bits(uint32_t height)
{
    uint64_t pair = height * 0x100000001u;
    return (face_bits){pair, pair};
}

static unsigned heights_needed(face_bits face)
{
    return same_bits(face, level_bits((uint32_t)face.north)) ? 1 : 4;
}

/* How many heights are stored: the bottom's in the low four bits, the top's in the high four. */
static unsigned heights_stored(face_bits beneath, face_bits bottom, face_bits top)
{
    return (same_bits(bottom, beneath) ? 0 : heights_needed(bottom)) | heights_needed(top) << 4;
}

size_t chunk_encoded_limit(const chunk *chunk)
{
    return CHUNK_HEAD + (size_t)chunk->start[CHUNK_COLUMNS] * LAYER_ENCODED_LIMIT;
}

/* Each face is written whole, and what is not needed is then written over. */
static inline uint8_t *encode_layer(const cm_layer *layer, face_bits beneath, uint8_t *at)
{
    face_bits bottom = bits_of(layer->bottom), top = bits_of(layer->top);
    unsigned heights = heights_stored(beneath, bottom, top);
    at[0] = layer->type;
    at[1] = layer->integrity;
    at[2] = (uint8_t)heights;
    at += LAYER_HEAD;
    memcpy(at, &bottom, FACE_SIZE);
    at += (heights & 15) * sizeof(float);
    memcpy(at, &top, FACE_SIZE);
    return at + (heights >> 4) * sizeof(float);
}

uint8_t *layer_encode(const cm_layer *layer, const float beneath[4], uint8_t *at)
{
    return encode_layer(layer, bits_of(beneath), at);
}

uint8_t *chunk_encode(const chunk *chunk, int32_t x, int32_t z, uint8_t *at)
{
    at = put_u16(put_u16(at, (uint16_t)x), (uint16_t)z);
    for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++)
        *at++ = (uint8_t)chunk_column(chunk, slot).count;
    for (unsigned slot = 0; slot < CHUNK_COLUMNS; slot++) {
        stack stack = chunk_column(chunk, slot);
        face_bits beneath = {0};
        for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
            at = encode_layer(layer, beneath, at);
            beneath = bits_of(layer->top);
        }
    }
    return at;
}

static face_bits decode_face(const uint8_t *at, unsigned heights, face_bits beneath)
{
    return heights == 4 ? bits_of(at) : heights ? level_bits(get_u32(at)) : beneath;
}

/* Moves `beneath` on to the layer's top. */
static inline const uint8_t *decode_layer(const uint8_t *at, const uint8_t *end, face_bits *beneath,
                                          cm_layer *layer)
{
    if (end - at < LAYER_HEAD)
        return NULL;
    unsigned heights = at[2];
    const uint8_t *bottom_at = at + LAYER_HEAD;
    size_t bottom_size = (heights & 15) * sizeof(float),
           size = bottom_size + (heights >> 4) * sizeof(float);
    if ((size_t)(end - bottom_at) < size)
        return NULL;
    face_bits bottom = decode_face(bottom_at, heights & 15, *beneath);
    face_bits top = decode_face(bottom_at + bottom_size, heights >> 4, *beneath);
    if (heights != heights_stored(*beneath, bottom, top))
        return NULL;
    memcpy(layer->bottom, &bottom, FACE_SIZE);
    memcpy(layer->top, &top, FACE_SIZE);
    layer->type = at[0];
    layer->integrity = at[1];
    layer->reserved = 0;
    *beneath = top;
    return bottom_at + size;
}

const uint8_t *layer_decode(const uint8_t *at, const uint8_t *end, const float beneath[4],
                            cm_layer *layer)
{
    face_bits bits = bits_of(beneath);
    return decode_layer(at, end, &bits, layer);
}

static bool decode_columns(const uint8_t *payload, size_t size, chunk *chunk)
{
    const uint8_t *counts = payload + 4, *at = payload + CHUNK_HEAD, *end = payload + size;
    for (unsigned slot = 0; at && slot < CHUNK_COLUMNS; slot++) {
        chunk->start[slot + 1] = (uint16_t)(chunk->start[slot] + counts[slot]);
        cm_layer *layer = chunk->layers + chunk->start[slot];
        face_bits beneath = {0};
        for (size_t count = counts[slot]; at && count--; layer++)
            at = decode_layer(at, end, &beneath, layer);
    }
    return at == end;
}

cm_status chunk_decode(const uint8_t *payload, size_t size, uint64_t *next_key, cm_map *map,
                       cm_error *error)
{
    size_t total = 0;
    for (size_t i = 4; size >= CHUNK_HEAD && i < CHUNK_HEAD; i++)
        total += payload[i];
    if (!total)
        return fail(error, CM_INVALID, "a chunk has no layers");
    int32_t x = get_u16(payload), z = get_u16(payload + 2);
    if (chunk_slot(x, z) || column_key(x, z) < *next_key)
        return fail(error, CM_INVALID,
                    "the chunk at %d,%d is out of order, or not at a multiple of %d", x, z,
                    CHUNK_SIDE);
    *next_key = (uint64_t)column_key(x, z) + 1;
    chunk *chunk = chunk_new(&map->store, total);
    if (!chunk)
        return fail_memory(error);
    if (decode_columns(payload, size, chunk))
        return map_adopt_chunk(map, x, z, chunk, error);
    chunk_release(chunk);
    return fail(error, CM_INVALID,
                "the layers of the chunk at %d,%d are malformed, or not in their shortest form", x,
                z);
}
