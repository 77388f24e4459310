#include "commit/targets.h"
#include "commit/lookup.h"
#include "map/fixtures.h"
#include "map/opening_kind.h"

/* ---- Changing them ---- */

/* Of the named panel, if one is, and at the heights given. `along` may be NULL. */
static bool list_aimed_at(const cm_map *map, const targets *given, cm_column home,
                          const clipped_line *along, piece_keys *keys)
{
    for (pieces near = pieces_kept_in(map, (cm_region){home.x, home.z, 1, 1}, PANEL_PIECES);
         next_piece(&near);)
        if ((!given->panel || same_text(near.found.name, given->panel)) &&
            near.found.bottom < (float)given->top && near.found.top > (float)given->bottom &&
            (!along || lines_overlap(&near.found.line, along)) && !vec_push(keys, found_key(&near)))
            return false;
    return true;
}

static bool list_along_line(const cm_map *map, const targets *given, piece_keys *keys)
{
    for (size_t i = 1; i < given->line.points.count; i++) {
        clipped_line segment;
        if (!segment_in_panel(map, &given->line, i, (height_range){given->bottom, given->top},
                              &segment))
            continue;
        for (line_parts walk = parts_of(segment, map_region(map)); next_line_part(&walk);)
            if (!list_aimed_at(map, given, piece_home(map, &walk.part), &walk.part, keys))
                return false;
    }
    return true;
}

static cm_status change_panels(edit *edit, const targets *given, piece_change_fn *change,
                               const void *context)
{
    piece_keys keys = {0};
    bool by_line = given->line.points.count;
    if (given->panel)
        TRY(find_panel(edit, given->panel));
    if (by_line)
        TRY(check_polyline(edit, &given->line));
    bool ok = list_along_line(edit->map, given, &keys);
    for (cm_column at = {0}; ok && !by_line && next_panel_column(edit->map, given->panel, &at);
         at.x++)
        ok = list_aimed_at(edit->map, given, at, NULL, &keys);
    cm_status status = ok ? change_pieces(edit, &keys, change, context) : fail_memory(edit->error);
    cm_free(keys.items);
    TRY(status);
    if (keys.count)
        return CM_OK;
    return by_line
               ? refuse_no_panel_along(edit, &given->line, given->panel)
               : refuse(edit, "no part of the panel '%s' is left at those heights", given->panel);
}

static cm_status change_glazing(edit *edit, const cm_aperture *window, piece_change_fn *change,
                                const void *context)
{
    clipped_line line = aperture_line(window);
    piece_keys keys = {0};
    bool ok = true;
    for (pieces near = pieces_kept_in(edit->map, window->region, PANEL_PIECES);
         ok && next_piece(&near);)
        if (is_pane_of(&near.found, window, &line))
            ok = vec_push(&keys, found_key(&near));
    cm_status status = ok ? change_pieces(edit, &keys, change, context) : fail_memory(edit->error);
    cm_free(keys.items);
    return status;
}

static cm_status change_aperture(edit *edit, const char *name, const target_changes *change,
                                 const void *context)
{
    const void *found;
    TRY(find_named(edit, RECORD_APERTURE, name, &found));
    const cm_aperture *aperture = found;
    TRY(change->door(edit, context, aperture));
    return line_is_given(aperture->line) ? change_glazing(edit, aperture, change->piece, context)
                                         : CM_OK;
}

cm_status change_targets(edit *edit, const targets *given, const target_changes *change,
                         const void *context)
{
    if (given->aperture)
        return change_aperture(edit, given->aperture, change, context);
    if (given->panel || given->line.points.count)
        return change_panels(edit, given, change->piece, context);
    if (!given->unit)
        return change_selected(edit, &(selection){given->region, given->surface, given->where},
                               change->layer, context);
    const token *unit;
    TRY(find_unit(edit, given->unit, "not a unit", &unit));
    return change->unit(edit, context, unit);
}

/* ---- Their keys ---- */

int count_targets(const targets *given)
{
    return !region_is_empty(given->region) + (given->panel || given->line.points.count) +
           !!given->unit + !!given->aperture;
}

const char *check_targets(const targets *given)
{
    if (!given->panel && !given->line.points.count &&
        (given->bottom > 0 || given->top < CM_MAX_VERTICAL_BOUNDS))
        return "'bottom' and 'top' go with 'panel' or 'line'";
    if (given->top <= given->bottom)
        return "'top' must be above 'bottom'";
    return region_is_empty(given->region) && (given->surface != -1 || given->where.types.count)
               ? "'surface' and 'where' go with 'region'"
               : NULL;
}

static const field target_fields[] = {
    FIELD(targets, region, FIELD_STRUCT, .form = &region_form, .help = "[x, z, width, height]"),
    FIELD(targets, surface, FIELD_INT, .min = INT16_MIN, .max = INT16_MAX,
          .help = "its layer: 0 is the lowest, -1 (the default) the topmost"),
    FIELD(targets, where, FIELD_STRUCT, .form = &layer_filter_form,
          .help = "{type: MATERIALS}: pass over columns that do not match"),
    FIELD(targets, unit, FIELD_LABEL, .help = "or a unit's label"),
    FIELD(targets, aperture, FIELD_LABEL, .help = "or the name of a door or a glazed window"),
    FIELD(targets, panel, FIELD_LABEL, .help = "or of a panel; with a line, only along that"),
    FIELD(targets, line, FIELD_STRUCT, INLINE, .form = &polyline_form),
    FIELD(targets, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "of panels, spare the pieces that are lower"),
    FIELD(targets, top, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "and those that are higher"),
};
const form targets_form = {FORM("this commit", targets, target_fields),
                           .defaults =
                               &(const targets){.surface = -1, .top = CM_MAX_VERTICAL_BOUNDS}};
