#include "commit/panel_commits.h"
#include "base/number.h"
#include "commit/lookup.h"
#include "edit/piece_edits.h"
#include "map/fixtures.h"
#include "map/panel_ground.h"

#include <math.h>

enum {
    PIECE_BYTES = 400 /* about what one takes in a map, with a column's record to itself */
};

/* ---- set_panel ---- */

/* A segment that is the line of an aperture lies just where that does, as glass in a window. */
static clipped_line fitted_to_aperture(const cm_map *map, clipped_line segment)
{
    const cm_aperture *window;
    cm_region first = {segment.from.x / CM_LINE_GRID, segment.from.z / CM_LINE_GRID, 1, 1};
    for (nearby near = nearby_start(map, RECORD_APERTURE, region_grown(first, 1));
         (window = nearby_next(&near));) {
        clipped_line given = snapped_line(window->line);
        if (line_is_given(window->along) && line_clip(&given, given.box) &&
            line_order(&given, &segment) == 0)
            return aperture_line(window);
    }
    return segment;
}

/* Leaves its top no higher than its bottom where the ground has reached the top. */
static cm_status set_heights(edit *edit, const panel_spec *panel, piece *laid)
{
    panel_ground ground = {panel->bottom, panel->bottom};
    if (isnan(panel->bottom) && !ground_under_line(edit->map, &laid->line, &ground))
        return refuse(edit, "column %d,%d has no ground for the panel to follow (give 'bottom')",
                      laid->home.x, laid->home.z);
    double height = isnan(panel->height) ? PANEL_HEIGHT : panel->height;
    laid->bottom = (float)ground.lowest;
    laid->top = (float)(isnan(panel->top) ? ground.middle + height : panel->top);
    if (laid->top > (float)edit->map->header.vertical_bounds)
        return refuse(edit, "column %d,%d: the panel's top, %s, is above the vertical bounds of %d",
                      laid->home.x, laid->home.z, FLOAT(laid->top),
                      edit->map->header.vertical_bounds);
    return CM_OK;
}

static cm_status check_room_for_line(edit *edit, const polyline *line)
{
    uint64_t most = 0;
    clipped_line segment;
    for (size_t i = 1; i < line->points.count; i++)
        if (polyline_segment(line, i, &segment) &&
            line_clip(&segment, region_box(map_region(edit->map))))
            most += (uint64_t)(line_columns(&segment).width + line_columns(&segment).height);
    return map_check_bytes(edit->map, most * PIECE_BYTES, edit->error);
}

/* Cuts the line into pieces that are otherwise `like` one. */
static cm_status list_pieces(edit *edit, const set_panel_arguments *set, piece like,
                             piece_list *laid)
{
    clipped_line segment;
    for (size_t i = 1; i < set->line.points.count; i++) {
        if (!polyline_segment(&set->line, i, &segment))
            continue;
        line_parts walk = parts_of(fitted_to_aperture(edit->map, segment), map_region(edit->map));
        while (next_line_part(&walk)) {
            like.line = walk.part;
            like.home = piece_home(edit->map, &like.line);
            TRY(set_heights(edit, &set->panel, &like));
            if (like.top > like.bottom && !vec_push(laid, like))
                return fail_memory(edit->error);
        }
    }
    return laid->count
               ? CM_OK
               : refuse(edit, "column %d,%d: the panel's top, %s, is not above its bottom, %s",
                        like.home.x, like.home.z, FLOAT(like.top), FLOAT(like.bottom));
}

static cm_status apply_set_panel(edit *edit, const void *arguments)
{
    const set_panel_arguments *set = arguments;
    const cm_material *material;
    TRY(read_material(&edit->reader, edit->map, &set->panel.type, &material));
    int32_t integrity = set->panel.integrity == INT_UNSET ? material->hp : set->panel.integrity;
    if (material->state != CM_STATE_SOLID)
        return refuse(edit, "a panel cannot be built of %s, which is a fluid", material->name);
    if (integrity > material->hp)
        return refuse(edit, "'integrity' is %d, but %s has at most %d%s", integrity, material->name,
                      material->hp, material->hp ? "" : ": it is indestructible");
    TRY(check_polyline(edit, &set->line));
    TRY(check_room_for_line(edit, &set->line));
    if (set->name)
        TRY(edit_remove_panel(edit, set->name));
    piece_list laid = {0};
    piece like = {.thickness = isnan(set->panel.thickness) ? PANEL_THICKNESS : set->panel.thickness,
                  .material = material,
                  .integrity = integrity,
                  .name = set->name};
    cm_status status = list_pieces(edit, set, like, &laid);
    if (status == CM_OK)
        status = edit_lay_pieces(edit, &laid);
    cm_free(laid.items);
    return status;
}

static const char *check_panel_spec(const void *value)
{
    const panel_spec *panel = value;
    if (!isnan(panel->top) && !isnan(panel->height))
        return "a panel takes 'top' or 'height', not both";
    return panel->top <= panel->bottom ? "a panel's top must be above its bottom" : NULL;
}

static const field panel_spec_fields[] = {
    FIELD(panel_spec, type, FIELD_WORD, REQUIRED, .help = "a solid material"),
    FIELD(panel_spec, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "a height; without it, it follows the ground"),
    FIELD(panel_spec, top, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "a height"),
    FIELD(panel_spec, height, FIELD_REAL, IN_METRES, .min = 0.001, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "in place of top (3)"),
    FIELD(panel_spec, thickness, FIELD_REAL, IN_METRES, .min = 0.001, .max = 100,
          .help = "for pictures, meshes and sight lost (0.2)"),
    FIELD(panel_spec, integrity, FIELD_INT, .min = 1, .max = UINT8_MAX,
          .help = "of each piece; full by default"),
};
const form panel_spec_form = {
    FORM("a panel", panel_spec, panel_spec_fields), .check = check_panel_spec,
    .defaults = &(const panel_spec){
        .bottom = NAN, .top = NAN, .height = NAN, .thickness = NAN, .integrity = INT_UNSET}};

static const char *check_set_panel(const void *arguments)
{
    return ((const set_panel_arguments *)arguments)->line.points.count
               ? NULL
               : "set_panel needs a 'line' of 2 points or more";
}

static const field set_panel_fields[] = {
    FIELD(set_panel_arguments, name, FIELD_LABEL, .help = "it replaces a panel of this name"),
    FIELD(set_panel_arguments, line, FIELD_STRUCT, INLINE, .form = &polyline_form),
    FIELD(set_panel_arguments, panel, FIELD_STRUCT, INLINE, .form = &panel_spec_form),
};
const commit_kind set_panel_kind = {
    .name = "set_panel",
    .form = &(const form){FORM("set_panel", set_panel_arguments, set_panel_fields),
                          .check = check_set_panel},
    .apply = apply_set_panel,
    .summary = "build a thin wall along a line",
    .example =
        "{kind: set_panel, name: fence, line: [[2,0], [2,3], [5,6]], type: planks, height: 1}",
};

/* ---- remove_panel ---- */

static cm_status cut_along(edit *edit, const remove_panel_arguments *which)
{
    piece_cut cut = {.bottom = (float)which->bottom, .top = (float)which->top, .name = which->name};
    bool met = false;
    TRY(check_polyline(edit, &which->line));
    for (size_t i = 1; i < which->line.points.count; i++)
        if (segment_in_panel(edit->map, &which->line, i, (height_range){cut.bottom, cut.top},
                             &cut.line))
            TRY(edit_cut_pieces(edit, cut, &met));
    return met ? CM_OK : refuse_no_panel_along(edit, &which->line, which->name);
}

static cm_status apply_remove_panel(edit *edit, const void *arguments)
{
    const remove_panel_arguments *which = arguments;
    if (which->name)
        TRY(find_panel(edit, which->name));
    return which->line.points.count ? cut_along(edit, which) : edit_remove_panel(edit, which->name);
}

static const char *check_remove_panel(const void *arguments)
{
    const remove_panel_arguments *which = arguments;
    if (which->line.points.count)
        return which->top > which->bottom ? NULL : "'top' must be above 'bottom'";
    if (which->bottom > 0 || which->top < CM_MAX_VERTICAL_BOUNDS)
        return "'bottom' and 'top' go with a 'line'";
    return which->name ? NULL : "remove_panel needs a 'name' or a 'line'";
}

static const field remove_panel_fields[] = {
    FIELD(remove_panel_arguments, name, FIELD_LABEL, .help = "which one; with no line, all of it"),
    FIELD(remove_panel_arguments, line, FIELD_STRUCT, INLINE, .form = &polyline_form),
    FIELD(remove_panel_arguments, bottom, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "along the line, leave what is lower"),
    FIELD(remove_panel_arguments, top, FIELD_REAL, IN_METRES, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "and what is higher"),
};
const commit_kind remove_panel_kind = {
    .name = "remove_panel",
    .form =
        &(const form){FORM("remove_panel", remove_panel_arguments, remove_panel_fields),
                      .check = check_remove_panel,
                      .defaults = &(const remove_panel_arguments){.top = CM_MAX_VERTICAL_BOUNDS}},
    .apply = apply_remove_panel,
    .summary = "take away a thin wall, or what runs along a line",
    .example = "{kind: remove_panel, name: fence}",
};
