#include "edit/edit.h"
#include "edit/effects.h"
#include "map/invariants.h"

#include <stdlib.h>

void cm_apply_options_init(cm_apply_options *options, size_t size)
{
    options_init(options, size, &(cm_apply_options){0}, sizeof *options);
}

void edit_begin(edit *edit, cm_map *map, const char *file_name, cm_error *error)
{
    *edit = (struct edit){.map = map, .error = error, .reader = {file_name, &edit->scratch, error}};
    edit->saved_header = map->header;
    cm_apply_options_init(&edit->options, sizeof edit->options);
}

cm_status edit_close_step(edit *edit)
{
    for (; edit->earlier_changes < edit->changes.count; edit->earlier_changes++) {
        const void *record = edit->changes.items[edit->earlier_changes].after;
        if (record && map_find(edit->map, record_kind_of(record), record_key_of(record)) == record)
            TRY(as_refusal(edit, check_record(edit->map, record, edit->error)));
    }
    for (size_t i = 0; i < edit->step.columns.count; i++)
        store_clear_tags(&edit->map->store, edit->step.columns.items[i].x,
                         edit->step.columns.items[i].z);
    edit->falls.count = 0;
    riders_free(&edit->riders);
    fittings_free(&edit->fittings);
    return journal_absorb(&edit->earlier, &edit->step) ? CM_OK : fail_memory(edit->error);
}

static void roll_back(edit *edit)
{
    edit->map->header = edit->saved_header;
    journal_restore(&edit->step, &edit->map->store);
    journal_restore(&edit->earlier, &edit->map->store);
    if (edit->changes.count)
        map_swap_tables(edit->map, &edit->saved_tables);
}

savepoint edit_savepoint(edit *edit)
{
    savepoint mark = {edit->map->tables, edit->earlier, edit->changes.count, edit->effects.count};
    tables_retain(&edit->map->tables);
    edit->earlier = (journal){0};
    return mark;
}

static void roll_back_to(edit *edit, const savepoint *mark)
{
    journal_restore(&edit->step, &edit->map->store);
    if (!edit->map->version_1_rules)
        journal_restore(&edit->earlier, &edit->map->store);
    map_swap_tables(edit->map, &mark->tables);
    while (edit->changes.count > mark->changes)
        record_release(edit->changes.items[--edit->changes.count].after);
    edit->earlier_changes = MIN(edit->earlier_changes, mark->changes);
    edit->effects.count = mark->effects;
}

cm_status edit_end_savepoint(edit *edit, savepoint *mark, cm_status status)
{
    if (status == CM_OK)
        tables_release(&mark->tables);
    else
        roll_back_to(edit, mark);
    if (!journal_absorb(&mark->earlier, &edit->earlier)) {
        /* As the step's, they are put back when the edit fails. */
        journal_restore(&edit->step, &edit->map->store);
        journal_free(&edit->step);
        edit->step = edit->earlier;
        status = fail_memory(edit->error);
    }
    edit->earlier = mark->earlier;
    return status;
}

static void keep(edit *edit)
{
    for (size_t i = 0; i < edit->effects.count; i++)
        edit->options.report(edit->options.report_context, &edit->effects.items[i]);
}

/* A region that is yet to be noted. */
typedef struct pending_note {
    change_notes *notes;
    cm_region region;
} pending_note;

static void flush_note(pending_note *pending)
{
    if (!region_is_empty(pending->region))
        note_change(pending->notes, pending->region);
    pending->region = (cm_region){0};
}

/* Regions that lie far apart get a note each. */
static void add_to_note(pending_note *pending, cm_region region)
{
    const int32_t near = 8; /* columns */
    if (region_is_empty(region))
        return;
    if (!regions_meet(region_grown(pending->region, near), region))
        flush_note(pending);
    pending->region = region_union(pending->region, region);
}

static void close_journal(journal *journal, cm_map *map, pending_note *terrain)
{
    for (size_t i = 0; i < journal->columns.count; i++) {
        const saved_column *saved = &journal->columns.items[i];
        store_tidy(&map->store, saved->x, saved->z);
        add_to_note(terrain, (cm_region){saved->x, saved->z, 1, 1});
    }
    journal_free(journal);
}

/* Even an edit that was taken back may have moved layers in memory. */
static void note_changes(edit *edit, bool kept)
{
    pending_note terrain = {.notes = &edit->map->terrain_changes},
                 occupancy = {.notes = &edit->map->occupancy_changes};
    close_journal(&edit->step, edit->map, &terrain);
    close_journal(&edit->earlier, edit->map, &terrain);
    for (size_t i = 0; kept && i < edit->changes.count; i++) {
        const record_change *change = &edit->changes.items[i];
        const void *either = change->after ? change->after : change->before;
        pending_note *note =
            either && record_kind_of(either) == RECORD_TOKEN ? &occupancy : &terrain;
        add_to_note(note, record_reach(change->before));
        add_to_note(note, record_reach(change->after));
    }
    flush_note(&terrain);
    flush_note(&occupancy);
}

cm_status edit_end(edit *edit, cm_status status)
{
    if (status == CM_OK)
        status = report_changes(edit);
    (status == CM_OK ? keep : roll_back)(edit);
    if (status == CM_REFUSED && edit->options.report)
        report_refusal(edit);
    note_changes(edit, status == CM_OK);
    if (status == CM_OK && edit->changes.count)
        tables_release(&edit->saved_tables);
    for (size_t i = 0; i < edit->changes.count; i++)
        record_release(edit->changes.items[i].after);
    free(edit->changes.items);
    free(edit->effects.items);
    free(edit->falls.items);
    riders_free(&edit->riders);
    fittings_free(&edit->fittings);
    arena_free(&edit->scratch);
    edit->map->version_1_rules = false;
    return status;
}

void edit_restart(edit *edit)
{
    cm_apply_options options = edit->options;
    (void)edit_end(edit, CM_INVALID);
    edit_begin(edit, edit->map, edit->reader.name, edit->error);
    edit->options = options;
}

cm_status edit_report(edit *edit, cm_effect effect)
{
    effect.commit = edit->options.number;
    return !edit->options.report || vec_push(&edit->effects, effect) ? CM_OK
                                                                     : fail_memory(edit->error);
}

cm_status as_refusal(edit *edit, cm_status status)
{
    if (status != CM_INVALID)
        return status;
    if (edit->error)
        edit->error->status = CM_REFUSED;
    return CM_REFUSED;
}

void edit_count_scan(edit *edit, cm_region region)
{
    edit->columns_visited +=
        MIN((uint64_t)region.width * (uint64_t)region.height, edit->map->store.layer_count);
}

void edit_take_column(edit *edit, int32_t x, int32_t z, column *column)
{
    edit->columns_visited++;
    column_copy(column, map_column(edit->map, x, z));
    if (column->count && !journal_find(&edit->step, x, z))
        for (size_t i = 0; i < column->count; i++)
            column->layers[i].reserved = (uint16_t)(i + 1);
}

cm_status edit_put_column(edit *edit, int32_t x, int32_t z, column *column)
{
    if (map_contains(edit->map, x, z))
        TRY(carry_records(edit, x, z, column));
    return edit_store_column(edit, x, z, column);
}

cm_status edit_put_column_if_changed(edit *edit, int32_t x, int32_t z, column *column)
{
    return stacks_equal(column_stack(column), map_column(edit->map, x, z))
               ? CM_OK
               : edit_put_column(edit, x, z, column);
}

cm_status edit_store_column(edit *edit, int32_t x, int32_t z, column *column)
{
    bool first = map_contains(edit->map, x, z) && !journal_find(&edit->step, x, z);
    if (first && !journal_add(&edit->step, x, z, map_column(edit->map, x, z)))
        return fail_memory(edit->error);
    cm_status status = as_refusal(edit, map_put_column(edit->map, x, z, column, edit->error));
    /* Its chunk may still be shared, and then putting it back would need memory. */
    if (first && status != CM_OK)
        edit->step.columns.count--;
    return status;
}

stack edit_column_before(const edit *edit, int32_t x, int32_t z)
{
    const saved_column *saved =
        map_contains(edit->map, x, z) ? journal_find(&edit->step, x, z) : NULL;
    return saved ? journal_stack(&edit->step, saved) : map_column(edit->map, x, z);
}

cm_status edit_check_layer(edit *edit, int32_t x, int32_t z, const cm_layer *layer)
{
    cm_status status = as_refusal(edit, check_layer(edit->map, (stack){layer, 1}, 0, edit->error));
    return error_within(edit->error, status, "column %d,%d, the new layer", x, z);
}

/* Takes over `record`. */
static cm_status change_record(edit *edit, record_kind kind, record_key key, const void *record)
{
    if (!vec_push(&edit->changes, (record_change){map_find(edit->map, kind, key), record})) {
        record_release(record);
        return fail_memory(edit->error);
    }
    if (edit->changes.count == 1) {
        edit->saved_tables = edit->map->tables;
        tables_retain(&edit->saved_tables);
    }
    return map_put_record(edit->map, kind, key, record, edit->error);
}

cm_status edit_put_record(edit *edit, record_kind kind, const void *value)
{
    if (record_is_implied(kind, value))
        return change_record(edit, kind, (record_key){0}, NULL);
    const void *record = record_new(&record_types[kind], value);
    return record ? change_record(edit, kind, record_key_of(record), record)
                  : fail_memory(edit->error);
}

cm_status edit_remove_record(edit *edit, const void *record)
{
    return change_record(edit, record_kind_of(record), record_key_of(record), NULL);
}
