/* Schema 2: checksummed sections, closed by an end section. */
#include "base/vec.h"
#include "codec/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <zlib.h>

enum {
    SECTION_HEAD = 12, /* tag and length */
    CRC_SIZE = 4,
    SEND_SIZE = 1 << 17
};

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

/* ---- Reading ---- */

typedef struct section {
    uint32_t tag;
    const uint8_t *payload;
    size_t size;
} section;

typedef struct loader {
    cm_map *map;
    cm_error *error;
    uint32_t header_crc;
    bool head_seen;
    uint64_t next_chunk; /* the least column_key that it may have */
} loader;

static cm_status take_section(in *in, const cm_map *map, section *section)
{
    const uint8_t *bytes;
    uint64_t offset = in->offset;
    TRY(in_fill(in, SECTION_HEAD));
    if (in_ready(in) < SECTION_HEAD)
        return take_exactly(in, SECTION_HEAD, "or before the start of a section", &bytes);
    uint64_t length = get_u64(in->buffer + in->start + 4);
    if (length > MIN(map->memory_limit, SIZE_MAX / 2))
        return fail(in->error, CM_LIMIT,
                    "the section at byte %" PRIu64 " is damaged, or its %" PRIu64
                    " bytes pass the memory limit (COLMAP_MAX_MEMORY)",
                    offset, length);
    size_t covered = SECTION_HEAD + (size_t)length;
    TRY(take_exactly(in, covered + CRC_SIZE, "a section", &bytes));
    if (checksum(bytes, covered) != get_u32(bytes + covered))
        return fail(in->error, CM_INVALID,
                    "the section at byte %" PRIu64 " is damaged: its checksum is wrong", offset);
    *section = (struct section){get_u32(bytes), bytes + SECTION_HEAD, (size_t)length};
    return CM_OK;
}

static cm_status load_head(loader *loader, const section *section)
{
    if (loader->head_seen || section->tag != section_tag(HEAD_TAG))
        return fail(loader->error, CM_INVALID,
                    "a map has one " HEAD_TAG " section, before the others");
    if (section->size != CRC_SIZE || get_u32(section->payload) != loader->header_crc)
        return fail(loader->error, CM_INVALID, "the header is damaged: its checksum is wrong");
    loader->head_seen = true;
    return CM_OK;
}

static cm_status load_section(loader *loader, const section *section)
{
    if (loader->head_seen && section->tag == section_tag(CHUNK_TAG))
        return chunk_decode(section->payload, section->size, &loader->next_chunk, loader->map,
                            loader->error);
    if (!section_is_known(section->tag))
        return map_add_foreign(loader->map, section->tag, section->payload, section->size,
                               loader->error);
    if (!loader->head_seen || section->tag == section_tag(HEAD_TAG))
        return load_head(loader, section);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        if (section->tag == section_tag(record_types[kind].tag))
            return records_decode(section->payload, section->size, kind, loader->map,
                                  loader->error);
    return section->size ? fail(loader->error, CM_INVALID, "the end section is not empty") : CM_OK;
}

cm_status schema2_read(in *in, const uint8_t header[HEADER_SIZE], cm_map *map)
{
    loader loader = {.map = map, .error = in->error, .header_crc = checksum(header, HEADER_SIZE)};
    section section = {0};
    while (section.tag != section_tag(END_TAG)) {
        uint64_t offset = in->offset;
        TRY(take_section(in, map, &section));
        if (section.tag != section_tag(CHUNK_TAG))
            in->kept += in->offset - offset;
        cm_status status = load_section(&loader, &section);
        TRY(error_within(in->error, status, "section at byte %" PRIu64 ": ", offset));
    }
    TRY(in_fill(in, 1));
    return in_ready(in) ? fail(in->error, CM_INVALID,
                               "more follows the end of the map, at byte %" PRIu64, in->offset)
                        : CM_OK;
}

/* ---- Writing. Whole sections gather in memory, and are sent on in large pieces. ---- */

typedef struct saver {
    VEC(uint8_t) bytes;
    size_t section; /* where the open one starts */
    out *out;
} saver;

static int append(void *context, const void *bytes, size_t size)
{
    saver *saver = context;
    if (!vec_reserve(&saver->bytes, size + CRC_SIZE))
        return ENOMEM;
    memcpy(saver->bytes.items + saver->bytes.count, bytes, size);
    saver->bytes.count += size;
    return 0;
}

/* Makes room for a payload of `room` bytes. False without memory. */
static bool open_section(saver *saver, uint32_t tag, size_t room)
{
    if (!vec_reserve(&saver->bytes, SECTION_HEAD + room + CRC_SIZE))
        return false;
    saver->section = saver->bytes.count;
    put_u32(saver->bytes.items + saver->section, tag);
    saver->bytes.count += SECTION_HEAD;
    return true;
}

static void send_sections(saver *saver)
{
    out_bytes(saver->out, saver->bytes.items, saver->bytes.count);
    saver->bytes.count = 0;
}

static void close_section(saver *saver)
{
    uint8_t *start = saver->bytes.items + saver->section;
    size_t covered = saver->bytes.count - saver->section;
    put_u64(start + 4, covered - SECTION_HEAD);
    put_u32(start + covered, checksum(start, covered));
    saver->bytes.count += CRC_SIZE;
    if (saver->bytes.count >= SEND_SIZE)
        send_sections(saver);
}

static bool save_section(saver *saver, uint32_t tag, const void *payload, size_t size)
{
    if (!open_section(saver, tag, size) || append(saver, payload, size))
        return false;
    close_section(saver);
    return true;
}

static bool save_records(saver *saver, const cm_map *map, record_kind kind)
{
    out payload;
    if (!open_section(saver, section_tag(record_types[kind].tag), 0))
        return false;
    out_start(&payload, (cm_sink){append, saver});
    for (size_t i = 0; i < map_record_count(map, kind); i++)
        record_encode(map_record(map, kind, i), &payload);
    if (out_finish(&payload, NULL) != CM_OK)
        return false;
    close_section(saver);
    return true;
}

static bool save_chunks(saver *saver, const cm_map *map)
{
    store_cursor cursor = cursor_over(&map->store, map_region(map));
    for (const chunk *chunk; !saver->out->failure && (chunk = cursor_next_chunk(&cursor));) {
        if (!open_section(saver, section_tag(CHUNK_TAG), chunk_encoded_limit(chunk)))
            return false;
        uint8_t *end =
            chunk_encode(chunk, cursor.x, cursor.z, saver->bytes.items + saver->bytes.count);
        saver->bytes.count = (size_t)(end - saver->bytes.items);
        close_section(saver);
    }
    return true;
}

cm_status schema2_write(const cm_map *map, const uint8_t header[HEADER_SIZE], out *out,
                        cm_error *error)
{
    saver saver = {.out = out};
    bool saved = save_section(&saver, section_tag(HEAD_TAG),
                              &(uint32_t){checksum(header, HEADER_SIZE)}, CRC_SIZE);
    for (record_kind kind = 0; saved && kind < RECORD_KINDS; kind++)
        saved = !map_record_count(map, kind) || save_records(&saver, map, kind);
    saved = saved && save_chunks(&saver, map);
    for (const foreign_section *section = map->foreign; saved && section; section = section->next)
        saved = save_section(&saver, section->tag, section->payload, section->size);
    saved = saved && save_section(&saver, section_tag(END_TAG), "", 0);
    if (saved)
        send_sections(&saver);
    cm_free(saver.bytes.items);
    return saved ? CM_OK : fail_memory(error);
}
