/* Dumps: a map written as YAML, JSON or TSV, and rebuilt from the first two; and the catalog in the
 * same formats. colmap-dump(5) gives the layout. An item takes one line, to keep diffs small. */
#include "base/number.h"
#include "map/catalog.h"
#include "text/notation.h"
#include "text/write.h"

#include <math.h>
#include <stdlib.h>

enum {
    DUMP_VERSION = 1
};

/* Comments round a YAML dump, since YAML that is cut at a line is still YAML. Other programs pass
 * over them, and one that rewrites the dump drops both. */
#define DUMP_CLOSING "# end of dump"
#define DUMP_OPENING "# whole only with its line \"" DUMP_CLOSING "\""

/* ---- Writing a map ---- */

typedef struct dump_writer {
    writer writer;
    size_t keys, items; /* written so far: at the top, and in the open list */
} dump_writer;

static void begin_key(dump_writer *dumper, const char *key)
{
    writer *writer = &dumper->writer;
    if (!writer->yaml)
        out_char(&writer->out, dumper->keys ? ',' : '{');
    if (!writer->yaml || dumper->keys)
        write_newline(writer);
    out_format(&writer->out, writer->yaml ? "%s:" : "  \"%s\":", key);
    dumper->keys++;
    dumper->items = 0;
}

static writer *begin_value(dump_writer *dumper, const char *key)
{
    begin_key(dumper, key);
    out_char(&dumper->writer.out, ' ');
    return &dumper->writer;
}

static writer *begin_item(dump_writer *dumper)
{
    writer *writer = &dumper->writer;
    if (!writer->yaml)
        out_text(&writer->out, dumper->items ? "," : " [");
    write_newline(writer);
    out_text(&writer->out, writer->yaml ? "  - " : "    ");
    dumper->items++;
    return writer;
}

static void end_list(dump_writer *dumper)
{
    if (!dumper->items)
        out_text(&dumper->writer.out, " []");
    else if (!dumper->writer.yaml)
        out_text(&dumper->writer.out, "\n  ]");
}

static cm_status finish(dump_writer *dumper, cm_error *error)
{
    out_text(&dumper->writer.out, dumper->writer.yaml ? "\n" : "\n}\n");
    return out_finish(&dumper->writer.out, error);
}

static void dump_header(dump_writer *dumper, const cm_header *header)
{
    write_int(begin_value(dumper, "colmap"), DUMP_VERSION);
    out_text(&dumper->writer.out, dumper->writer.yaml ? "\n" DUMP_OPENING : "");
    write_int(begin_value(dumper, "catalog_version"), header->catalog_version);
    write_form(begin_value(dumper, "size"), &size_spec_form,
               &(size_spec){header->width, header->height});
    write_int(begin_value(dumper, "vertical_bounds"), header->vertical_bounds);
    write_int(begin_value(dumper, "seed"), header->seed);
}

/* A column's panels are listed only with its layers. */
static bool is_listed(const void *record, cm_region region)
{
    const cm_column *at = record;
    return record_kind_of(record) != RECORD_PIECES || region_holds(region, at->x, at->z);
}

static void dump_records(dump_writer *dumper, const cm_map *map, record_kind kind, cm_region region)
{
    const record_type *type = &record_types[kind];
    size_t count = map_record_count(map, kind);
    /* Seeing the materials first, even if there are none, lets a reader take columns one by one. */
    if (!count && kind != RECORD_MATERIAL)
        return;
    if (!type->key) {
        write_form(begin_value(dumper, type->plural), type->form, map_record(map, kind, 0));
        return;
    }
    begin_key(dumper, type->plural);
    for (size_t i = 0; i < count; i++)
        if (is_listed(map_record(map, kind, i), region))
            write_form(begin_item(dumper), type->form, map_record(map, kind, i));
    end_list(dumper);
}

static void write_foreign(writer *writer, const foreign_section *section)
{
    static const char hex[] = "0123456789abcdef";
    char tag[12] = "";
    bool printable = true;
    for (int i = 0; i < 4; i++) {
        tag[i] = (char)(section->tag >> 8 * i);
        printable &= tag[i] >= ' ' && tag[i] <= '~';
    }
    if (!printable)
        (void)snprintf(tag, sizeof tag, "0x%08x", section->tag);
    write_open(writer, '{');
    put_text(writer, "tag", tag);
    write_key(writer, "hex");
    write_literal(writer, "\"");
    for (size_t i = 0; i < section->size; i++) {
        out_char(&writer->out, hex[section->payload[i] >> 4]);
        out_char(&writer->out, hex[section->payload[i] & 15]);
    }
    out_char(&writer->out, '"');
    write_close(writer, '}');
}

/* As a column_spec. */
static void write_column(writer *writer, const cm_map *map, const store_cursor *at)
{
    write_open(writer, '{');
    write_key(writer, "x");
    write_int(writer, at->x);
    write_key(writer, "z");
    write_int(writer, at->z);
    open_list(writer, "layers");
    for (size_t i = 0; i < at->stack.count; i++) {
        layer_spec spec = layer_to_spec(map, &at->stack.layers[i]);
        write_form(writer, &layer_spec_form, &spec);
    }
    write_close(writer, ']');
    write_close(writer, '}');
}

static cm_status dump_document(const cm_map *map, cm_region region, dump_writer *dumper,
                               cm_error *error)
{
    dump_header(dumper, &map->header);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        dump_records(dumper, map, kind, region);
    if (map->foreign) {
        begin_key(dumper, "sections");
        for (const foreign_section *section = map->foreign; section; section = section->next)
            write_foreign(begin_item(dumper), section);
        end_list(dumper);
    }
    begin_key(dumper, "columns");
    for (store_cursor cursor = cursor_over(&map->store, region);
         !dumper->writer.out.failure && cursor_next(&cursor);)
        write_column(begin_item(dumper), map, &cursor);
    end_list(dumper);
    out_text(&dumper->writer.out, dumper->writer.yaml ? "\n" DUMP_CLOSING : "");
    return finish(dumper, error);
}

const char *cm_tsv_guard(const char *name)
{
    return *name && strchr("=+-@\"'", *name) ? "'" : "";
}

static cm_status dump_table(const cm_map *map, cm_region region, out *out, cm_error *error)
{
    out_text(out, "x\tz\tindex\ttype\tintegrity\tbottom_nw\tbottom_ne\tbottom_se\tbottom_sw\t"
                  "top_nw\ttop_ne\ttop_se\ttop_sw\n");
    for (store_cursor cursor = cursor_over(&map->store, region);
         !out->failure && cursor_next(&cursor);)
        for (size_t index = 0; index < cursor.stack.count; index++) {
            const cm_layer *layer = &cursor.stack.layers[index];
            const char *name = material_of(map, layer)->name;
            out_format(out, "%d\t%d\t%zu\t%s%s\t%d", cursor.x, cursor.z, index, cm_tsv_guard(name),
                       name, layer->integrity);
            for (int i = 0; i < 8; i++) {
                out_char(out, '\t');
                out_text(out, FLOAT(i < 4 ? layer->bottom[i] : layer->top[i - 4]));
            }
            out_char(out, '\n');
        }
    return out_finish(out, error);
}

cm_status cm_map_dump(const cm_map *map, cm_format format, const cm_region *region, cm_sink sink,
                      cm_error *error)
{
    dump_writer dumper = {.keys = 0};
    cm_region shown = region ? *region : map_region(map);
    TRY(map_check_region(map, shown, CM_INVALID, error));
    writer_start(&dumper.writer, sink, format == CM_FORMAT_YAML);
    if (format == CM_FORMAT_TSV)
        return dump_table(map, shown, &dumper.writer.out, error);
    if (format != CM_FORMAT_YAML && format != CM_FORMAT_JSON)
        return fail(error, CM_INVALID,
                    "a dump is YAML, JSON or TSV; cm_map_view draws a map in text");
    return dump_document(map, shown, &dumper, error);
}

/* ---- Writing the catalog ---- */

static void list_traits(out *out, const cm_material *material)
{
    const char *traits[][2] = {
        {"burns_to=", material->burns_to},        {"freezes_to=", material->freezes_to},
        {"thaws_to=", material->thaws_to},        {"anchored", material->anchored ? "" : NULL},
        {"hazard", material->hazard ? "" : NULL}, {"natural", material->natural ? "" : NULL},
        {"porous", material->porous ? "" : NULL},
    };
    size_t listed = 0;
    for (size_t i = 0; i < material->weak_to.count; i++)
        out_format(out, "%sweak_to=%s", listed++ ? "," : "", material->weak_to.items[i]);
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (traits[i][1])
            out_format(out, "%s%s%s", listed++ ? "," : "", traits[i][0], traits[i][1]);
    out_text(out, listed ? "\n" : "-\n");
}

static void list_row(out *out, bool aligned, const char *const cells[9])
{
    static const int widths[9] = {7, 12, 6, 4, 5, 5, 8, 8, 6};
    for (int i = 0; i < 9; i++)
        out_format(out, "%-*s%c", aligned ? widths[i] : 0, cells[i], aligned ? ' ' : '\t');
}

static void list_material(out *out, bool aligned, const cm_material *material)
{
    char colour[16], name[300];
    (void)snprintf(name, sizeof name, "%s%s", aligned ? "" : cm_tsv_guard(material->name),
                   material->name);
    (void)snprintf(colour, sizeof colour, "#%06x", material->colour);
    list_row(out, aligned,
             (const char *[]){REAL(material->type), name,
                              material->state == CM_STATE_SOLID ? "solid" : "fluid",
                              REAL(material->hp), REAL(material->span),
                              material->cost > 0 ? REAL(material->cost) : "-",
                              isinf(material->opacity) ? "opaque" : REAL(material->opacity), colour,
                              material->glyph});
    list_traits(out, material);
}

cm_status cm_catalog_dump(const cm_map *map, cm_format format, cm_sink sink, cm_error *error)
{
    dump_writer dumper = {.keys = 0};
    out *out = &dumper.writer.out;
    bool aligned = format == CM_FORMAT_TEXT, table = aligned || format == CM_FORMAT_TSV;
    writer_start(&dumper.writer, sink, format == CM_FORMAT_YAML);
    if (table) {
        list_row(out, aligned,
                 (const char *[]){"number", "name", "state", "hp", "span", "cost", "opacity",
                                  "colour", "glyph"});
        out_text(out, "traits\n");
    } else {
        begin_key(&dumper, "materials");
    }
    for (int type = 0; type <= UINT8_MAX; type++) {
        const cm_material *material = cm_map_material(map, type);
        if (material && table)
            list_material(out, aligned, material);
        else if (material)
            write_form(begin_item(&dumper), &material_form, material);
    }
    if (table)
        return out_finish(out, error);
    end_list(&dumper);
    return finish(&dumper, error);
}

/* ---- Rebuilding a map ---- */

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
    FIELD(dump_keys, vertical_bounds, FIELD_INT, IN_METRES, .min = 1,
          .max = CM_MAX_VERTICAL_BOUNDS),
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
        return error_at(&loader->reader, version,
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
    return error_at(&loader->reader, item,
                    map_put_column(loader->map, spec.x, spec.z, &column, error));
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
        TRY(error_at(&loader->reader, item,
                     material_fill_in(loader->map, value, loader->reader.error)));
    return error_at(&loader->reader, item,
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
    TRY(error_at(&loader->reader, root, cm_map_new(&header, &loader->map, loader->reader.error)));
    return add_records(loader, dump, RECORD_MATERIAL);
}

static void take_scale(dump_loader *loader, const node *root)
{
    *loader->reader.scale = scale_of(&default_rules.rules);
    read_scale(&loader->reader, node_find(root, "rules"));
}

/* Columns are streamed if all that they need has come before them. */
static cm_status begin_columns(void *context, const node *root, bool *wanted)
{
    dump_loader *loader = context;
    dump_keys dump;
    *wanted = !loader->map && node_find(root, "size") && node_find(root, "vertical_bounds") &&
              node_find(root, "catalog_version") && node_find(root, "materials");
    if (!*wanted)
        return CM_OK;
    if (node_find(root, "rules")) /* or else they may be yet to come */
        take_scale(loader, root);
    TRY(read_dump(loader, root, &dump));
    return start_map(loader, root, &dump);
}

static cm_status rebuild(dump_loader *loader, document *document)
{
    const node *root;
    dump_keys dump;
    if (loader->reader.scale->awaited)
        document_stream_list(document,
                             (list_handler){"columns", begin_columns, add_column, loader});
    TRY(document_only(document, &root, loader->reader.error));
    if (loader->reader.scale->was_needed)
        return CM_OK;
    take_scale(loader, root);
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

/* Columns are streamed only if the scale is awaited. */
static cm_status load_dump(const char *text, size_t size, const char *name, length_scale *scale,
                           cm_map **map, cm_error *error)
{
    dump_loader loader = {.reader = {name, &loader.arena, error, scale}};
    document *document;
    TRY(document_open(text, size, name, &document, error));
    cm_status status = rebuild(&loader, document);
    document_close(document);
    arena_free(&loader.arena);
    *map = loader.map;
    return status;
}

cm_status cm_map_rebuild(const char *text, size_t size, const char *name, cm_map **map,
                         cm_error *error)
{
    length_scale scale = {.awaited = true};
    name = name ? name : "dump";
    *map = NULL;
    TRY(check_complete(text, size, name, error));
    cm_status status = load_dump(text, size, name, &scale, map, error);
    if (scale.was_needed) { /* by columns that came before any rules */
        cm_map_free(*map);
        *map = NULL;
        status = load_dump(text, size, name, &(length_scale){0}, map, error);
    }
    return map_finish(status, map);
}
