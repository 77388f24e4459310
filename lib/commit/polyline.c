#include "commit/polyline.h"
#include "base/number.h"

#include <math.h>

static const char *check_points(const void *value)
{
    size_t count = ((const polyline *)value)->points.count;
    return count == 1 || count > CM_MAX_LINE_POINTS
               ? "a line has 2 to 4096 points, as in [[2,0], [2,6]]"
               : NULL;
}

static const field polyline_fields[] = {
    FIELD_AS("line", polyline, points, FIELD_LIST,
             .item = ITEM(cm_vertex, FIELD_STRUCT, .form = &vertex_form),
             .help = "points [x, z] in columns; whole numbers are corners"),
    FIELD(polyline, clip, FIELD_BOOL, .help = "leave out what is off the map, instead of refusing"),
};
const form polyline_form = {FORM("a line", polyline, polyline_fields), .check = check_points};

bool polyline_segment(const polyline *line, size_t index, clipped_line *segment)
{
    *segment = snapped_line((cm_line){line->points.items[index - 1], line->points.items[index]});
    return line_clip(segment, segment->box);
}

/* The index of the first point that is outside; the count if there is none. */
static size_t first_outside(const polyline *line, cm_region region)
{
    fixed_box box = region_box(region);
    for (size_t i = 0; i < line->points.count; i++) {
        fixed_point at = snap_to_grid(line->points.items[i]);
        if (at.x < box.least.x || at.x > box.most.x || at.z < box.least.z || at.z > box.most.z)
            return i;
    }
    return line->points.count;
}

bool polyline_is_within(const polyline *line, cm_region region)
{
    return first_outside(line, region) == line->points.count;
}

bool polyline_meets(const polyline *line, cm_region region)
{
    clipped_line segment;
    for (size_t i = 1; i < line->points.count; i++)
        if (polyline_segment(line, i, &segment) && line_clip(&segment, region_box(region)))
            return true;
    return false;
}

cm_status check_polyline(edit *edit, const polyline *line)
{
    cm_region whole = map_region(edit->map);
    size_t outside = first_outside(line, whole);
    cm_vertex at = line->points.items[outside % line->points.count];
    if (outside < line->points.count && !line->clip)
        return refuse(
            edit,
            "point %zu of the line, [%s, %s], is off the %dx%d map (\"clip\": true leaves "
            "out what is)",
            outside + 1, REAL(at.x), REAL(at.z), whole.width, whole.height);
    return polyline_meets(line, whole)
               ? CM_OK
               : refuse(edit, "the line at [%s, %s] has no length on the %dx%d map", REAL(at.x),
                        REAL(at.z), whole.width, whole.height);
}

/* How far both ends of a segment are from a piece's line; INFINITY unless it runs beside it. */
static double offset_from(const clipped_line *segment, clipped_line line)
{
    if (!line_runs_near(segment, &line) || !line_clip(&line, line_held_to(segment, &line).box))
        return INFINITY;
    double dx = line.to.x - line.from.x, dz = line.to.z - line.from.z;
    return (fabs((double)line_side(&line, segment->from)) +
            fabs((double)line_side(&line, segment->to))) /
           sqrt(dx * dx + dz * dz);
}

bool find_piece_along(const cm_map *map, const clipped_line *segment, double low, double high,
                      piece *found)
{
    double least = INFINITY;
    for (line_parts walk = parts_of(*segment, map_region(map)); least > 0 && next_line_part(&walk);)
        for (pieces near =
                 pieces_kept_in(map, region_grown(line_columns(&walk.part), 1), PANEL_PIECES);
             next_piece(&near);) {
            bool level = near.found.bottom <= (float)high && near.found.top >= (float)low;
            double offset = level ? offset_from(segment, near.found.line) : INFINITY;
            if (!piece_overlaps(&near.found, low, high))
                offset += CM_LINE_GRID; /* more than any that is near */
            if (offset < least) {
                least = offset;
                *found = near.found;
            }
        }
    return least < INFINITY;
}

bool segment_in_panel(const cm_map *map, const polyline *line, size_t index, height_range heights,
                      clipped_line *segment)
{
    piece panel;
    if (!polyline_segment(line, index, segment) ||
        !find_piece_along(map, segment, heights.low, heights.high, &panel))
        return false;
    *segment = line_held_to(segment, &panel.line);
    return line_clip(segment, segment->box);
}

cm_status refuse_no_panel_along(edit *edit, const polyline *line, const char *name)
{
    return refuse(edit, "no panel%s runs along the line from [%s, %s]", name ? " of that name" : "",
                  REAL(line->points.items[0].x), REAL(line->points.items[0].z));
}
