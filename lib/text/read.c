/* Reads mappings and lists. Single values are read in text/read_scalar.c. */
#include "text/read.h"
#include "base/number.h"
#include "base/words.h"
#include "text/read_scalar.h"

#include <stdlib.h>

void blame(const reader *reader, uint32_t line, uint32_t column)
{
    if (line)
        error_prefix(reader->error, "%s:%u:%u: ", reader->name, line, column);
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

enum {
    KEY_LIST_SIZE = 400
};

static void list_keys(const form *form, char list[KEY_LIST_SIZE])
{
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        size_t used = strlen(list);
        if (field->flags & INLINE)
            list_keys(field->form, list);
        else
            (void)snprintf(list + used, KEY_LIST_SIZE - used, "%s%s", used ? ", " : "", field->key);
    }
}

static cm_status unknown_key(const reader *reader, const node *key, const node *value,
                             const form *form)
{
    guess guess = {.typed = key->text};
    char list[KEY_LIST_SIZE] = "";
    if (value->kind == NODE_NULL && *key->text >= '0' && *key->text <= '9')
        return fail_at(reader, key,
                       "a comma within {} ends a value: put quotes round it, as in \"3,4\"");
    if (value->kind == NODE_NULL && strchr(key->text, ':'))
        return fail_at(reader, key, "in '%s', put a space after the colon", key->text);
    has_key(form, key->text, &guess);
    if (guess.best)
        return fail_at(reader, key, "unknown key '%s' in %s%s", key->text, form->name,
                       guess_hint(&guess));
    list_keys(form, list);
    return fail_at(reader, key, "unknown key '%s' in %s, which takes %s", key->text, form->name,
                   *list ? list : "none");
}

/* Whether a whole document is of some other kind: most of its keys are not even near the form's. */
static bool is_foreign(const node *mapping, const form *form, const char *known_key)
{
    size_t strange = 0;
    for (size_t i = 0; mapping->is_top && !known_key && i < mapping->count; i++) {
        guess guess = {.typed = node_key(mapping, i)->text};
        strange += !has_key(form, guess.typed, &guess) && !guess.best &&
                   node_value(mapping, i)->kind != NODE_NULL;
    }
    return 2 * strange > mapping->count;
}

/* Nothing is quoted from it, since it may be a private file that another names. */
static cm_status refuse_foreign(const reader *reader, const node *key, const form *form)
{
    char list[KEY_LIST_SIZE] = "";
    list_keys(form, list);
    return fail_at(reader, key, "unknown key: this is not %s, which takes %s", form->name, list);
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
        if (!(known_key && same_word(key->text, known_key)) && !has_key(form, key->text, NULL))
            return is_foreign(mapping, form, known_key)
                       ? refuse_foreign(reader, key, form)
                       : unknown_key(reader, key, node_value(mapping, i), form);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (same_word(node_key(mapping, earlier)->text, key->text))
                return fail_at(reader, key, "the key '%s' is given twice", key->text);
    }
    return CM_OK;
}

/* ---- Structs ---- */

static cm_status check_whole(const reader *reader, const node *node, const form *form,
                             const void *value)
{
    const char *problem = form->check ? form->check(value) : NULL;
    return problem ? fail_at(reader, node, "%s", problem) : CM_OK;
}

static cm_status read_members(const reader *reader, const node *mapping, const form *form,
                              void *value)
{
    for (const field *field = form->fields; field < form->fields + form->count; field++) {
        void *slot = field_slot(field, value);
        if (field->flags & INLINE) {
            TRY(read_members(reader, mapping, field->form, slot));
            continue;
        }
        const node *given = node_find(mapping, field->key);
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
    char list[KEY_LIST_SIZE] = "";
    list_keys(form, list);
    return fail_at(reader, given, "%s is written [%s], not as %s", form->name, list,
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
    return !(items_are_lists && given->count && parse_real(given->items[0]->text, &number));
}

/* Sorts items that start with a name, and drops repeats. */
static size_t sort_items(char *items, size_t count, size_t size)
{
    size_t kept = 0;
    qsort(items, count, size, compare_texts);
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

cm_status read_field(const reader *reader, const node *node, const field *field, void *value)
{
    switch (field->type) {
    case FIELD_STRUCT:
        return read_form(reader, node, field->form, value);
    case FIELD_LIST:
        return read_list(reader, node, field, value);
    case FIELD_NODE:
        *(const struct node **)value = node;
        return CM_OK;
    case FIELD_CUSTOM:
        return field->custom->read(reader, node, value);
    default:
        return read_scalar(reader, node, field, value);
    }
}
