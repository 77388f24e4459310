/* Records in schema 2: the number and value of each field that is not at its default, then 0. */
#include "codec/codec.h"

static size_t scalar_size(const field *field)
{
    return field->type == FIELD_BOOL || field->type == FIELD_ENUM ? 1 : field->size;
}

/* ---- Writing ---- */

static void encode_struct(const form *form, const void *value, out *out);

static void encode_count(size_t count, out *out)
{
    out_bytes(out, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void encode_value(const field *field, const void *value, out *out)
{
    if (field->type == FIELD_STRUCT) {
        encode_struct(field->form, value, out);
    } else if (field->type == FIELD_LIST) {
        any_list list = list_of(value);
        encode_count(list.count, out);
        for (size_t i = 0; i < list.count; i++)
            encode_value(field->item, list_item(field, &list, i), out);
    } else if (field_holds_text(field)) {
        encode_count(strlen(text_of(value)), out);
        out_text(out, text_of(value));
    } else {
        out_bytes(out, &(uint64_t){field_bits(field, value)}, scalar_size(field));
    }
}

static void encode_struct(const form *form, const void *value, out *out)
{
    for (size_t i = 0; i < form->count; i++) {
        const field *field = &form->fields[i];
        if (!form_at_default(form, field, value)) {
            out_char(out, (char)(i + 1));
            encode_value(field, field_in(field, value), out);
        }
    }
    out_char(out, 0);
}

void record_encode(const void *record, out *out)
{
    encode_struct(record_type_of(record)->form, record, out);
}

/* ---- Reading ---- */

static cm_status decode_struct(decoder *decoder, const form *form, void *value);
static cm_status decode_value(decoder *decoder, const field *field, void *value);

static cm_status check_left(const decoder *decoder, size_t size)
{
    return size <= (size_t)(decoder->end - decoder->at)
               ? CM_OK
               : fail(decoder->error, CM_INVALID, "a record runs past the end of its section");
}

static cm_status decode_bytes(decoder *decoder, void *bytes, size_t size)
{
    TRY(check_left(decoder, size));
    memcpy(bytes, decoder->at, size);
    decoder->at += size;
    return CM_OK;
}

/* Reads a count and makes room for as many items and one more. Each takes a byte at least. */
static cm_status decode_room(decoder *decoder, size_t item_size, uint32_t *count, char **items)
{
    TRY(decode_bytes(decoder, count, sizeof *count));
    TRY(check_left(decoder, *count));
    TRY(map_check_bytes(decoder->map, decoder->arena.total + (uint64_t)*count * item_size,
                        decoder->error));
    *items = arena_zeroed(&decoder->arena, (size_t)*count + 1, item_size);
    return *items ? CM_OK : fail_memory(decoder->error);
}

static cm_status decode_text(decoder *decoder, char **text)
{
    uint32_t length;
    TRY(decode_room(decoder, 1, &length, text));
    TRY(decode_bytes(decoder, *text, length));
    return strlen(*text) == length ? CM_OK
                                   : fail(decoder->error, CM_INVALID, "a text holds a NUL byte");
}

static cm_status decode_list(decoder *decoder, const field *item, void *value)
{
    uint32_t count;
    char *items;
    TRY(decode_room(decoder, item->size, &count, &items));
    for (size_t i = 0; i < count; i++)
        TRY(decode_value(decoder, item, items + i * item->size));
    memcpy(value, &(any_list){items, count}, sizeof(any_list));
    return CM_OK;
}

static cm_status decode_value(decoder *decoder, const field *field, void *value)
{
    uint64_t bits = 0;
    if (field->type == FIELD_STRUCT)
        return decode_struct(decoder, field->form, value);
    if (field->type == FIELD_LIST)
        return decode_list(decoder, field->item, value);
    if (field_holds_text(field))
        return decode_text(decoder, value);
    TRY(decode_bytes(decoder, &bits, scalar_size(field)));
    if (field->type == FIELD_BOOL && bits > 1)
        return fail(decoder->error, CM_INVALID, "'%s' is neither 0 nor 1", field->key);
    memcpy(value, &bits, field->size);
    return CM_OK;
}

static cm_status decode_struct(decoder *decoder, const form *form, void *value)
{
    form_init(form, value);
    for (uint8_t number, last = 0;; last = number) {
        TRY(decode_bytes(decoder, &number, 1));
        if (!number)
            return CM_OK;
        if (number > form->count)
            return fail(decoder->error, CM_UNSUPPORTED,
                        "%s has a field number %d, which this release does not know", form->name,
                        number);
        const field *field = &form->fields[number - 1];
        TRY(decode_value(decoder, field, field_slot(field, value)));
        if (number <= last || form_at_default(form, field, value))
            return fail(decoder->error, CM_INVALID,
                        "'%s' is out of order, or stored at its default", field->key);
    }
}

cm_status record_decode(decoder *decoder, record_kind kind, const void **value)
{
    const form *form = record_types[kind].form;
    void *made = arena_zeroed(&decoder->arena, 1, form->size);
    *value = made;
    if (!made)
        return fail_memory(decoder->error);
    TRY(decode_struct(decoder, form, made));
    return form_check(form, made, decoder->error);
}

static cm_status add_record(decoder *decoder, record_kind kind, cm_map *map)
{
    const record_type *type = &record_types[kind];
    size_t count = map_record_count(map, kind);
    const void *value;
    TRY(record_decode(decoder, kind, &value));
    if (record_is_implied(kind, value) ||
        (count && type->key && table_rank(map->tables.of[kind], type->key(value)) < count))
        return fail(decoder->error, CM_INVALID,
                    "a record is repeated, out of order or all defaults");
    return map_add_record(map, kind, value, decoder->error);
}

cm_status records_decode(const uint8_t *payload, size_t size, record_kind kind, cm_map *map,
                         cm_error *error)
{
    decoder decoder = {.at = payload, .end = payload + size, .map = map, .error = error};
    cm_status status;
    if (map_record_count(map, kind))
        return fail(error, CM_INVALID, "the section is repeated");
    do {
        status = add_record(&decoder, kind, map);
        arena_free(&decoder.arena);
    } while (status == CM_OK && decoder.at < decoder.end);
    return status;
}
