/* Makes a map from a dump. */
#include "map/catalog.h"
#include "map/invariants.h"
#include "text/dump.h"
#include "text/notation.h"
#include "text/read_scalar.h"

#include <stdlib.h>

typedef struct dump_keys {
    int32_t colmap, catalog_version, vertical_bounds;
    size_spec size;
    int64_t seed;
    const node *sections, *columns, *records[RECORD_KINDS];
} dump_keys;

typedef struct section_spec {
    const char *tag, *hex;
} section_spec;

static const field section_fields[] = {
    FIELD(section_spec, tag, FIELD_TEXT, REQUIRED),
    FIELD(section_spec, hex, FIELD_TEXT, REQUIRED),
};
static const form section_form = {FORM("a section", section_spec, section_fields)};

/* A key for each kind of record is added to these. */
static const field dump_fields[] = {
    FIELD(dump_keys, colmap, FIELD_INT, .min = 1, .max = INT32_MAX),
    FIELD(dump_keys, catalog_version, FIELD_INT, .min = 1, .max = INT32_MAX),
    FIELD(dump_keys, size, FIELD_STRUCT, REQUIRED, .form = &size_spec_form),
    FIELD(dump_keys, vertical_bounds, FIELD_INT, .min = 1, .max = CM_MAX_VERTICAL_BOUNDS),
    FIELD(dump_keys, seed, FIELD_LONG, .max = UINT32_MAX),
    FIELD(dump_keys, sections, FIELD_NODE),
    FIELD(dump_keys, columns, FIELD_NODE),
};

typedef struct dump_loader {
    reader reader;
    arena arena;
    cm_map *map;
    record_kind kind; /* of the records being read */
} dump_loader;

typedef cm_status item_reader(void *loader, const node *item);

static cm_status blamed(const dump_loader *loader, const node *item, cm_status status)
{
    if (status != CM_OK)
        blame(&loader->reader, item->line, item->column);
    return status;
}

static cm_status read_dump(const dump_loader *loader, const node *root, dump_keys *value)
{
    static const dump_keys defaults = {.colmap = DUMP_VERSION, .vertical_bounds = 256, .seed = 1};
    field fields[COUNT_OF(dump_fields) + RECORD_KINDS];
    memcpy(fields, dump_fields, sizeof dump_fields);
    for (size_t kind = 0; kind < RECORD_KINDS; kind++)
        fields[COUNT_OF(dump_fields) + kind] =
            (field){.key = record_types[kind].plural,
                    .type = FIELD_NODE,
                    .offset = offsetof(dump_keys, records) + kind * sizeof(node *)};
    /* The version comes first, since a later one may have keys that this one lacks. */
    const node *version = node_find(root, "colmap");
    if (version)
        TRY(read_field(&loader->reader, version, &dump_fields[0], &value->colmap));
    if (version && value->colmap > DUMP_VERSION)
        return blamed(loader, version,
                      fail(loader->reader.error, CM_UNSUPPORTED,
                           "this is a dump of version %d, and this release knows version %d",
                           value->colmap, DUMP_VERSION));
    return read_form(&loader->reader, root,
                     &(form){FORM("a map", dump_keys, fields), .defaults = &defaults}, value);
}

static cm_status read_each(dump_loader *loader, const node *list, const char *key,
                           item_reader *read)
{
    if (list && list->kind != NODE_LIST)
        return wrong_value(&loader->reader, list, &(field){.key = key}, "a list");
    for (size_t i = 0; list && i < list->count; i++)
        TRY(read(loader, list->items[i]));
    return CM_OK;
}

static cm_status add_column(void *context, const node *item)
{
    dump_loader *loader = context;
    cm_error *error = loader->reader.error;
    column_spec spec;
    column column;
    arena_free(&loader->arena);
    TRY(read_form(&loader->reader, item, &column_spec_form, &spec));
    TRY(column_from_spec(&loader->reader, loader->map, &spec, &column));
    if (map_column(loader->map, spec.x, spec.z).count)
        return fail_at(&loader->reader, item, "column %d,%d is given twice", spec.x, spec.z);
    return blamed(loader, item, map_put_column(loader->map, spec.x, spec.z, &column, error));
}

static cm_status add_record(void *context, const node *item)
{
    dump_loader *loader = context;
    const form *form = record_types[loader->kind].form;
    arena_free(&loader->arena);
    void *value = arena_zeroed(&loader->arena, 1, form->size);
    if (!value)
        return fail_memory(loader->reader.error);
    TRY(read_form(&loader->reader, item, form, value));
    if (loader->kind == RECORD_MATERIAL)
        TRY(blamed(loader, item, material_take_number(loader->map, value, loader->reader.error)));
    return blamed(loader, item,
                  map_add_record(loader->map, loader->kind, value, loader->reader.error));
}

static bool is_hex(const char *text)
{
    return !text[strspn(text, "0123456789abcdefABCDEF")] && strlen(text) % 2 == 0;
}

static cm_status add_section(void *context, const node *item)
{
    dump_loader *loader = context;
    section_spec spec;
    TRY(read_form(&loader->reader, item, &section_form, &spec));
    bool numbered =
        strlen(spec.tag) == 10 && strncmp(spec.tag, "0x", 2) == 0 && is_hex(spec.tag + 2);
    if ((!numbered && strlen(spec.tag) != 4) || !is_hex(spec.hex))
        return fail_at(&loader->reader, item,
                       "a section has a 'tag' of four letters, and 'hex' in pairs of digits");
    uint32_t tag = numbered ? (uint32_t)strtoul(spec.tag, NULL, 16) : section_tag(spec.tag);
    if (section_is_known(tag))
        return fail_at(&loader->reader, item, "the tag '%s' is one of colmap's own", spec.tag);
    size_t size = strlen(spec.hex) / 2;
    uint8_t *payload = arena_zeroed(&loader->arena, size, 1);
    if (!payload)
        return fail_memory(loader->reader.error);
    for (size_t i = 0; i < size; i++)
        payload[i] =
            (uint8_t)strtoul((char[]){spec.hex[2 * i], spec.hex[2 * i + 1], '\0'}, NULL, 16);
    return map_add_foreign(loader->map, tag, payload, size, loader->reader.error);
}

static cm_status add_records(dump_loader *loader, const dump_keys *dump, record_kind kind)
{
    const record_type *type = &record_types[kind];
    loader->kind = kind;
    if (!type->key)
        return dump->records[kind] ? add_record(loader, dump->records[kind]) : CM_OK;
    return read_each(loader, dump->records[kind], type->plural, add_record);
}

/* Makes the map, with all that its columns are checked against. */
static cm_status start_map(dump_loader *loader, const node *root, const dump_keys *dump)
{
    cm_header header = {.width = dump->size.width,
                        .height = dump->size.height,
                        .vertical_bounds = dump->vertical_bounds,
                        .catalog_version = (uint32_t)dump->catalog_version};
    TRY(blamed(loader, root, cm_map_new(&header, &loader->map, loader->reader.error)));
    return add_records(loader, dump, RECORD_MATERIAL);
}

static cm_status begin_columns(void *context, const node *root, bool *wanted)
{
    dump_loader *loader = context;
    dump_keys dump;
    *wanted = !loader->map && node_find(root, "size") && node_find(root, "vertical_bounds") &&
              node_find(root, "catalog_version") && node_find(root, "materials");
    if (!*wanted)
        return CM_OK;
    TRY(read_dump(loader, root, &dump));
    return start_map(loader, root, &dump);
}

static cm_status rebuild(dump_loader *loader, document *document)
{
    const node *root;
    dump_keys dump;
    document_tap(document, (list_tap){"columns", begin_columns, add_column, loader});
    TRY(document_only(document, &root, loader->reader.error));
    TRY(read_dump(loader, root, &dump));
    if (!loader->map)
        TRY(start_map(loader, root, &dump));
    loader->map->header.seed = (uint32_t)dump.seed;
    TRY(read_each(loader, dump.columns, "columns", add_column));
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        if (kind != RECORD_MATERIAL)
            TRY(add_records(loader, &dump, kind));
    TRY(read_each(loader, dump.sections, "sections", add_section));
    cm_status status = check_records(loader->map, loader->reader.error);
    return error_within(loader->reader.error, status, "%s: ", loader->reader.name);
}

/* Gives the position after a comment that starts a line, indented or not; or NULL. */
static const char *find_comment(const char *at, const char *end, const char *comment)
{
    size_t length = strlen(comment);
    for (const char *start = at; at < end && (at = memchr(at, '#', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > start && before[-1] == ' ')
            before--;
        if ((before == start || before[-1] == '\n' || before[-1] == '\r') &&
            (size_t)(end - at) >= length && memcmp(at, comment, length) == 0)
            return at + length;
    }
    return NULL;
}

static cm_status check_complete(const char *text, size_t size, const char *name, cm_error *error)
{
    const char *rest = size ? find_comment(text, text + size, DUMP_OPENING) : NULL;
    if (rest && !find_comment(rest, text + size, DUMP_CLOSING))
        return fail(error, CM_INVALID,
                    "%s: the dump is cut short: it lacks its last line, '" DUMP_CLOSING "'", name);
    return CM_OK;
}

cm_status cm_map_rebuild(const char *text, size_t size, const char *name, cm_map **map,
                         cm_error *error)
{
    dump_loader loader = {.reader = {name ? name : "dump", &loader.arena, error}};
    document *document;
    *map = NULL;
    TRY(check_complete(text, size, loader.reader.name, error));
    TRY(document_open(text, size, loader.reader.name, &document, error));
    cm_status status = rebuild(&loader, document);
    document_close(document);
    arena_free(&loader.arena);
    *map = loader.map;
    return map_finish(status, map);
}
