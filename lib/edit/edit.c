#include "edit/edit.h"
#include "map/index.h"
#include "map/invariants.h"

#include <stdlib.h>

void cm_apply_options_init(cm_apply_options *options, size_t size)
{
    options_init(options, size, &(cm_apply_options){0}, sizeof *options);
}

void edit_begin(edit *edit, cm_map *map, const char *file_name, cm_error *error)
{
    *edit = (struct edit){
        .map = map, .error = error, .reader = {file_name, &edit->scratch, .error = error}};
    edit->saved_header = map->header;
    cm_apply_options_init(&edit->options, sizeof edit->options);
}

cm_status edit_check_records(edit *edit)
{
    for (; edit->earlier_changes < edit->changes.count; edit->earlier_changes++) {
        const void *record = edit->changes.items[edit->earlier_changes].after;
        if (record && map_find(edit->map, record_kind_of(record), record_key_of(record)) == record)
            TRY(as_refusal(edit, check_record(edit->map, record, edit->error)));
    }
    return CM_OK;
}

cm_status edit_close_substep(edit *edit)
{
    TRY(edit_check_records(edit));
    if (edit->notes_early)
        edit_note_changes(edit);
    edit->noted_columns = 0;
    for (size_t i = 0; i < edit->substep.columns.count; i++)
        store_clear_tags(&edit->map->store, edit->substep.columns.items[i].x,
                         edit->substep.columns.items[i].z);
    edit->falls.count = edit->breaches.count = 0;
    edit->has_collapsed = false;
    tracking_free(&edit->tracking);
    return journal_absorb(&edit->earlier, &edit->substep) ? CM_OK : fail_memory(edit->error);
}

/* ---- Rolling back ---- */

static void roll_back(edit *edit)
{
    edit->map->header = edit->saved_header;
    journal_restore(&edit->substep, &edit->map->store);
    journal_restore(&edit->earlier, &edit->map->store);
    if (edit->changes.count)
        map_swap_tables(edit->map, &edit->saved_tables);
    edit_note_rollback(edit, 0);
}

savepoint edit_savepoint(edit *edit)
{
    ASSERT(edit->changes.count && !edit->substep.columns.count);
    savepoint mark = {edit->map->tables, edit->earlier, edit->changes.count, edit->effects.count};
    tables_retain(&edit->map->tables);
    edit->earlier = (journal){0};
    return mark;
}

static void roll_back_to(edit *edit, const savepoint *mark)
{
    journal_restore(&edit->substep, &edit->map->store);
    if (!edit->map->version_1_rules)
        journal_restore(&edit->earlier, &edit->map->store);
    map_swap_tables(edit->map, &mark->tables);
    if (edit->notes_early)
        edit_note_rollback(edit, mark->changes);
    edit->observed_changes = MIN(edit->observed_changes, mark->changes);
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
        /* As the substep's, they are put back when the edit fails. */
        journal_restore(&edit->substep, &edit->map->store);
        journal_free(&edit->substep);
        edit->substep = edit->earlier;
        status = fail_memory(edit->error);
    }
    edit->earlier = mark->earlier;
    return status;
}

/* ---- The report ---- */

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

typedef VEC(cm_region) changed_regions;

static int by_row(const void *first, const void *second)
{
    const cm_region *a = first, *b = second;
    if (a->z != b->z || a->height != b->height)
        return a->z != b->z ? ORDER(a->z, b->z) : ORDER(a->height, b->height);
    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->width, b->width);
}

/* Joins rectangles that span the same rows and meet, then swaps x with z in all of them. */
static void join_and_transpose(changed_regions *all)
{
    size_t kept = 0;
    vec_sort(all, by_row);
    for (size_t i = 0; i < all->count; i++) {
        cm_region next = all->items[i], *last = kept ? &all->items[kept - 1] : NULL;
        if (last && last->z == next.z && last->height == next.height &&
            next.x <= last->x + last->width)
            *last = region_union(*last, next);
        else
            all->items[kept++] = next;
    }
    all->count = kept;
    for (cm_region *r = all->items; kept--; r++)
        *r = (cm_region){r->z, r->x, r->height, r->width};
}

/* A material that is `replaced` may be in any column; one that comes or goes is in none. */
static bool add_place_of(changed_regions *all, const cm_map *map, const void *record, bool replaced)
{
    cm_region place = region_overlap(record_reach(record), map_region(map));
    return region_is_empty(place) || (record_kind_of(record) == RECORD_MATERIAL && !replaced) ||
           vec_push(all, place);
}

static bool list_changed_columns(const edit *edit, changed_regions *all)
{
    for (size_t i = 0; i < edit->earlier.columns.count; i++) {
        const saved_column *saved = &edit->earlier.columns.items[i];
        if (!stacks_equal(journal_stack(&edit->earlier, saved),
                          map_column(edit->map, saved->x, saved->z)) &&
            !vec_push(all, (cm_region){saved->x, saved->z, 1, 1}))
            return false;
    }
    return true;
}

static record_kind kind_changed(record_change change)
{
    return record_kind_of(change.before ? change.before : change.after);
}

static double cell_of(const rule_set *rules)
{
    return (rules ? rules : (const rule_set *)rule_set_form.defaults)->rules.cell;
}

static bool alters_meshes(record_change change)
{
    record_kind kind = kind_changed(change);
    return kind == RECORD_PIECES || kind == RECORD_MATERIAL ||
           (kind == RECORD_RULES && cell_of(change.before) != cell_of(change.after));
}

static bool is_real(record_change change)
{
    return record_hash(change.before) != record_hash(change.after);
}

static bool list_changed_records(const edit *edit, record_kind kind, changed_regions *all,
                                 bool *remesh)
{
    for (size_t i = 0; i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        bool replaced = change.before && change.after;
        if (!is_real(change) || kind_changed(change) != kind)
            continue;
        *remesh |= alters_meshes(change);
        if (!add_place_of(all, edit->map, change.before, replaced) ||
            !add_place_of(all, edit->map, change.after, replaced))
            return false;
    }
    return true;
}

/* Where one kind of record has changed, or the layers for RECORD_KINDS. */
static cm_status report_changes_to(edit *edit, record_kind kind)
{
    changed_regions all = {0};
    bool layers = kind == RECORD_KINDS;
    cm_effect effect = {CM_EFFECT_CHANGED, .detail = layers ? "layer" : record_types[kind].singular,
                        .remesh = layers};
    bool listed = layers ? list_changed_columns(edit, &all)
                         : list_changed_records(edit, kind, &all, &effect.remesh);
    cm_status status = listed ? CM_OK : fail_memory(edit->error);
    join_and_transpose(&all);
    join_and_transpose(&all);
    vec_sort(&all, by_row);
    for (size_t i = 0; i < all.count && status == CM_OK; i++) {
        effect.region = all.items[i];
        status = edit_report(edit, effect);
    }
    cm_free(all.items);
    return status;
}

cm_status report_changes(edit *edit)
{
    ASSERT(!edit->substep.columns.count);
    if (!edit->options.report || edit->changes_reported)
        return CM_OK;
    edit->changes_reported = true;
    TRY(report_changes_to(edit, RECORD_KINDS));
    bool changed[RECORD_KINDS] = {0};
    for (size_t i = 0; i < edit->changes.count; i++)
        if (is_real(edit->changes.items[i]))
            changed[kind_changed(edit->changes.items[i])] = true;
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        if (changed[kind])
            TRY(report_changes_to(edit, kind));
    return CM_OK;
}

static void report_refusal(const edit *edit)
{
    cm_effect effect = {.kind = CM_EFFECT_REFUSED, .commit = edit->options.number};
    if (edit->error) {
        effect.detail = edit->error->message;
        effect.name =
            edit->error->reason == CM_REASON_VALID ? NULL : cm_reason_name(edit->error->reason);
    }
    edit->options.report(edit->options.report_context, &effect);
}

/* ---- Ending ---- */

static void tidy(journal *journal, cm_map *map)
{
    for (size_t i = 0; i < journal->columns.count; i++)
        store_tidy(&map->store, journal->columns.items[i].x, journal->columns.items[i].z);
    journal_free(journal);
}

cm_status edit_end(edit *edit, cm_status status)
{
    ASSERT(status != CM_OK ||
           (!edit->substep.columns.count && edit->earlier_changes == edit->changes.count));
    if (status == CM_OK)
        status = report_changes(edit);
    if (status == CM_OK) /* first, since a report may ask about the map */
        edit_note_changes(edit);
    else
        roll_back(edit);
    tidy(&edit->substep, edit->map);
    tidy(&edit->earlier, edit->map);
    for (size_t i = 0; status == CM_OK && i < edit->effects.count; i++)
        edit->options.report(edit->options.report_context, &edit->effects.items[i]);
    if (status == CM_REFUSED && edit->options.report)
        report_refusal(edit);
    if (status == CM_OK && edit->changes.count)
        tables_release(&edit->saved_tables);
    for (size_t i = 0; i < edit->changes.count; i++)
        record_release(edit->changes.items[i].after);
    cm_free(edit->changes.items);
    cm_free(edit->effects.items);
    cm_free(edit->falls.items);
    cm_free((void *)edit->breaches.items);
    cm_free((void *)edit->nearby.items);
    tracking_free(&edit->tracking);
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

/* ---- Columns ---- */

void edit_count_scan(edit *edit, cm_region region)
{
    edit->columns_visited += MIN(region_area(region), edit->map->store.layer_count);
}

void edit_take_column(edit *edit, int32_t x, int32_t z, column *column)
{
    edit->columns_visited++;
    column_copy(column, map_column(edit->map, x, z));
    if (column->count && !journal_find(&edit->substep, x, z))
        for (size_t i = 0; i < column->count; i++)
            column->layers[i].reserved = (uint16_t)(i + 1);
}

cm_status edit_store_column(edit *edit, int32_t x, int32_t z, column *column)
{
    bool first = map_contains(edit->map, x, z) && !journal_find(&edit->substep, x, z);
    if (first && !journal_add(&edit->substep, x, z, map_column(edit->map, x, z)))
        return fail_memory(edit->error);
    cm_status status = as_refusal(edit, map_put_column(edit->map, x, z, column, edit->error));
    /* Its chunk may still be shared, and then putting it back would need memory. */
    if (first && status != CM_OK)
        journal_remove_last(&edit->substep);
    return status;
}

stack edit_column_before(const edit *edit, int32_t x, int32_t z)
{
    const saved_column *saved =
        map_contains(edit->map, x, z) ? journal_find(&edit->substep, x, z) : NULL;
    return saved ? journal_stack(&edit->substep, saved) : map_column(edit->map, x, z);
}

cm_status edit_check_layer(edit *edit, int32_t x, int32_t z, const cm_layer *layer)
{
    cm_status status = as_refusal(edit, check_layer(edit->map, (stack){layer, 1}, 0, edit->error));
    return error_within(edit->error, status, "column %d,%d, the new layer", x, z);
}

/* ---- Records ---- */

bool edit_list_nearby(edit *edit, record_kind kind, cm_region region)
{
    nearby near = nearby_start(edit->map, kind, region);
    edit->nearby.count = 0;
    for (const void *record; (record = nearby_next(&near));)
        if (!vec_push(&edit->nearby, record))
            return false;
    return true;
}

const void *next_column_record(const cm_map *map, record_kind kind, cm_region region,
                               const void *last)
{
    const table *records = map->tables.of[kind];
    int64_t key = last ? record_key_of(last).number + 1 : column_key(region.x, region.z);
    size_t rank;
    for (const void *next; (next = table_seek(records, key, &rank));) {
        uint32_t at = (uint32_t)record_key_of(next).number;
        if (region_holds(region, key_x(at), key_z(at)))
            return next;
        int32_t z = key_z(at) + (key_x(at) >= region.x);
        if (z >= region.z + region.height)
            break;
        key = column_key(region.x, z);
    }
    return NULL;
}

cm_status edit_change_record(edit *edit, record_kind kind, record_key key, const void *record)
{
    cm_column home = {key_x((uint32_t)key.number), key_z((uint32_t)key.number)};
    if ((kind == RECORD_PIECES && !track_pieces(&edit->tracking, edit->map, home)) ||
        !vec_push(&edit->changes, (record_change){map_find(edit->map, kind, key), record})) {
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
        return edit_change_record(edit, kind, (record_key){0}, NULL);
    const void *record = record_new(&record_types[kind], value);
    return record ? edit_change_record(edit, kind, record_key_of(record), record)
                  : fail_memory(edit->error);
}

cm_status edit_remove_record(edit *edit, const void *record)
{
    return edit_change_record(edit, record_kind_of(record), record_key_of(record), NULL);
}
