#include "commit/restore_commits.h"
#include "base/base64.h"
#include "base/words.h"
#include "edit/delta.h"
#include "map/clock.h"
#include "map/index.h"
#include "map/invariants.h"
#include "text/write.h"
#include "world/settle.h"

/* ---- Checking ---- */

static cm_status check_unchanged(const cm_map *map, const void *record, cm_error *error)
{
    cm_status status = check_record(map, record, error);
    bool hidden = record_kind_of(record) == RECORD_TOKEN && is_hidden_from(record, NO_TEAM);
    return status == CM_INVALID && hidden ? fail(error, status, UNSEEN_OBSTACLE) : status;
}

static cm_status check_all_records(const cm_map *map, cm_error *error)
{
    for (size_t i = 0; i < map_record_count(map, RECORD_TOKEN); i++)
        TRY(check_unchanged(map, map_record(map, RECORD_TOKEN, i), error));
    return check_records(map, error);
}

static cm_status check_whole_map(const cm_map *map, cm_error *error)
{
    for (store_cursor cursor = cursor_over(&map->store, map_region(map)); cursor_next(&cursor);)
        TRY(check_column(map, cursor.x, cursor.z, cursor.stack, error));
    return check_all_records(map, error);
}

/* Those of one kind, on the columns that the substep stored. */
static cm_status check_standing(const edit *edit, record_kind kind)
{
    for (size_t i = 0; map_record_count(edit->map, kind) && i < edit->substep.columns.count; i++) {
        const saved_column *at = &edit->substep.columns.items[i];
        nearby near = nearby_start(edit->map, kind, (cm_region){at->x, at->z, 1, 1});
        for (const void *record; (record = nearby_next(&near));)
            TRY(check_unchanged(edit->map, record, edit->error));
    }
    return CM_OK;
}

/* Checks what the substep did not write, but may have undermined. */
static cm_status check_dependants(const edit *edit, cm_header before)
{
    const cm_map *map = edit->map;
    size_t spawns = map_record_count(map, RECORD_SPAWN);
    bool replaced[RECORD_KINDS] = {0}, changed[RECORD_KINDS] = {0};
    for (size_t i = edit->earlier_changes; i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        if (change.before)
            replaced[record_kind_of(change.before)] = true;
        if (change.after)
            changed[record_kind_of(change.after)] = true;
    }
    if (replaced[RECORD_MATERIAL] || map->header.vertical_bounds < before.vertical_bounds)
        return check_whole_map(map, edit->error);
    if (replaced[RECORD_RULES] || changed[RECORD_RULES] || changed[RECORD_MATERIAL] ||
        replaced[RECORD_BIOME] || replaced[RECORD_TOWN] || changed[RECORD_TOWN] ||
        changed[RECORD_ROAD] || replaced[RECORD_TEAM])
        return check_all_records(map, edit->error);
    TRY(check_standing(edit, RECORD_TOKEN));
    TRY(check_standing(edit, RECORD_LINK));
    /* A gap among the spawns shows in the number of the last. */
    return replaced[RECORD_SPAWN] && spawns
               ? check_record(map, cm_map_spawn(map, spawns - 1), edit->error)
               : CM_OK;
}

/* Nothing settles after a substep that wrote verbatim, so this refuses whatever it left unsound.
 * `before` is the header that the substep found. */
static cm_status close_verbatim_substep(edit *edit, cm_header before, bool keep_knowledge)
{
    TRY(as_refusal(edit, check_dependants(edit, before)));
    if (!keep_knowledge)
        TRY(observe(edit));
    return edit_close_substep(edit);
}

/* ---- Applying ---- */

cm_status restore_delta(edit *edit, const uint8_t *delta, size_t size)
{
    ASSERT(!edit->substep.columns.count);
    cm_header before = edit->map->header;
    TRY(delta_write(edit, delta, size));
    return close_verbatim_substep(edit, before, true);
}

static cm_status restore_packed(edit *edit, const char *text)
{
    size_t size;
    uint8_t *delta = cm_malloc(strlen(text) / 4 * 3 + 1);
    if (!delta)
        return fail_memory(edit->error);
    cm_status status = base64_read(text, delta, &size) ? delta_write(edit, delta, size)
                                                       : refuse(edit, "'packed' is not base64");
    cm_free(delta);
    return status;
}

static cm_status restore_records(edit *edit, const restore_arguments *restore)
{
    for (size_t i = 0; i < restore->remove.count; i++) {
        const record_spec *spec = &restore->remove.items[i];
        const void *record = map_find(edit->map, spec->kind, spec->key);
        if (record)
            TRY(edit_remove_record(edit, record));
    }
    for (size_t i = 0; i < restore->records.count; i++)
        TRY(edit_put_record(edit, restore->records.items[i].kind, restore->records.items[i].value));
    return restore->tick < 0
               ? CM_OK
               : edit_put_record(edit, RECORD_CLOCK, &(clock_record){.tick = restore->tick});
}

static cm_status apply_restore(edit *edit, const void *arguments)
{
    const restore_arguments *restore = arguments;
    cm_header *header = &edit->map->header, before = *header;
    column column;
    TRY(edit_settle(edit)); /* what came before it in a batch */
    if (restore->packed)
        TRY(restore_packed(edit, restore->packed));
    if (restore->seed >= 0)
        header->seed = (uint32_t)restore->seed;
    if (restore->vertical_bounds)
        header->vertical_bounds = restore->vertical_bounds;
    TRY(restore_records(edit, restore));
    for (size_t i = 0; i < restore->columns.count; i++) {
        const column_spec *spec = &restore->columns.items[i];
        TRY(column_from_spec(&edit->reader, edit->map, spec, &column));
        TRY(edit_store_column(edit, spec->x, spec->z, &column));
    }
    return close_verbatim_substep(edit, before, restore->packed || restore->keep_knowledge);
}

/* ---- Records as text: {token: {...}} to store one, {token: KEY} to remove it ---- */

static cm_status read_kind(const reader *reader, const node *given, record_kind *kind)
{
    if (given->kind != NODE_MAPPING || given->count != 1)
        return fail_at(reader, given, "a record is written under its kind, as in {token: ...}");
    const node *name = node_key(given, 0);
    guess guess = {.typed = name->text};
    for (*kind = 0; *kind < RECORD_KINDS; ++*kind) {
        if (same_word(name->text, record_types[*kind].singular))
            return CM_OK;
        guess_offer(&guess, record_types[*kind].singular);
    }
    return fail_at(reader, name, "unknown kind of record '%s'%s", name->text, guess_hint(&guess));
}

static cm_status read_stored(const reader *reader, const node *given, void *slot)
{
    record_spec *spec = slot;
    TRY(read_kind(reader, given, &spec->kind));
    const form *form = record_types[spec->kind].form;
    void *value = arena_zeroed(reader->arena, 1, form->size);
    spec->value = value;
    return value ? read_form(reader, node_value(given, 0), form, value)
                 : fail_memory(reader->error);
}

static void write_stored(writer *writer, const void *slot)
{
    const record_spec *spec = slot;
    write_open(writer, '{');
    write_key(writer, record_types[spec->kind].singular);
    write_form(writer, record_types[spec->kind].form, spec->value);
    write_close(writer, '}');
}

typedef struct key_spec {
    int32_t x, z; /* first, as in a cm_column */
    double y;
    record_key key;
    bool only;
} key_spec;

static const field floor_fields[] = {
    FIELD(key_spec, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(key_spec, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(key_spec, y, FIELD_REAL, REQUIRED | IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS),
};
static const form floor_form = {FORM("a floor", key_spec, floor_fields), .tuple = true};

static const field pair_fields[] = {
    FIELD_AS("number", key_spec, key.number, FIELD_LONG, REQUIRED, .max = CM_MAX_TEAMS - 1),
    FIELD_AS("label", key_spec, key.name, FIELD_LABEL, REQUIRED),
};
static const form pair_form = {FORM("a team and a label", key_spec, pair_fields), .tuple = true};

static const field by_pair = {.key = "a team and a label",
                              .type = FIELD_STRUCT,
                              .form = &pair_form},
                   by_long_number =
                       FIELD_AS("a number", key_spec, key.number, FIELD_LONG, .max = 0x1p53),
                   by_floor = {.key = "a floor", .type = FIELD_STRUCT, .form = &floor_form},
                   by_column = {.key = "a column", .type = FIELD_STRUCT, .form = &column_form},
                   by_number =
                       FIELD_AS("a number", key_spec, key.number, FIELD_LONG, .max = INT32_MAX),
                   by_name = FIELD_AS("a name", key_spec, key.name, FIELD_NAME),
                   by_nothing =
                       FIELD_AS("a map's only record of its kind", key_spec, only, FIELD_BOOL);

/* Only a flame on all floors has a height. */
static const field *key_field(record_kind kind, bool has_height)
{
    if (kind == RECORD_FLAME)
        return has_height ? &by_floor : &by_column;
    if (kind == RECORD_LAST_SEEN || kind == RECORD_MEMORY)
        return kind == RECORD_MEMORY ? &by_long_number : &by_pair;
    if (record_is_numbered(kind))
        return &by_number;
    if (record_types[kind].key == place_key)
        return &by_column;
    return record_types[kind].key ? &by_name : &by_nothing;
}

static cm_status read_removed(const reader *reader, const node *given, void *slot)
{
    record_spec *spec = slot;
    key_spec key = {0};
    TRY(read_kind(reader, given, &spec->kind));
    const node *value = node_value(given, 0);
    const field *field = key_field(spec->kind, value->kind != NODE_SCALAR && value->count == 3);
    TRY(read_field(reader, value, field, field_slot(field, &key)));
    if (field == &by_nothing && !key.only)
        return fail_at(reader, given, "write true to remove the %s",
                       record_types[spec->kind].singular);
    if (field == &by_floor)
        key.key = flame_key(&(flame){key.x, key.z, .all_floors = true, .y = key.y});
    spec->key = field == &by_column ? numbered(column_key(key.x, key.z)) : key.key;
    return CM_OK;
}

static void write_removed(writer *writer, const void *slot)
{
    const record_spec *spec = slot;
    flame at = flame_with_key(spec->key); /* which serves for any column */
    const field *field = key_field(spec->kind, at.all_floors);
    key_spec key = {at.x, at.z, at.y, spec->key, true};
    write_open(writer, '{');
    write_key(writer, record_types[spec->kind].singular);
    write_field(writer, field, field_in(field, &key));
    write_close(writer, '}');
}

static const custom_field stored_field = {read_stored, write_stored},
                          removed_field = {read_removed, write_removed};

static const field restore_fields[] = {
    FIELD(restore_arguments, seed, FIELD_LONG, .max = UINT32_MAX, .help = "the map's seed"),
    FIELD(restore_arguments, vertical_bounds, FIELD_INT, IN_METRES, .min = 1,
          .max = CM_MAX_VERTICAL_BOUNDS, .help = "the greatest height allowed"),
    FIELD(restore_arguments, tick, FIELD_LONG, .max = MAX_TICK, .help = "the map's tick"),
    FIELD(restore_arguments, remove, FIELD_LIST,
          .item = ITEM(record_spec, FIELD_CUSTOM, .custom = &removed_field),
          .help = "such as [{token: scout}, {flame: [3,4]}]"),
    FIELD(restore_arguments, records, FIELD_LIST,
          .item = ITEM(record_spec, FIELD_CUSTOM, .custom = &stored_field),
          .help = "such as [{token: {...}}], each as in a dump"),
    FIELD(restore_arguments, columns, FIELD_LIST,
          .item = ITEM(column_spec, FIELD_STRUCT, .form = &column_spec_form),
          .help = "whole columns, as in a dump"),
    FIELD(restore_arguments, packed, FIELD_TEXT, .help = "changes as a log holds them"),
    FIELD(restore_arguments, keep_knowledge, FIELD_BOOL, .help = "the teams do not look again"),
};
const form restore_form = {FORM("restore", restore_arguments, restore_fields),
                           .defaults = &(const restore_arguments){.seed = -1, .tick = -1}};

const commit_kind restore_kind = {
    .name = "restore",
    .form = &restore_form,
    .apply = apply_restore,
    .summary = "set columns, records and the tick verbatim; nothing falls",
    .example = "{kind: restore, columns: [{x: 0, z: 0, layers: []}]}",
};

/* ---- undo and redo, which a history takes before they get here ---- */

static cm_status apply_without_history(edit *edit, const void *arguments)
{
    (void)arguments;
    return refuse(edit, "it needs a history, and cannot be part of another commit");
}

static const field no_fields[1];

const commit_kind undo_kind = {
    .name = "undo",
    .form = &(const form){.name = "undo", .size = 1, .fields = no_fields},
    .apply = apply_without_history,
    .summary = "take back the last commit that still stands, collapse and all",
    .example = "{kind: undo}",
};

const commit_kind redo_kind = {
    .name = "redo",
    .form = &(const form){.name = "redo", .size = 1, .fields = no_fields},
    .apply = apply_without_history,
    .summary = "bring back what the last undo took",
    .example = "{kind: redo}",
};
