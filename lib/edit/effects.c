#include "edit/effects.h"
#include "text/write.h"

#include <stdlib.h>

typedef VEC(cm_region) regions;

static int by_row(const void *first, const void *second)
{
    const cm_region *a = first, *b = second;
    if (a->z != b->z || a->height != b->height)
        return a->z != b->z ? ORDER(a->z, b->z) : ORDER(a->height, b->height);
    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->width, b->width);
}

/* Joins rectangles that span the same rows and meet, then swaps x with z in all of them. */
static void join_and_transpose(regions *all)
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
static bool add_place_of(regions *all, const cm_map *map, const void *record, bool replaced)
{
    if (!record)
        return true;
    const record_type *type = record_type_of(record);
    record_kind kind = record_kind_of(record);
    uint32_t key = (uint32_t)record_key_of(record).number;
    cm_region place = {0};
    if (type->extent)
        place = region_overlap(type->extent(record), map_region(map));
    else if (kind == RECORD_IMPROVEMENT || kind == RECORD_FLAME)
        place = (cm_region){key_x(key), key_z(key), 1, 1};
    else if (kind == RECORD_RULES || (kind == RECORD_MATERIAL && replaced))
        place = map_region(map);
    return region_is_empty(place) || vec_push(all, place);
}

static bool gather(const edit *edit, regions *all)
{
    for (size_t i = 0; i < edit->earlier.columns.count; i++) {
        const saved_column *saved = &edit->earlier.columns.items[i];
        if (!stacks_equal(journal_stack(&edit->earlier, saved),
                          map_column(edit->map, saved->x, saved->z)) &&
            !vec_push(all, (cm_region){saved->x, saved->z, 1, 1}))
            return false;
    }
    for (size_t i = 0; i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        bool replaced = change.before && change.after;
        if (record_hash(change.before) != record_hash(change.after) &&
            !(add_place_of(all, edit->map, change.before, replaced) &&
              add_place_of(all, edit->map, change.after, replaced)))
            return false;
    }
    return true;
}

cm_status report_changes(edit *edit)
{
    regions all = {0};
    if (!edit->options.report || edit->changes_reported)
        return CM_OK;
    edit->changes_reported = true;
    cm_status status = gather(edit, &all) ? CM_OK : fail_memory(edit->error);
    join_and_transpose(&all);
    join_and_transpose(&all);
    vec_sort(&all, by_row);
    for (size_t i = 0; i < all.count && status == CM_OK; i++)
        status = edit_report(edit, (cm_effect){.kind = CM_EFFECT_CHANGED, .region = all.items[i]});
    free(all.items);
    return status;
}

void report_refusal(const edit *edit)
{
    cm_effect effect = {.kind = CM_EFFECT_REFUSED, .commit = edit->options.number};
    if (edit->error) {
        effect.detail = edit->error->message;
        effect.name =
            edit->error->reason == CM_REASON_VALID ? NULL : cm_reason_name(edit->error->reason);
    }
    edit->options.report(edit->options.report_context, &effect);
}

/* ---- As JSON ---- */

static const char *const effect_names[] = {"refused",  "changed",   "destroyed", "dropped",
                                           "hurt",     "displaced", "killed",    "breached",
                                           "pillaged", "ignited",   "expired"};

static void write_text(writer *writer, const char *key, const char *text)
{
    if (text) {
        write_key(writer, key);
        write_string(writer, text);
    }
}

static void write_measures(writer *writer, const cm_effect *effect)
{
    if (!region_is_empty(effect->region)) {
        write_key(writer, "region");
        write_form(writer, &region_form, &effect->region);
    }
    if (effect->y != 0) {
        write_key(writer, "y");
        write_real(writer, effect->y);
    }
    if (effect->amount != 0) {
        write_key(writer, "amount");
        write_real(writer, effect->amount);
    }
    if (effect->kind == CM_EFFECT_DISPLACED) {
        write_key(writer, "to");
        write_form(writer, &position_form, &effect->to);
    }
}

cm_status cm_effect_write(const cm_effect *effect, cm_sink sink, cm_error *error)
{
    writer writer;
    if ((size_t)effect->kind >= COUNT_OF(effect_names))
        return fail(error, CM_INVALID, "unknown kind of effect %d", (int)effect->kind);
    writer_start(&writer, sink, false);
    write_open(&writer, '{');
    if (effect->commit) {
        write_key(&writer, "commit");
        write_int(&writer, (int64_t)effect->commit);
    }
    write_text(&writer, "effect", effect_names[effect->kind]);
    write_text(&writer, "what", effect->what);
    write_text(&writer, "name", effect->name);
    write_measures(&writer, effect);
    write_text(&writer, "detail", effect->detail);
    write_close(&writer, '}');
    write_newline(&writer);
    return out_finish(&writer.out, error);
}
