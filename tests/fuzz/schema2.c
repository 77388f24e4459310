/* Map files in schema 2, with their checksums put right so that the changes reach the decoders. */
#include "codec/codec.h"
#include "fuzz.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    SECTION_HEAD = 12,
    CRC_SIZE = 4
};

static void mend_checksums(uint8_t *bytes, size_t size)
{
    for (size_t at = HEADER_SIZE; at + SECTION_HEAD + CRC_SIZE <= size;) {
        uint64_t length = get_u64(bytes + at + 4);
        if (length > size - at - SECTION_HEAD - CRC_SIZE)
            return;
        if (at == HEADER_SIZE && length == CRC_SIZE)
            put_u32(bytes + at + SECTION_HEAD, (uint32_t)crc32_z(0, bytes, HEADER_SIZE));
        size_t covered = SECTION_HEAD + (size_t)length;
        put_u32(bytes + at + covered, (uint32_t)crc32_z(0, bytes + at, covered));
        at += covered + CRC_SIZE;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *bytes = malloc(MAX(size, 1));
    cm_map *map;
    CHECK(bytes);
    memcpy(bytes, data, size);
    mend_checksums(bytes, size);
    if (succeeded(cm_map_load(bytes, size, &map, &error))) {
        check_usable(map);
        succeeded(scene_try(map, &error, "{kind: wait, ticks: 9}"));
        check_sound(map);
        cm_map_free(map);
    }
    free(bytes);
    return 0;
}
