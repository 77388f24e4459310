#include "text/read_scalar.h"
#include "base/number.h"
#include "base/words.h"
#include "text/write.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

description describe(const node *node)
{
    description said;
    if (node->kind == NODE_SCALAR && node->is_top) /* perhaps a private file, named by mistake */
        (void)snprintf(said.text, sizeof said.text, "plain text");
    else if (node->kind == NODE_SCALAR)
        (void)snprintf(said.text, sizeof said.text, "'%.60s%s'", node->text,
                       strlen(node->text) > 60 ? "..." : "");
    else if (node->kind == NODE_LIST)
        (void)snprintf(said.text, sizeof said.text, "a list of %zu", node->count);
    else
        (void)snprintf(said.text, sizeof said.text, "%s",
                       node->kind == NODE_NULL ? "nothing" : "keys and values");
    return said;
}

static const char *key_of(const field *field)
{
    return field->key ? field->key : "value";
}

cm_status wrong_value(const reader *reader, const node *given, const field *field,
                      const char *wanted)
{
    return fail_at(reader, given, "'%s' must be %s, not %s", key_of(field), wanted,
                   describe(given).text);
}

static cm_status read_bool(const reader *reader, const node *given, const field *field, bool *value)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (same_word(given->text, spellings[i])) {
            *value = i % 2;
            return CM_OK;
        }
    return wrong_value(reader, given, field, "true or false");
}

static cm_status read_number(const reader *reader, const node *given, const field *field,
                             void *value)
{
    bool whole = field->type != FIELD_REAL;
    double number;
    if (!parse_real(given->text, &number) || (whole && number != floor(number)))
        return wrong_value(reader, given, field, whole ? "a whole number" : "a number");
    if (number < field->min || number > field->max)
        return fail_at(reader, given, "'%s' must be from %s to %s, not %s", key_of(field),
                       REAL(field->min), REAL(field->max), given->text);
    if (field->type == FIELD_INT)
        *(int32_t *)value = (int32_t)number;
    else if (field->type == FIELD_LONG)
        *(int64_t *)value = (int64_t)number;
    else
        *(double *)value = number;
    return CM_OK;
}

static cm_status read_heights(const reader *reader, const node *given, const field *field,
                              float face[4])
{
    if (given->kind == NODE_LIST && given->count != 4)
        return wrong_value(reader, given, field, "one height, or four (NW, NE, SE, SW)");
    for (int corner = 0; corner < 4; corner++) {
        const node *height = given->kind == NODE_LIST ? given->items[corner] : given;
        double number;
        if (!parse_real(height->text, &number) || fabs(number) > FLT_MAX)
            return wrong_value(reader, height, field, "a finite number");
        face[corner] = (float)number + 0.0F;
    }
    return CM_OK;
}

static cm_status read_enum(const reader *reader, const node *given, const field *field, int *value)
{
    char choices[300] = "";
    for (int i = 0; field->names[i]; i++)
        if (same_word(given->text, field->names[i])) {
            *value = i;
            return CM_OK;
        }
    for (int i = 0; field->names[i]; i++) {
        size_t used = strlen(choices);
        const char *joint = i == 0 ? "" : field->names[i + 1] ? ", " : " or ";
        (void)snprintf(choices + used, sizeof choices - used, "%s%s", joint, field->names[i]);
    }
    return wrong_value(reader, given, field, choices);
}

static cm_status read_colour(const reader *reader, const node *given, const field *field,
                             uint32_t *value)
{
    const char *digits = given->text + (*given->text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return wrong_value(reader, given, field, "a colour such as \"#8a6844\"");
    *value = (uint32_t)strtoul(digits, NULL, 16);
    return CM_OK;
}

static cm_status check_read(const reader *reader, const node *given, const field *field,
                            const void *value)
{
    cm_status status = field_check(field, value, reader->error);
    if (status != CM_OK) {
        error_prefix(reader->error, "'%s' ", key_of(field));
        blame(reader, given->line, given->column);
    }
    return status;
}

static cm_status read_json(const reader *reader, const node *given, const field *field,
                           const char **value)
{
    cm_buffer json = {0};
    writer writer;
    writer_start(&writer, cm_buffer_sink(&json), false);
    write_node(&writer, field->key, given);
    cm_status status = out_finish(&writer.out, reader->error);
    if (status == CM_OK && !(*value = arena_text(reader->arena, json.bytes)))
        status = fail_memory(reader->error);
    cm_buffer_free(&json);
    return status == CM_OK ? check_read(reader, given, field, (const void *)value) : status;
}

static cm_status read_text(const reader *reader, const node *given, const field *field, void *value)
{
    if (given->kind != NODE_SCALAR)
        return wrong_value(reader, given, field, "text");
    const char *text = arena_text(reader->arena, given->text);
    if (!text)
        return fail_memory(reader->error);
    if (field->type == FIELD_WORD)
        *(word *)value = (word){text, given->line, given->column};
    else
        *(const char **)value = text;
    return check_read(reader, given, field, value);
}

cm_status read_scalar(const reader *reader, const node *given, const field *field, void *value)
{
    switch (field->type) {
    case FIELD_BOOL:
        return read_bool(reader, given, field, value);
    case FIELD_INT:
    case FIELD_LONG:
    case FIELD_REAL:
        return read_number(reader, given, field, value);
    case FIELD_HEIGHTS:
        return read_heights(reader, given, field, value);
    case FIELD_ENUM:
        return read_enum(reader, given, field, value);
    case FIELD_COLOUR:
        return read_colour(reader, given, field, value);
    case FIELD_JSON:
        return read_json(reader, given, field, value);
    default:
        return read_text(reader, given, field, value);
    }
}
