/* Maps and catalogs as YAML, JSON and TSV. An item takes one line, so that diffs stay small. */
#include "text/dump.h"
#include "base/number.h"
#include "text/notation.h"
#include "text/write.h"

#include <math.h>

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

static void add_comment(dump_writer *dumper, const char *comment)
{
    if (dumper->writer.yaml)
        out_format(&dumper->writer.out, "\n%s", comment);
}

static void dump_header(dump_writer *dumper, const cm_header *header)
{
    write_int(begin_value(dumper, "colmap"), DUMP_VERSION);
    add_comment(dumper, DUMP_OPENING);
    write_int(begin_value(dumper, "catalog_version"), header->catalog_version);
    writer *writer = begin_value(dumper, "size");
    write_open(writer, '[');
    write_int(writer, header->width);
    write_int(writer, header->height);
    write_close(writer, ']');
    write_int(begin_value(dumper, "vertical_bounds"), header->vertical_bounds);
    write_int(begin_value(dumper, "seed"), header->seed);
}

static void dump_records(dump_writer *dumper, const cm_map *map, record_kind kind)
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
    write_key(writer, "tag");
    write_string(writer, tag);
    write_key(writer, "hex");
    write_literal(writer, "\"");
    for (size_t i = 0; i < section->size; i++) {
        out_char(&writer->out, hex[section->payload[i] >> 4]);
        out_char(&writer->out, hex[section->payload[i] & 15]);
    }
    out_char(&writer->out, '"');
    write_close(writer, '}');
}

static cm_status dump_document(const cm_map *map, cm_region region, dump_writer *dumper,
                               cm_error *error)
{
    dump_header(dumper, &map->header);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        dump_records(dumper, map, kind);
    if (map->foreign) {
        begin_key(dumper, "sections");
        for (const foreign_section *section = map->foreign; section; section = section->next)
            write_foreign(begin_item(dumper), section);
        end_list(dumper);
    }
    begin_key(dumper, "columns");
    for (walk walk = walk_region(&map->store, region);
         !dumper->writer.out.failure && walk_next(&walk);)
        write_column(begin_item(dumper), map, walk.x, walk.z, walk.stack);
    end_list(dumper);
    add_comment(dumper, DUMP_CLOSING);
    return finish(dumper, error);
}

const char *cm_tsv_guard(const char *name)
{
    return *name && strchr("=+-@\"'", *name) ? "'" : "";
}

static cm_status dump_table(const cm_map *map, cm_region region, out *out, cm_error *error)
{
    out_text(out, "x\tz\tindex\ttype\tintegrity\tbottom_nw\tbottom_ne\tbottom_se\tbottom_sw\ttop_"
                  "nw\ttop_ne\ttop_se\ttop_sw\n");
    for (walk walk = walk_region(&map->store, region); !out->failure && walk_next(&walk);)
        for (size_t index = 0; index < walk.stack.count; index++) {
            const cm_layer *layer = &walk.stack.layers[index];
            const char *name = material_of(map, layer)->name;
            out_format(out, "%d\t%d\t%zu\t%s%s\t%d", walk.x, walk.z, index, cm_tsv_guard(name),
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

/* ---- The catalog ---- */

static void list_traits(out *out, const cm_material *material)
{
    const char *traits[][2] = {
        {"burns_to=", material->burns_to},        {"freezes_to=", material->freezes_to},
        {"thaws_to=", material->thaws_to},        {"anchored", material->anchored ? "" : NULL},
        {"hazard", material->hazard ? "" : NULL}, {"natural", material->natural ? "" : NULL},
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
