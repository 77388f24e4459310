/* Gives panels, and the doors and windows in them, their heights on the map, and builds them. */
#include "base/number.h"
#include "map/body.h"
#include "stamp/stamper.h"

#include <math.h>

#define PANE_THICKNESS 0.05 /* metres */

/* ---- Panels ---- */

/* On a slope it takes in all the heights that a layer beside it may have, so leaves no slit. */
height_range piece_heights(const stamper *stamper, const placed_thing *placed,
                           const clipped_line *part)
{
    height_range datum = seat_datum_along(stamper, part), typed = panel_heights(placed);
    return (height_range){(float)(datum.low + typed.low), (float)(datum.high + typed.high)};
}

static cm_status build_panel(stamper *stamper, const placed_thing *placed,
                             const set_panel_arguments *set)
{
    const cm_material *material;
    reader reader = {.name = placed->source.path, .error = stamper->error};
    TRY(read_material(&reader, stamper->draft, &set->panel.type, &material));
    set_panel_arguments made = *set;
    made.panel.type = (word){.text = material->name}; /* the result may bear another file's name */
    TRY(add_commit(stamper, &set_panel_kind, &made));
    return update_draft(stamper, placed->source);
}

static cm_status build_level(stamper *stamper, const placed_thing *placed, set_panel_arguments *set,
                             height_range heights)
{
    int32_t bound = stamper->map->header.vertical_bounds;
    if (heights.low < 0 || heights.high > bound)
        return fail_from(stamper, placed->source, CM_REFUSED,
                         "this reaches height %s, and leaves the map's 0 to %d",
                         FLOAT((float)(heights.low < 0 ? heights.low : heights.high)), bound);
    set->panel.bottom = as_typed((float)heights.low);
    set->panel.top = as_typed((float)heights.high);
    set->panel.height = NAN;
    return build_panel(stamper, placed, set);
}

/* One panel for each stretch of a segment that has the same heights. */
static cm_status build_steps(stamper *stamper, const placed_thing *placed, set_panel_arguments set,
                             clipped_line segment)
{
    cm_vertex ends[2];
    height_range heights = {NAN, NAN};
    set.line = (polyline){{ends, 2}, false};
    ends[0] = ends[1] = line_ends(&segment).from;
    for (line_parts walk = parts_of(segment, map_region(stamper->map)); next_line_part(&walk);) {
        height_range next = piece_heights(stamper, placed, &walk.part);
        if ((next.low != heights.low || next.high != heights.high) &&
            polyline_segment(&set.line, 1, &(clipped_line){0})) {
            TRY(build_level(stamper, placed, &set, heights));
            ends[0] = ends[1];
        }
        heights = next;
        ends[1] = fixed_vertex(snap_to_grid(line_ends(&walk.part).to));
    }
    return polyline_segment(&set.line, 1, &(clipped_line){0})
               ? build_level(stamper, placed, &set, heights)
               : CM_OK;
}

/* What a panel finds along its line. */
typedef struct panel_course {
    height_range whole;
    bool uneven;       /* its pieces differ in their heights */
    bool among_layers; /* the template has some in its columns */
} panel_course;

static void add_to_course(const stamper *stamper, const placed_thing *placed,
                          const clipped_line *part, panel_course *course)
{
    height_range heights = piece_heights(stamper, placed, part), *whole = &course->whole;
    course->uneven |=
        isfinite(whole->low) && (heights.low != whole->low || heights.high != whole->high);
    *whole = (height_range){fmin(whole->low, heights.low), fmax(whole->high, heights.high)};
    cm_region beside = columns_beside(stamper->map, part);
    for (store_cursor at = cursor_over(&stamper->map->store, beside); cursor_next(&at);)
        course->among_layers |= footprint_at(stamper, at.x, at.z) != NULL;
}

/* A fence is left to follow the ground by itself. A wall must meet the template's floors, and so is
 * stepped here; but a name can only be given to one commit. */
cm_status place_panel(stamper *stamper, const placed_thing *placed, set_panel_arguments *set)
{
    panel_course course = {.whole = {INFINITY, -INFINITY}};
    height_range typed = panel_heights(placed);
    set->line = line_of(placed);
    for (panel_parts walk = parts_of_panel(stamper, placed); next_panel_part(&walk);)
        add_to_course(stamper, placed, &walk.parts.part, &course);
    if (stamper->seat == CM_SEAT_FOLLOW && stamper->y + typed.low == 0 &&
        (!course.among_layers || (set->name && course.uneven))) {
        set->panel.height = typed.high - typed.low;
        return build_panel(stamper, placed, set);
    }
    if (!course.uneven || set->name)
        return build_level(stamper, placed, set, course.whole);
    clipped_line segment;
    for (size_t i = 1; i < placed->point_count; i++)
        if (polyline_segment(&set->line, i, &segment))
            TRY(build_steps(stamper, placed, *set, segment));
    return CM_OK;
}

/* ---- Spawns ---- */

/* The template's panel that built a piece; NULL if the map had it already. */
static const placed_thing *builder_of(const stamper *stamper, const piece *built)
{
    for (size_t i = 0; i < stamper->things.count; i++) {
        const placed_thing *placed = &stamper->things.items[i];
        if (!is_panel(placed))
            continue;
        for (panel_parts walk = parts_of_panel(stamper, placed); next_panel_part(&walk);) {
            height_range heights = piece_heights(stamper, placed, &walk.parts.part);
            if (piece_overlaps(built, heights.low, heights.high) &&
                lines_overlap(&walk.parts.part, &built->line))
                return placed;
        }
    }
    return NULL;
}

cm_status check_panels_spare_spawns(stamper *stamper)
{
    for (size_t i = 0; cm_map_spawn(stamper->map, i); i++) {
        const cm_spawn *spawn = cm_map_spawn(stamper->draft, i);
        const cm_layer *floor = cm_map_layer(stamper->draft, spawn->at);
        piece across;
        if (!floor ||
            !piece_across_body(stamper->draft, (cm_region){spawn->at.x, spawn->at.z, 1, 1},
                               &(double){face_centre(floor->top)}, SPAWN_HEADROOM, PANEL_PIECES,
                               &across))
            continue;
        const placed_thing *placed = builder_of(stamper, &across);
        if (placed)
            return fail_from(stamper, placed->source, CM_REFUSED, MEETS_SPAWN, spawn->number,
                             spawn->at.x, spawn->at.z);
    }
    return CM_OK;
}

/* ---- Apertures with a line ---- */

/* The highest floor beside a part of a line that is near to `y`; or else `y`. */
static double threshold_along(const cm_map *map, const clipped_line *part, double y)
{
    double highest = -INFINITY;
    cm_region beside = columns_beside(map, part);
    for (store_cursor at = cursor_over(&map->store, beside); cursor_next(&at);) {
        int floor = floor_nearest(map, at.stack, y);
        if (floor < 0 || !is_solid(map, &at.stack.layers[floor]))
            continue;
        double top = face_along(at.stack.layers[floor].top, at.x, at.z, part).low;
        if (fabs(top - y) <= NEAR_SILL)
            highest = fmax(highest, top);
    }
    return isinf(highest) ? y : highest;
}

void place_on_line(const stamper *stamper, const placed_thing *placed, double sill,
                   set_aperture_arguments *aperture)
{
    clipped_line line = snapped_line((cm_line){placed->points[0], placed->points[1]});
    bool exact = !isnan(sill) || (placed->source.drawn && placed->thing->where.y != 0);
    aperture->line = line_of(placed);
    aperture->y = -INFINITY;
    for (line_parts walk = parts_of(line, map_region(stamper->map)); next_line_part(&walk);) {
        double y = seat_datum_along(stamper, &walk.part).low + placed->y + (isnan(sill) ? 0 : sill);
        aperture->y = fmax(aperture->y, exact ? y : threshold_along(stamper->draft, &walk.part, y));
    }
    double top = aperture->y + (isnan(aperture->height) ? LEAST_DOOR : aperture->height);
    if (!node_given(node_find(placed->thing->node, "carve")))
        aperture->carve =
            find_piece_along(stamper->draft, &line, aperture->y + SLACK, top - SLACK, &(piece){0});
}

static cm_status place_pane(stamper *stamper, const placed_thing *placed, const char *name)
{
    const cm_aperture *window = map_find(stamper->draft, RECORD_APERTURE, named(name));
    set_panel_arguments set;
    form_init(set_panel_kind.form, &set);
    set.line = line_of(placed);
    set.panel.type = placed->thing->where.pane;
    set.panel.thickness = PANE_THICKNESS;
    return build_level(stamper, placed, &set,
                       (height_range){window->y, window->y + window->height});
}

/* Whether something that is not the template's, such as a tree or a cliff, stands before it. */
static bool is_obstructed(const stamper *stamper, const set_aperture_arguments *aperture)
{
    clipped_line line;
    double height = isnan(aperture->height) ? LEAST_DOOR : aperture->height;
    (void)polyline_segment(&aperture->line, 1, &line);
    cm_region beside = columns_beside(stamper->map, &line);
    for (store_cursor at = cursor_over(&stamper->draft->store, beside); cursor_next(&at);)
        if (!footprint_at(stamper, at.x, at.z) &&
            !has_room_for_door(stamper->draft, at.stack, aperture->y, height))
            return true;
    return false;
}

cm_status build_on_line(stamper *stamper, const placed_thing *placed,
                        const set_aperture_arguments *aperture)
{
    source_position typed = placed->source;
    TRY(add_commit(stamper, &set_aperture_kind, aperture));
    cm_status status = update_draft(stamper, typed);
    if (status == CM_REFUSED && stamper->replace && is_obstructed(stamper, aperture)) {
        stamper->applied = --stamper->commits.count;
        stamp_notify(stamper, "%s:%u:%u: left out '%s', since something solid stands outside it",
                     typed.path, typed.line, typed.column, aperture->name);
        return CM_OK;
    }
    TRY(status);
    return placed->thing->where.pane.text ? place_pane(stamper, placed, aperture->name) : CM_OK;
}
