#include "edit/piece_edits.h"
#include "base/words.h"
#include "edit/carry.h"

#include <stdlib.h>

cm_status edit_take_pieces(edit *edit, cm_column home, piece_list *list)
{
    list->count = 0;
    edit->columns_visited++;
    for (pieces near = pieces_kept_in(edit->map, (cm_region){home.x, home.z, 1, 1}, PANEL_PIECES);
         next_piece(&near);)
        if (!vec_push(list, near.found))
            return fail_memory(edit->error);
    return CM_OK;
}

static cm_status replace_pieces(edit *edit, cm_column home, const void *old, const void *record)
{
    TRY(edit_track_near_pieces(edit, home));
    return record ? edit_put_record(edit, RECORD_PIECES, record) : edit_remove_record(edit, old);
}

cm_status edit_put_pieces(edit *edit, cm_column home, piece_list *list)
{
    const void *old = map_find(edit->map, RECORD_PIECES, place_key(&home)), *record = NULL;
    if (list->count)
        TRY(pieces_to_record(list->items, list->count, &record, edit->error));
    cm_status status =
        record_hash(record) == record_hash(old) ? CM_OK : replace_pieces(edit, home, old, record);
    record_release(record);
    return status;
}

/* ---- Cutting ---- */

static void remove_piece(piece_list *list, size_t index)
{
    list->items[index] = list->items[--list->count];
}

/* Adds what is left of a piece in a box and between two heights, if anything. */
static bool add_remains(piece_list *list, piece remains, fixed_box box, float bottom, float top)
{
    remains.bottom = MAX(remains.bottom, bottom);
    remains.top = MIN(remains.top, top);
    return remains.top <= remains.bottom || !line_clip(&remains.line, box) ||
           vec_push(list, remains);
}

static bool is_cut_by(const piece *piece, const piece_cut *cut)
{
    clipped_line shared = piece->line;
    return piece->bottom < cut->top && cut->bottom < piece->top &&
           lines_collinear(&cut->line, &shared) && line_clip(&shared, line_strip(&cut->line, 0));
}

/* Replaces a piece with its parts to either side of a cut, beneath it and above it. */
static bool cut_piece(piece_list *list, size_t index, const piece_cut *cut)
{
    piece whole = list->items[index];
    fixed_box level = line_strip(&cut->line, 0);
    remove_piece(list, index);
    return add_remains(list, whole, line_strip(&cut->line, -1), 0, INFINITY) &&
           add_remains(list, whole, line_strip(&cut->line, 1), 0, INFINITY) &&
           add_remains(list, whole, level, 0, cut->bottom) &&
           add_remains(list, whole, level, cut->top, INFINITY);
}

static cm_status cut_in_column(edit *edit, cm_column home, const piece_cut *cut, piece_list *list,
                               bool *met)
{
    TRY(edit_take_pieces(edit, home, list));
    for (size_t i = list->count; i--;) {
        if ((cut->name && !same_text(list->items[i].name, cut->name)) ||
            !is_cut_by(&list->items[i], cut))
            continue;
        *met = true;
        if (!cut_piece(list, i, cut))
            return fail_memory(edit->error);
    }
    return edit_put_pieces(edit, home, list);
}

cm_status edit_cut_pieces(edit *edit, piece_cut cut, bool *met)
{
    piece_list list = {0};
    cm_status status = CM_OK;
    for (line_parts walk = parts_of(cut.line, map_region(edit->map));
         status == CM_OK && next_line_part(&walk);)
        status = cut_in_column(edit, piece_home(edit->map, &walk.part), &cut, &list, met);
    cm_free(list.items);
    return status;
}

static cm_status remove_in_column(edit *edit, const char *name, cm_column home, piece_list *list)
{
    TRY(edit_take_pieces(edit, home, list));
    for (size_t i = list->count; i--;)
        if (same_text(list->items[i].name, name))
            remove_piece(list, i);
    return edit_put_pieces(edit, home, list);
}

cm_status edit_remove_panel(edit *edit, const char *name)
{
    piece_list list = {0};
    cm_status status = CM_OK;
    for (cm_column at = {0}; status == CM_OK && next_panel_column(edit->map, name, &at); at.x++)
        status = remove_in_column(edit, name, at, &list);
    for (const void *hole; status == CM_OK && (hole = breach_in_panel(edit->map, name));)
        status = edit_remove_record(edit, hole);
    cm_free(list.items);
    return status;
}

/* ---- Laying ---- */

static bool carries_on(const piece *a, const piece *b)
{
    return a->bottom == b->bottom && a->top == b->top && pieces_alike(a, b) &&
           lines_collinear(&a->line, &b->line) && lines_touch(&a->line, &b->line);
}

static bool lay_piece(piece_list *list, piece laid)
{
    piece_cut room = {laid.line, laid.bottom, laid.top, NULL};
    for (size_t i = list->count; i--;) {
        const piece *old = &list->items[i];
        if ((!old->name || same_text(old->name, laid.name)) && is_cut_by(old, &room) &&
            !cut_piece(list, i, &room))
            return false;
    }
    for (size_t i = list->count; i--;)
        if (carries_on(&list->items[i], &laid)) {
            laid.line = lines_joined(&laid.line, &list->items[i].line);
            remove_piece(list, i);
        }
    return vec_push(list, laid);
}

/* Lays those from `*next` on that have one home. */
static cm_status lay_in_column(edit *edit, const piece_list *laid, size_t *next, piece_list *list)
{
    const piece *first = &laid->items[*next];
    cm_column home = first->home;
    TRY(edit_take_pieces(edit, home, list));
    while (*next < laid->count && pieces_share_home(first, &laid->items[*next]) &&
           list->count <= CM_MAX_PIECES)
        if (!lay_piece(list, laid->items[(*next)++]))
            return fail_memory(edit->error);
    return edit_put_pieces(edit, home, list);
}

cm_status edit_lay_pieces(edit *edit, piece_list *laid)
{
    piece_list list = {0};
    cm_status status = CM_OK;
    vec_sort(laid, piece_order);
    for (size_t next = 0; status == CM_OK && next < laid->count;)
        status = lay_in_column(edit, laid, &next, &list);
    cm_free(list.items);
    return status;
}
