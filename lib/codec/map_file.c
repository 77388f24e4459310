/* The header that both schemas share, and the choice between them. */
#include "codec/codec.h"
#include "map/invariants.h"

static const char magic[4] = {'C', 'M', 'A', 'P'};

enum {
    USUAL_SCHEMA = 2,
    LATEST_SCHEMA = 3
};

/* Schema 3 is laid out as 2 is. Its number keeps a map from a reader that would skip the sections
 * of its panels, lights or knowledge, and so let units through its walls or give a team all. */
static uint32_t schema_number(const cm_map *map, uint32_t layout)
{
    bool is_later = false;
    for (record_kind kind = RECORD_PIECES; kind <= RECORD_MEMORY; kind++)
        is_later |= map_record_count(map, kind) > 0;
    return layout > 1 ? USUAL_SCHEMA + is_later : 1;
}

static cm_status read_header(in *in, uint8_t header[HEADER_SIZE])
{
    const uint8_t *bytes;
    TRY(in_fill(in, HEADER_SIZE));
    if (!in_ready(in))
        return fail(in->error, CM_INVALID, "the input is empty");
    if (memcmp(in->buffer + in->start, magic, MIN(in_ready(in), sizeof magic)) != 0)
        return fail(in->error, CM_INVALID, "not a map: it does not start with CMAP");
    TRY(take_exactly(in, HEADER_SIZE, "the header", &bytes));
    memcpy(header, bytes, HEADER_SIZE);
    return CM_OK;
}

static int32_t get_size(const uint8_t *bytes)
{
    return (int32_t)MIN(get_u32(bytes), (uint32_t)INT32_MAX);
}

static cm_status read_map(in *in, cm_map **map)
{
    uint8_t bytes[HEADER_SIZE];
    TRY(read_header(in, bytes));
    uint32_t schema = get_u32(bytes + 4);
    cm_header header = {.catalog_version = get_u32(bytes + 8),
                        .seed = get_u32(bytes + 12),
                        .width = get_size(bytes + 16),
                        .height = get_size(bytes + 20),
                        .vertical_bounds = get_size(bytes + 24)};
    if (schema < 1 || schema > LATEST_SCHEMA)
        return fail(in->error, schema ? CM_UNSUPPORTED : CM_INVALID,
                    "the map has schema version %u, and this release knows versions 1 to %d",
                    schema, LATEST_SCHEMA);
    TRY(check_header(&header, in->error));
    TRY(cm_map_new(&header, map, in->error));
    TRY(schema == 1 ? schema1_read(in, *map) : schema2_read(in, bytes, *map));
    if (schema != schema_number(*map, schema))
        return fail(in->error, CM_INVALID,
                    "a map is of schema 3 if it has panels, lights or teams, and only then");
    return check_records(*map, in->error);
}

cm_status cm_map_read(cm_source source, cm_map **map, cm_error *error)
{
    in in;
    *map = NULL;
    cm_status status = in_open(&in, source, error);
    if (status == CM_OK)
        status = read_map(&in, map);
    in_close(&in);
    return map_finish(status, map);
}

cm_status cm_map_load(const void *bytes, size_t size, cm_map **map, cm_error *error)
{
    return cm_map_read(memory_source(&(unread){bytes, size}), map, error);
}

void cm_save_options_init(cm_save_options *options, size_t size)
{
    static const cm_save_options defaults = {.schema = USUAL_SCHEMA};
    options_init(options, size, &defaults, sizeof defaults);
}

static cm_status write_map(const cm_map *map, int schema, cm_sink sink, cm_error *error)
{
    const cm_header *from = &map->header;
    const uint32_t numbers[] = {schema_number(map, (uint32_t)schema),
                                from->catalog_version,
                                from->seed,
                                (uint32_t)from->width,
                                (uint32_t)from->height,
                                (uint32_t)from->vertical_bounds};
    uint8_t header[HEADER_SIZE];
    out out;
    put_bytes(put_bytes(header, magic, sizeof magic), numbers, sizeof numbers);
    out_start(&out, sink);
    out_bytes(&out, header, sizeof header);
    if (schema == 1)
        schema1_write(map, &out);
    else
        TRY(schema2_write(map, header, &out, error));
    return out_finish(&out, error);
}

cm_status cm_map_write(const cm_map *map, const cm_save_options *options, cm_sink sink,
                       cm_error *error)
{
    cm_save_options save;
    cm_sink gzip;
    cm_save_options_init(&save, sizeof save);
    TRY(options_take(&save, options, error));
    if (save.schema < 1 || save.schema > USUAL_SCHEMA)
        return fail(error, CM_INVALID, "the schema is 1 or %d, not %d", USUAL_SCHEMA, save.schema);
    if (save.schema == 1 && !save.lossy)
        TRY(schema1_check_fit(map, error));
    if (!save.gzip)
        return write_map(map, save.schema, sink, error);
    TRY(gzip_open(sink, &gzip, error));
    return gzip_close(gzip, write_map(map, save.schema, gzip, error), error);
}
