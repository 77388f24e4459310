#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        cli_fail("out of memory");
    return memory;
}

void json_start(void)
{
    json_set_alloc_funcs(allocate, free);
}

char *json_text(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    if (!text)
        cli_fail("out of memory");
    json_decref(value);
    return text;
}

static bool nests_within(json_t *value, int levels)
{
    if (!levels)
        return !json_is_array(value) && !json_is_object(value);
    for (size_t i = 0, count = json_array_size(value); i < count; i++)
        if (!nests_within(json_array_get(value, i), levels - 1))
            return false;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (!nests_within(json_object_iter_value(at), levels - 1))
            return false;
    return true;
}

json_node node_parse(const char *file, const cm_buffer *text)
{
    const char *bytes = import_utf8(file, text);
    size_t size = text->size ? text->size - (size_t)(bytes - text->bytes) : 0;
    size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_error_t error;
    json_t *root = json_loadb(bytes, size, flags, &error);
    if (!root && json_error_code(&error) == json_error_numeric_overflow) /* past 64 bits */
        root = json_loadb(bytes, size, flags | JSON_DECODE_INT_AS_REAL, &error);
    char *quotation = root ? NULL : strstr(error.text, " near '"); /* it may be a private file */
    if (quotation && json_error_code(&error) != json_error_duplicate_key)
        *quotation = '\0';
    if (!root && json_error_code(&error) != json_error_stack_overflow)
        cli_fail("%s:%d:%d: bad JSON: %s", file, error.line, error.column, error.text);
    if (!root || !nests_within(root, IMPORT_MAX_DEPTH))
        cli_fail("%s: nested deeper than the limit of %d levels", file, IMPORT_MAX_DEPTH);
    return (json_node){.value = json_is_null(root) ? NULL : root, .file = file};
}

void node_fail(json_node node, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cli_fail("%s: %s%s%s", node.file, node.path, *node.path ? ": " : "", cause);
}

void node_apply_text(json_node node, cm_map *map, const char *commit)
{
    cm_error error;
    if (import_try(map, commit, &error) != CM_OK)
        node_fail(node, "%s", import_cause(&error));
}

void node_apply(json_node node, cm_map *map, json_t *keys)
{
    char *commit = json_text(keys);
    node_apply_text(node, map, commit);
    free(commit);
}

bool node_try(json_node node, cm_map *map, json_t *keys)
{
    char *commit = json_text(json_incref(keys));
    cm_error error;
    cm_status status = import_try(map, commit, &error);
    if (status != CM_OK && status != CM_REFUSED)
        node_fail(node, "%s", import_cause(&error));
    free(commit);
    return status == CM_OK;
}

static _Noreturn void expected(json_node node, const char *wanted)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",      [JSON_FALSE] = "false",
    };
    const json_t *value = node_required(node).value;
    if (json_is_string(value))
        node_fail(node, "expected %s, but found '%.40s'", wanted, json_string_value(value));
    node_fail(node, "expected %s, but found %s", wanted, kinds[json_typeof(value)]);
}

static void extend_path(json_node *node, const char *text)
{
    strncat(node->path, text, sizeof node->path - strlen(node->path) - 1);
}

json_node node_member(json_node object, const char *key)
{
    if (object.value && !json_is_object(object.value))
        expected(object, "an object");
    json_node member = object;
    if (*member.path)
        extend_path(&member, ".");
    extend_path(&member, key);
    json_t *value = json_object_get(object.value, key);
    member.value = json_is_null(value) ? NULL : value;
    return member;
}

size_t node_count(json_node array)
{
    if (array.value && !json_is_array(array.value))
        expected(array, "an array");
    return json_array_size(array.value);
}

json_node node_item(json_node array, size_t index)
{
    json_node item = array;
    size_t used = strlen(item.path);
    snprintf(item.path + used, sizeof item.path - used, "[%zu]", index);
    json_t *value = index < node_count(array) ? json_array_get(array.value, index) : NULL;
    item.value = json_is_null(value) ? NULL : value;
    return item;
}

json_node node_required(json_node node)
{
    if (!node.value)
        node_fail(node, "is missing");
    return node;
}

const char *node_text(json_node node)
{
    if (!json_is_string(node.value))
        expected(node, "text");
    if (strlen(json_string_value(node.value)) < json_string_length(node.value))
        node_fail(node, "the text holds a NUL character");
    return json_string_value(node.value);
}

double node_real(json_node node)
{
    if (json_is_number(node.value))
        return json_number_value(node.value);
    const char *text = json_is_string(node.value) ? node_text(node) : "";
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        expected(node, "a number");
    return value;
}

int64_t node_integer(json_node node, int64_t min, int64_t max)
{
    double value = node_real(node);
    if (value != floor(value) || value < (double)min || value > (double)max || value >= 0x1p63)
        node_fail(node, "expected a whole number from %" PRId64 " to %" PRId64 ", but found %.15g",
                  min, max, value);
    return (int64_t)value;
}

bool node_truth(json_node node)
{
    if (json_is_boolean(node.value))
        return json_is_true(node.value);
    if (json_is_number(node.value))
        return node_integer(node, 0, 1);
    const char *text = json_is_string(node.value) ? node_text(node) : "";
    bool yes = !strcasecmp(text, "true") || !strcmp(text, "1");
    if (!yes && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0)
        expected(node, "true or false");
    return yes;
}

cm_buffer node_base64(json_node node)
{
    cm_buffer bytes;
    size_t bad = cli_from_base64(node_text(node), &bytes);
    if (bad)
        node_fail(node, "bad base64 at character %zu", bad);
    return bytes;
}
