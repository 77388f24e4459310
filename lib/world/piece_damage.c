#include "world/piece_damage.h"
#include "base/number.h"
#include "map/catalog.h"
#include "map/fixtures.h"
#include "world/breach_records.h"

#include <math.h>
#include <stdlib.h>

/* ---- Breaches ---- */

/* Where a slanting gap ends between points of the grid, its aperture is held to the panel's line.
 * False if it is too small for that. */
static bool place_breach(const cm_map *map, cm_aperture *hole, const clipped_line *gap)
{
    clipped_line own = line_diagonal(gap);
    cm_line ends = line_ends(gap);
    double east = ends.to.x - ends.from.x, south = ends.to.z - ends.from.z;
    hole->line = (cm_line){fixed_vertex(own.from), fixed_vertex(own.to)};
    if (!lines_collinear(gap, &own))
        hole->along = (cm_line){fixed_vertex(gap->from), fixed_vertex(gap->to)};
    hole->region = aperture_columns(map, hole);
    hole->width = sqrt(east * east + south * south) * map->rules->cell;
    return hole->width >= THINNEST_APERTURE && hole->height >= THINNEST_APERTURE &&
           check_aperture(map, hole, NULL) == CM_OK;
}

static const cm_aperture *breach_in_line(const cm_map *map, const cm_aperture *hole,
                                         const clipped_line *gap)
{
    const cm_aperture *other;
    for (nearby near = nearby_start(map, RECORD_APERTURE, region_grown(line_columns(gap), 1));
         (other = nearby_next(&near));) {
        if (!line_is_given(other->line) || !is_breach_beside(hole, other))
            continue;
        clipped_line line = aperture_line(other);
        if (lines_collinear(gap, &line) && line_meets_box(gap, line_strip(&line, 0)))
            break;
    }
    return other;
}

static cm_status record_breach(edit *edit, const piece *lost)
{
    char name[BREACH_NAME_SIZE];
    clipped_line gap = lost->line;
    cm_aperture hole = {.y = lost->bottom,
                        .height = (double)lost->top - lost->bottom,
                        .broken = true,
                        .wall = lost->name};
    if (!lost->name)
        return CM_OK;
    for (const cm_aperture *other; (other = breach_in_line(edit->map, &hole, &gap));) {
        clipped_line line = aperture_line(other);
        gap = lines_joined(&gap, &line);
        join_breach(&hole, other);
        TRY(edit_remove_record(edit, other));
    }
    if (!place_breach(edit->map, &hole, &gap))
        return CM_OK;
    if (!hole.name) {
        choose_breach_name(edit->map, RECORD_APERTURE, hole.wall, name);
        hole.name = name;
    }
    TRY(edit_put_record(edit, RECORD_APERTURE, &hole));
    return vec_push(&edit->breaches, cm_map_find_aperture(edit->map, hole.name))
               ? CM_OK
               : fail_memory(edit->error);
}

cm_status report_panel_breaches(edit *edit)
{
    for (size_t i = 0; i < edit->breaches.count; i++) {
        const cm_aperture *hole = edit->breaches.items[i];
        if (hole == cm_map_find_aperture(edit->map, hole->name))
            TRY(edit_report(edit, breach_effect(hole, "panel", hole->wall)));
    }
    return CM_OK;
}

/* ---- One piece ---- */

cm_status destroy_piece(edit *edit, const void *cause, piece_list *list, size_t index)
{
    ASSERT(index < list->count);
    piece lost = list->items[index];
    list->items[index] = list->items[--list->count];
    TRY(edit_report(edit, piece_effect(edit->map, &lost, CM_EFFECT_DESTROYED, cause)));
    return record_breach(edit, &lost);
}

cm_status damage_piece(edit *edit, const void *damage, piece_list *list, size_t index)
{
    piece *hit = &list->items[index];
    if (destroys_piece(damage, hit))
        return destroy_piece(edit, damage_cause(damage), list, index);
    hit->integrity -= (int32_t)integrity_lost(hit->material, damage);
    return CM_OK;
}

cm_status dig_piece(edit *edit, float bottom, float top, const char *cause, piece_list *list,
                    size_t index)
{
    piece lower = list->items[index], band = lower, upper = lower;
    lower.top = band.bottom = MAX(band.bottom, bottom);
    upper.bottom = band.top = MIN(band.top, top);
    bool has_lower = lower.top > lower.bottom, has_upper = upper.top > upper.bottom;
    if (band.top <= band.bottom)
        return CM_OK;
    if (!has_lower && !has_upper)
        return destroy_piece(edit, cause, list, index);
    list->items[index] = has_lower ? lower : upper;
    if (has_lower && has_upper && !vec_push(list, upper))
        return fail_memory(edit->error);
    return record_breach(edit, &band);
}

cm_status turn_piece_into(edit *edit, const char *material, const char *cause, piece_list *list,
                          size_t index)
{
    const cm_material *next =
        same_word(material, BURNS_AWAY) ? NULL : cm_map_find_material(edit->map, material);
    if (!next || next->state != CM_STATE_SOLID)
        return destroy_piece(edit, cause, list, index);
    list->items[index].material = next;
    list->items[index].integrity = next->hp;
    return CM_OK;
}

/* ---- Many ---- */

/* From the last, so that the indices of the rest hold. */
static cm_status change_in_column(edit *edit, const uint64_t *first, const uint64_t *end,
                                  piece_change_fn *change, const void *context, piece_list *list)
{
    cm_column home = {key_surface(*first).x, key_surface(*first).z};
    TRY(edit_take_pieces(edit, home, list));
    while (end-- > first)
        if (end == first || end[0] != end[-1])
            TRY(change(edit, context, list, (size_t)key_surface(*end).layer));
    return edit_put_pieces(edit, home, list);
}

cm_status change_pieces(edit *edit, piece_keys *keys, piece_change_fn *change, const void *context)
{
    piece_list list = {0};
    cm_status status = CM_OK;
    vec_sort(keys, compare_uint64);
    for (const uint64_t *first = keys->items, *end = first;
         status == CM_OK && first < vec_end(keys); first = end) {
        while (end < vec_end(keys) && *end >> 32 == *first >> 32)
            end++;
        status = change_in_column(edit, first, end, change, context, &list);
    }
    cm_free(list.items);
    return status;
}

cm_status change_pieces_in(edit *edit, cm_region region, piece_change_fn *change,
                           const void *context)
{
    piece_keys keys = {0};
    bool ok = true;
    if (!map_has_pieces(edit->map))
        return CM_OK;
    for (pieces near = pieces_touching(edit->map, region, PANEL_PIECES);
         ok && next_piece_in(&near);)
        ok = vec_push(&keys, found_key(&near));
    cm_status status = ok ? change_pieces(edit, &keys, change, context) : fail_memory(edit->error);
    cm_free(keys.items);
    return status;
}
