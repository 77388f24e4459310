#include "text/write.h"
#include "base/canonical_json.h"
#include "base/number.h"
#include "base/words.h"
#include "map/air_place.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define DATA_KEY "data"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

void writer_start(writer *writer, cm_sink sink, bool yaml)
{
    out_start(&writer->out, sink);
    writer->yaml = yaml;
    writer->after_value = false;
}

static void begin_value(writer *writer)
{
    if (writer->after_value)
        out_text(&writer->out, writer->yaml ? ", " : ",");
    writer->after_value = true;
}

void write_open(writer *writer, char bracket)
{
    ASSERT(bracket == '{' || bracket == '[');
    begin_value(writer);
    out_char(&writer->out, bracket);
    writer->after_value = false;
}

void write_close(writer *writer, char bracket)
{
    ASSERT(bracket == '}' || bracket == ']');
    out_char(&writer->out, bracket);
    writer->after_value = true;
}

void write_newline(writer *writer)
{
    out_char(&writer->out, '\n');
    writer->after_value = false;
}

void write_literal(writer *writer, const char *literal)
{
    begin_value(writer);
    out_text(&writer->out, literal);
}

/* True of a word that every YAML reader takes as text without quotes. */
static bool is_plain_word(const char *text)
{
    static const char *const special[] = {"null", "true", "false", "yes", "no",
                                          "on",   "off",  "y",     "n"};
    if (!strspn(text, LETTERS) || text[strspn(text, LETTERS DIGITS "-")])
        return false;
    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (same_word(text, special[i]))
            return false;
    return true;
}

static void write_quoted(out *out, const char *text)
{
    uint32_t code;
    out_char(out, '"');
    for (size_t length; *text; text += MAX(length, 1U)) {
        length = utf8_next(text, &code);
        if (code == '"' || code == '\\' || code == '\n')
            out_format(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (!length || json_escapes(code))
            out_format(out, "\\u%04x", length ? code : 0xFFFD);
        else
            out_bytes(out, text, length);
    }
    out_char(out, '"');
}

void write_string(writer *writer, const char *text)
{
    begin_value(writer);
    if (writer->yaml && is_plain_word(text))
        out_text(&writer->out, text);
    else
        write_quoted(&writer->out, text);
}

void write_key(writer *writer, const char *key)
{
    write_string(writer, key);
    out_text(&writer->out, writer->yaml ? ": " : ":");
    writer->after_value = false;
}

void write_int(writer *writer, int64_t value)
{
    write_literal(writer, fixed_text((double)value, 0).text);
}

/* YAML 1.1 takes 1e-9 for text, and 1.0e-9 for a number. */
static void write_number(writer *writer, const char *text)
{
    size_t whole = strcspn(text, ".e");
    begin_value(writer);
    out_bytes(&writer->out, text, whole);
    if (writer->yaml && text[whole] == 'e')
        out_text(&writer->out, ".0");
    out_text(&writer->out, text + whole);
}

void write_real(writer *writer, double value)
{
    write_number(writer, REAL(value));
}

/* One number if the face is level, else four. */
static void write_heights(writer *writer, const float face[4])
{
    if (face_is_level(face)) {
        write_number(writer, FLOAT(face[0]));
        return;
    }
    write_open(writer, '[');
    for (int corner = 0; corner < 4; corner++)
        write_number(writer, FLOAT(face[corner]));
    write_close(writer, ']');
}

static void write_scalar(writer *writer, const node *node)
{
    if (!node->quoted && is_json_number(node->text))
        write_literal(writer, node->text);
    else if (!node->quoted && (same_word(node->text, "true") || same_word(node->text, "false")))
        write_literal(writer, same_word(node->text, "true") ? "true" : "false");
    else
        write_string(writer, node->text);
}

/* ---- The core schema of YAML 1.2 ---- */

static bool is_one_of(const char *text, const char *a, const char *b, const char *c)
{
    return strcmp(text, a) == 0 || strcmp(text, b) == 0 || strcmp(text, c) == 0;
}

/* 0x1F or 0o17. */
static bool write_radix_number(writer *writer, const char *text)
{
    bool hex = strncmp(text, "0x", 2) == 0;
    if ((!hex && strncmp(text, "0o", 2) != 0) || !text[2] ||
        text[2 + strspn(text + 2, hex ? DIGITS "abcdefABCDEF" : "01234567")])
        return false;
    errno = 0;
    unsigned long long value = strtoull(text + 2, NULL, hex ? 16 : 8);
    if (errno)
        return false;
    begin_value(writer);
    out_format(&writer->out, "%llu", value);
    return true;
}

/* Respells what JSON forbids: +1, 007, .5 and 5. */
static bool write_decimal_number(writer *writer, const char *text)
{
    const char *whole = text + (*text == '+' || *text == '-');
    const char *point = whole + strspn(whole, DIGITS), *fraction = point + (*point == '.');
    const char *exponent = fraction + strspn(fraction, DIGITS), *end = exponent;
    if (*end == 'e' || *end == 'E') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end = strspn(end, DIGITS) ? end + strspn(end, DIGITS) : exponent;
    }
    if (*end || (point == whole && exponent == fraction))
        return false;
    whole += strspn(whole, "0");
    write_literal(writer, *text == '-' ? "-" : "");
    out_text(&writer->out, whole == point ? "0" : "");
    out_bytes(&writer->out, whole, (size_t)(exponent - whole));
    out_text(&writer->out, *point == '.' && exponent == fraction ? "0" : "");
    out_text(&writer->out, exponent);
    return true;
}

/* JSON has no infinity or NaN, so .inf and .nan stay text. */
static void write_core_scalar(writer *writer, const char *text)
{
    if (!*text || strcmp(text, "~") == 0 || is_one_of(text, "null", "Null", "NULL"))
        write_literal(writer, "null");
    else if (is_one_of(text, "true", "True", "TRUE"))
        write_literal(writer, "true");
    else if (is_one_of(text, "false", "False", "FALSE"))
        write_literal(writer, "false");
    else if (!write_radix_number(writer, text) && !write_decimal_number(writer, text))
        write_string(writer, text);
}

/* ---- Nodes and forms ---- */

static void write_tree(writer *writer, const node *node, bool is_data)
{
    bool mapping = node->kind == NODE_MAPPING;
    if (node->is_number) {
        bool whole = fabs(node->number) <= 0x1p53 && node->number == floor(node->number);
        write_literal(writer, (whole ? fixed_text(node->number, 0) : real_text(node->number)).text);
    } else if (node->kind <= NODE_SCALAR && is_data && !node->quoted && !node->version_1_rules) {
        write_core_scalar(writer, node->text);
    } else if (node->kind == NODE_NULL) {
        write_literal(writer, "null");
    } else if (node->kind == NODE_SCALAR) {
        write_scalar(writer, node);
    } else {
        write_open(writer, mapping ? '{' : '[');
        for (size_t i = 0; i < node->count; i++) {
            const char *key = mapping ? node_key(node, i)->text : "";
            if (mapping)
                write_key(writer, key);
            write_tree(writer, mapping ? node_value(node, i) : node->items[i],
                       is_data || same_word(key, DATA_KEY));
        }
        write_close(writer, mapping ? '}' : ']');
    }
}

void write_node(writer *writer, const char *key, const node *node)
{
    write_tree(writer, node, key && same_word(key, DATA_KEY));
}

cm_status cm_text_to_json(const char *text, size_t size, const char *name, cm_sink sink,
                          cm_error *error)
{
    document *document;
    const node *root;
    TRY(document_open(text, size, name, &document, error));
    cm_status status = document_only(document, &root, error);
    if (status == CM_OK) {
        writer writer;
        writer_start(&writer, sink, false);
        write_node(&writer, NULL, root);
        status = out_finish(&writer.out, error);
    }
    document_close(document);
    return status;
}

static void write_list(writer *writer, const field *field, any_list list)
{
    bool keyed = field->flags & KEYED;
    write_open(writer, keyed ? '{' : '[');
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list_item(field, &list, i);
        if (keyed) {
            const struct field *second = &field->item->form->fields[1];
            write_key(writer, text_of(item));
            write_field(writer, second, field_in(second, item));
        } else {
            write_field(writer, field->item, item);
        }
    }
    write_close(writer, keyed ? '}' : ']');
}

static void write_colour(writer *writer, uint32_t colour)
{
    char text[16];
    (void)snprintf(text, sizeof text, "#%06x", colour);
    write_string(writer, text);
}

void write_field(writer *writer, const field *field, const void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        write_literal(writer, *(const bool *)value ? "true" : "false");
        break;
    case FIELD_INT:
        write_int(writer, *(const int32_t *)value);
        break;
    case FIELD_LONG:
        write_int(writer, *(const int64_t *)value);
        break;
    case FIELD_REAL:
        if (field->flags & MAY_BE_UNLIMITED && *(const double *)value == INFINITY)
            write_string(writer, "unlimited");
        else
            write_real(writer, *(const double *)value);
        break;
    case FIELD_FLOAT:
        write_number(writer, FLOAT(*(const float *)value));
        break;
    case FIELD_ENUM:
        write_string(writer, field->names[*(const int *)value]);
        break;
    case FIELD_COLOUR:
        write_colour(writer, *(const uint32_t *)value);
        break;
    case FIELD_JSON:
        write_literal(writer, text_of(value));
        break;
    case FIELD_STRUCT:
        if (is_switched_off(field->form, value))
            write_literal(writer, "false");
        else if (field->form->is_switch)
            write_form(writer, (form[]){switch_keys(field->form)}, value);
        else
            write_form(writer, field->form, value);
        break;
    case FIELD_LIST:
        write_list(writer, field, list_of(value));
        break;
    case FIELD_HEIGHTS:
        write_heights(writer, value);
        break;
    case FIELD_NODE:
        write_node(writer, field->key, *(const node *const *)value);
        break;
    case FIELD_CUSTOM:
        ASSERT(field->custom->write);
        field->custom->write(writer, value);
        break;
    default:
        write_string(writer, text_of(value));
    }
}

void write_members(writer *writer, const form *form, const void *value)
{
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        if (field->flags & INLINE) {
            write_members(writer, field->form, field_in(field, value));
        } else if (field->flags & REQUIRED || !form_at_default(form, field, value)) {
            write_key(writer, field->key);
            write_field(writer, field, field_in(field, value));
        }
    }
}

void write_form(writer *writer, const form *form, const void *value)
{
    write_open(writer, form->tuple ? '[' : '{');
    if (form->tuple)
        for (size_t i = 0; i < form->count; i++)
            write_field(writer, &form->fields[i], field_in(&form->fields[i], value));
    else
        write_members(writer, form, value);
    write_close(writer, form->tuple ? ']' : '}');
}

/* ---- JSON Lines ---- */

void answer_start(writer *writer, cm_sink sink)
{
    writer_start(writer, sink, false);
    write_open(writer, '{');
}

cm_status answer_finish(writer *writer, cm_error *error)
{
    write_close(writer, '}');
    write_newline(writer);
    return out_finish(&writer->out, error);
}

void put_text(writer *writer, const char *key, const char *text)
{
    if (!text)
        return;
    write_key(writer, key);
    write_string(writer, text);
}

void put_real(writer *writer, const char *key, double value)
{
    write_key(writer, key);
    if (isfinite(value))
        write_real(writer, value);
    else
        write_literal(writer, "null");
}

void put_surface(writer *writer, cm_surface at)
{
    put_real(writer, "x", at.x);
    put_real(writer, "z", at.z);
    if (is_air(at)) {
        write_key(writer, "air");
        write_number(writer, FLOAT((float)air_height(at)));
    } else if (at.layer >= 0) {
        put_real(writer, "layer", at.layer);
    }
}

void open_list(writer *writer, const char *key)
{
    write_key(writer, key);
    write_open(writer, '[');
}

void open_object(writer *writer, const char *key)
{
    write_key(writer, key);
    write_open(writer, '{');
}
