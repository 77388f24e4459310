#include "text/read.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/words.h"
#include "text/write.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

void blame(const reader *reader, uint32_t line, uint32_t column)
{
    if (line && column)
        error_prefix(reader->error, "%s:%u:%u: ", reader->name, line, column);
    else if (line)
        error_prefix(reader->error, "nested commit %u: ", line);
}

description describe(const node *node)
{
    description said;
    if (node->kind == NODE_SCALAR && node->is_top) /* perhaps a private file, named by mistake */
        (void)snprintf(said.text, sizeof said.text, "plain text");
    else if (node->never_text)
        (void)snprintf(said.text, sizeof said.text, "%s", SPELLING(node));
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

/* ---- Scalars ---- */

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

static bool has_stand_ins(const reader *reader)
{
    return reader->scale && reader->scale->was_needed;
}

/* Gives a length in the unit of its field. A whole number of those is the nearest. */
static cm_status convert_length(const reader *reader, const node *given, const field *field,
                                typed_length typed, double *number)
{
    length_scale scale = reader->scale ? *reader->scale : (length_scale){0};
    bool in_columns = field->flags & IN_COLUMNS;
    *number = typed.amount;
    if (typed.unit == LENGTH_BARE || (in_columns && typed.unit == LENGTH_TILES))
        return CM_OK;
    cm_status status = length_in_metres(typed, scale, number, reader->error);
    if (status == CM_OK && in_columns && scale.cell == 0)
        status = fail(reader->error, CM_INVALID, "the map's 'cell' is not known here");
    if (status != CM_OK && reader->scale && scale.awaited) {
        reader->scale->was_needed = true;
        *number = fmin(fmax(typed.amount, field->min), field->max);
        return CM_OK;
    }
    TRY(error_at(reader, given, error_within(reader->error, status, "'%s': ", key_of(field))));
    *number /= in_columns ? scale.cell : 1;
    *number = field->type == FIELD_INT ? round(*number) : *number;
    return CM_OK;
}

static cm_status read_number(const reader *reader, const node *given, const field *field,
                             void *value)
{
    bool whole = field->type == FIELD_INT || field->type == FIELD_LONG;
    bool is_length = field->flags & (IN_METRES | IN_COLUMNS);
    typed_length typed;
    double number = 0;
    if (field->flags & MAY_BE_UNLIMITED && same_word(given->text, "unlimited")) {
        *(double *)value = INFINITY;
        return CM_OK;
    }
    bool readable = node_length(given, &typed) && (is_length || typed.unit == LENGTH_BARE);
    if (readable)
        TRY(convert_length(reader, given, field, typed, &number));
    if (!readable && is_length)
        return wrong_value(reader, given, field,
                           whole ? "a whole number, " WITH_A_UNIT : "a number, " WITH_A_UNIT);
    if (!readable || (whole && number != floor(number) && !has_stand_ins(reader)))
        return wrong_value(reader, given, field, whole ? "a whole number" : "a number");
    if (number < field->min || number > field->max)
        return fail_at(reader, given, "'%s' must be from %s to %s%s, not %s", key_of(field),
                       REAL(field->min), REAL(field->max),
                       typed.unit == LENGTH_BARE   ? ""
                       : field->flags & IN_COLUMNS ? " tiles"
                                                   : " m",
                       SPELLING(given));
    if (field->type == FIELD_INT)
        *(int32_t *)value = (int32_t)number;
    else if (field->type == FIELD_LONG)
        *(int64_t *)value = (int64_t)number;
    else if (field->type == FIELD_FLOAT)
        *(float *)value = (float)number;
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
        typed_length typed;
        double number = INFINITY;
        if (node_length(height, &typed))
            TRY(convert_length(reader, height, field, typed, &number));
        if (fabs(number) > FLT_MAX)
            return wrong_value(reader, height, field, "a finite number, " WITH_A_UNIT);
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
    return error_at(reader, given, error_within(reader->error, status, "'%s' ", key_of(field)));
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

/* A material, or a length that is kept as it was typed. */
static bool may_spell_a_number(const field *field)
{
    return field->type == FIELD_WORD || field->flags & IN_METRES;
}

static cm_status read_text(const reader *reader, const node *given, const field *field, void *value)
{
    if (given->kind != NODE_SCALAR || (given->never_text && !may_spell_a_number(field)))
        return wrong_value(reader, given, field, "text");
    const char *text = arena_text(reader->arena, SPELLING(given));
    if (!text)
        return fail_memory(reader->error);
    if (field->type == FIELD_WORD)
        *(word *)value = (word){text, given->line, given->column};
    else
        *(const char **)value = text;
    return check_read(reader, given, field, value);
}

/* ---- Keys ---- */

/* Offers each of a form's keys to `guess`, and tells whether one of them is the word itself. */
static bool has_key(const form *form, const char *key, guess *guess)
{
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        if (field->flags & INLINE ? has_key(field->form, key, guess) : same_word(field->key, key))
            return true;
        if (guess && !(field->flags & INLINE))
            guess_offer(guess, field->key);
    }
    return false;
}

/* Adds a form's keys to a list, for messages: "x, z, layers". */
static description add_keys(description list, const form *form)
{
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        size_t used = strlen(list.text);
        if (field->flags & INLINE)
            list = add_keys(list, field->form);
        else
            (void)snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "",
                           field->key);
    }
    return list;
}

#define KEYS_OF(form) (add_keys((description){""}, form).text)

static cm_status unknown_key(const reader *reader, const node *key, const node *value,
                             const form *form)
{
    guess guess = {.typed = key->text};
    bool may_be_a_slip = value->kind == NODE_NULL && key->column; /* in typing YAML */
    if (may_be_a_slip && *key->text >= '0' && *key->text <= '9')
        return fail_at(reader, key,
                       "a comma within {} ends a value: put quotes round it, as in \"3,4\"");
    if (may_be_a_slip && strchr(key->text, ':'))
        return fail_at(reader, key, "in '%s', put a space after the colon", key->text);
    has_key(form, key->text, &guess);
    if (guess.best)
        return fail_at(reader, key, "unknown key '%s' in %s%s", key->text, form->name,
                       guess_hint(&guess));
    return fail_at(reader, key, "unknown key '%s' in %s, which takes %s", key->text, form->name,
                   form->count ? KEYS_OF(form) : "none");
}

/* Whether a whole document is of some other kind: most of its keys are not even near the form's.
 * Messages quote nothing from it, since it may be a private file that another names. */
static bool is_foreign(const node *mapping, const form *form, const char *known_key)
{
    size_t unknown = 0;
    for (size_t i = 0; mapping->is_top && !known_key && i < mapping->count; i++) {
        guess guess = {.typed = node_key(mapping, i)->text};
        unknown += !has_key(form, guess.typed, &guess) && !guess.best &&
                   node_value(mapping, i)->kind != NODE_NULL;
    }
    return 2 * unknown > mapping->count;
}

cm_status check_key_is_new(const reader *reader, const node *mapping, size_t index)
{
    const node *key = node_key(mapping, index);
    for (size_t earlier = 0; earlier < index; earlier++)
        if (same_word(node_key(mapping, earlier)->text, key->text))
            return fail_at(reader, key, "the key '%s' is given twice", key->text);
    return CM_OK;
}

static cm_status check_keys(const reader *reader, const node *mapping, const form *form,
                            const char *known_key)
{
    if (mapping->kind != NODE_MAPPING)
        return fail_at(reader, mapping, "%s is written as keys and values, not as %s", form->name,
                       describe(mapping).text);
    if (same_text(known_key, "*"))
        return CM_OK;
    for (size_t i = 0; i < mapping->count; i++) {
        const node *key = node_key(mapping, i);
        bool known =
            (known_key && same_word(key->text, known_key)) || has_key(form, key->text, NULL);
        if (!known && is_foreign(mapping, form, known_key))
            return fail_at(reader, key, "unknown key: this is not %s, which takes %s", form->name,
                           KEYS_OF(form));
        if (!known)
            return unknown_key(reader, key, node_value(mapping, i), form);
        TRY(check_key_is_new(reader, mapping, i));
    }
    return CM_OK;
}

/* ---- Structs ---- */

static cm_status check_whole(const reader *reader, const node *node, const form *form,
                             const void *value)
{
    const char *problem = form->check && !has_stand_ins(reader) ? form->check(value) : NULL;
    return problem ? fail_at(reader, node, "%s", problem) : CM_OK;
}

/* Either may be typed in the other, but not in itself. One that is wrong is left for its field to
 * complain of. */
static void read_scale_key(const node *given, length_unit itself, length_scale *scale, double *size)
{
    typed_length typed;
    double metres;
    if (given && node_length(given, &typed))
        *size = typed.unit != itself && length_in_metres(typed, *scale, &metres, NULL) == CM_OK
                    ? metres
                    : 0;
}

void read_scale(const reader *reader, const node *rules)
{
    length_scale *scale = reader->scale;
    if (!scale || !rules)
        return;
    read_scale_key(node_find(rules, "inch"), LENGTH_INCHES, scale, &scale->inch);
    read_scale_key(node_find(rules, "cell"), LENGTH_TILES, scale, &scale->cell);
    read_scale_key(node_find(rules, "inch"), LENGTH_INCHES, scale, &scale->inch);
}

static cm_status read_members(const reader *reader, const node *mapping, const form *form,
                              void *value)
{
    ASSERT(!form->given || form->count <= 64);
    if (form->sets_scale)
        read_scale(reader, mapping);
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        void *slot = field_slot(field, value);
        if (field->flags & INLINE) {
            TRY(read_members(reader, mapping, field->form, slot));
            continue;
        }
        const node *given = node_find(mapping, field->key);
        if (given && field->type == FIELD_STRUCT && field->form->is_switch &&
            given->kind == NODE_NULL)
            return fail_at(reader, mapping, "'%s' is empty: give {} to turn it on, or false",
                           field->key);
        if (!given || given->kind == NODE_NULL) {
            if (field->flags & REQUIRED)
                return fail_at(reader, mapping, "%s needs '%s'", form->name, field->key);
            continue;
        }
        TRY(read_field(reader, given, field, slot));
        if (form->given)
            *(uint64_t *)((char *)value + form->given) |= (uint64_t)1 << (field - form->fields);
    }
    return check_whole(reader, mapping, form, value);
}

static cm_status wrong_tuple(const reader *reader, const node *given, const form *form)
{
    return fail_at(reader, given, "%s is written [%s], not as %s", form->name, KEYS_OF(form),
                   describe(given).text);
}

/* "1,2,3", or "32x32". */
static cm_status read_tuple_text(const reader *reader, const node *given, const form *form,
                                 void *value)
{
    const char *at = given->text;
    for (size_t i = 0; i < form->count; i++) {
        char digits[64];
        size_t length = strcspn(at, ",xX");
        if (!length || length >= sizeof digits || (at[length] == '\0') != (i + 1 == form->count))
            return wrong_tuple(reader, given, form);
        node part = *given;
        (void)snprintf(digits, sizeof digits, "%.*s", (int)length, at);
        part.text = digits;
        TRY(read_field(reader, &part, &form->fields[i], field_slot(&form->fields[i], value)));
        at += length + 1;
    }
    return check_whole(reader, given, form, value);
}

static cm_status read_tuple(const reader *reader, const node *given, const form *form, void *value)
{
    if (given->kind == NODE_SCALAR)
        return read_tuple_text(reader, given, form, value);
    if (given->count != form->count)
        return wrong_tuple(reader, given, form);
    for (size_t i = 0; i < form->count; i++)
        TRY(read_field(reader, given->items[i], &form->fields[i],
                       field_slot(&form->fields[i], value)));
    return check_whole(reader, given, form, value);
}

cm_status read_form_except(const reader *reader, const node *node, const form *form,
                           const char *known_key, void *value)
{
    form_init(form, value);
    if (form->tuple && node->kind != NODE_MAPPING)
        return read_tuple(reader, node, form, value);
    TRY(check_keys(reader, node, form, known_key));
    return read_members(reader, node, form, value);
}

cm_status read_form(const reader *reader, const node *node, const form *form, void *value)
{
    return read_form_except(reader, node, form, NULL, value);
}

/* ---- Lists ---- */

static cm_status read_pair(const reader *reader, const node *mapping, size_t index,
                           const form *form, void *value)
{
    ASSERT(form->count == 2);
    const field *key = &form->fields[0], *second = &form->fields[1];
    node name = *node_key(mapping, index);
    name.kind = NODE_SCALAR; /* a key such as ~ is text */
    form_init(form, value);
    TRY(read_field(reader, &name, key, field_slot(key, value)));
    return read_field(reader, node_value(mapping, index), second, field_slot(second, value));
}

/* Whether a node is the list itself, and not the one item of a list of lists. */
static bool is_whole_list(const node *given, const field *item)
{
    bool items_are_lists =
        item->type == FIELD_HEIGHTS || (item->type == FIELD_STRUCT && item->form->tuple);
    double number;
    if (given->kind != NODE_LIST)
        return false;
    return !(items_are_lists && given->count &&
             (given->items[0]->is_number || parse_real(given->items[0]->text, &number)));
}

/* Sorts items that start with a name, and drops repeats. */
static size_t sort_items(char *items, size_t count, size_t size)
{
    size_t kept = 0;
    stable_sort(items, count, size, compare_texts);
    for (size_t i = 0; i < count; i++)
        if (!kept || compare_texts(items + (kept - 1) * size, items + i * size) != 0)
            memmove(items + kept++ * size, items + i * size, size);
    return kept;
}

static cm_status read_list(const reader *reader, const node *given, const field *list_field,
                           void *value)
{
    field item = *list_field->item;
    bool keyed = list_field->flags & KEYED, whole = keyed || is_whole_list(given, &item);
    size_t count = whole ? given->count : 1;
    item.key = list_field->key;
    if (keyed && given->kind != NODE_MAPPING)
        return wrong_value(reader, given, list_field, "keys and values");
    char *items = arena_zeroed(reader->arena, count, item.size);
    if (!items)
        return fail_memory(reader->error);
    for (size_t i = 0; i < count; i++)
        TRY(keyed ? read_pair(reader, given, i, item.form, items + i * item.size)
                  : read_field(reader, whole ? given->items[i] : given, &item,
                               items + i * item.size));
    if (list_field->flags & SORTED)
        count = sort_items(items, count, item.size);
    static const char *const none[] = {"none"};
    any_list list =
        !count && list_field->flags & MAY_BE_NONE ? (any_list){none, 1} : (any_list){items, count};
    memcpy(value, &list, sizeof list);
    return CM_OK;
}

static cm_status read_switch(const reader *reader, const node *given, const field *field,
                             void *value)
{
    form keys = switch_keys(field->form);
    bool *enabled = field_slot(field->form->fields, value);
    form_init(&keys, value);
    if (given->kind == NODE_MAPPING) {
        TRY(read_form(reader, given, &keys, value));
        *enabled = true;
    } else if (read_bool(reader, given, field, enabled) != CM_OK) {
        return wrong_value(reader, given, field, "its settings, such as {}, or false");
    }
    return CM_OK;
}

cm_status read_field(const reader *reader, const node *node, const field *field, void *value)
{
    switch (field->type) {
    case FIELD_STRUCT:
        return field->form->is_switch ? read_switch(reader, node, field, value)
                                      : read_form(reader, node, field->form, value);
    case FIELD_LIST:
        return read_list(reader, node, field, value);
    case FIELD_NODE:
        *(const struct node **)value = node;
        return CM_OK;
    case FIELD_CUSTOM:
        return field->custom->read(reader, node, value);
    case FIELD_BOOL:
        return read_bool(reader, node, field, value);
    case FIELD_INT:
    case FIELD_LONG:
    case FIELD_REAL:
    case FIELD_FLOAT:
        return read_number(reader, node, field, value);
    case FIELD_HEIGHTS:
        return read_heights(reader, node, field, value);
    case FIELD_ENUM:
        return read_enum(reader, node, field, value);
    case FIELD_COLOUR:
        return read_colour(reader, node, field, value);
    case FIELD_JSON:
        return read_json(reader, node, field, value);
    default:
        return read_text(reader, node, field, value);
    }
}

/* ---- Files ---- */

cm_status read_values(const reader *reader, const char *text, size_t size, const char *if_empty,
                      value_reader *read, void *context)
{
    document *document;
    const node *value;
    TRY(document_open(text, size, reader->name, &document, reader->error));
    cm_status status = document_next(document, &value, reader->error);
    if (status == CM_OK && !value && if_empty)
        status = fail(reader->error, CM_INVALID, "%s%s", reader->name, if_empty);
    while (status == CM_OK && value && (status = read(context, reader, value)) == CM_OK)
        status = document_next(document, &value, reader->error);
    document_close(document);
    return status;
}
