/* Exact plane geometry for panels, in fixed point: whole 256ths of a column.
 *
 * Where a slanting line leaves a column is no point of that grid. So a part of a line is kept as
 * the whole line and a box that clips it, and nothing is ever rounded. */
#ifndef MAP_CLIPPED_LINE_H
#define MAP_CLIPPED_LINE_H

#include "map/region.h"

typedef struct fixed_point {
    int32_t x, z;
} fixed_point;

/* Closed. It is empty if `most` is less than `least` either way. */
typedef struct fixed_box {
    fixed_point least, most;
} fixed_box;

/* The points of a box that are on the endless line through `from` and `to`. */
typedef struct clipped_line {
    fixed_point from, to;
    fixed_box box;
} clipped_line;

/* The nearest, halves going to the even one, so that a mirror image snaps alike. */
fixed_point snap_to_grid(cm_vertex vertex);

static inline cm_vertex fixed_vertex(fixed_point point)
{
    return (cm_vertex){(double)point.x / CM_LINE_GRID, (double)point.z / CM_LINE_GRID};
}

static inline bool same_fixed_point(fixed_point a, fixed_point b)
{
    return a.x == b.x && a.z == b.z;
}

static inline fixed_point column_centre(int32_t x, int32_t z)
{
    return (fixed_point){x * CM_LINE_GRID + CM_LINE_GRID / 2, z * CM_LINE_GRID + CM_LINE_GRID / 2};
}

/* Its columns, with their sides and corners. */
static inline fixed_box region_box(cm_region region)
{
    return (fixed_box){
        {region.x * CM_LINE_GRID, region.z * CM_LINE_GRID},
        {(region.x + region.width) * CM_LINE_GRID, (region.z + region.height) * CM_LINE_GRID}};
}

/* The least that holds the centres of its columns. */
static inline fixed_box centres_box(cm_region region)
{
    return (fixed_box){column_centre(region.x, region.z),
                       column_centre(region.x + region.width - 1, region.z + region.height - 1)};
}

/* The segment between two points. If they are the same, only line_clip may be given it. */
static inline clipped_line line_between(fixed_point a, fixed_point b)
{
    return (clipped_line){a, b, {{MIN(a.x, b.x), MIN(a.z, b.z)}, {MAX(a.x, b.x), MAX(a.z, b.z)}}};
}

static inline clipped_line snapped_line(cm_line line)
{
    return line_between(snap_to_grid(line.from), snap_to_grid(line.to));
}

/* 0 on the endless line; positive to the right of one who walks along it, seen from above. */
static inline int64_t line_side(const clipped_line *line, fixed_point point)
{
    return ((int64_t)line->to.x - line->from.x) * ((int64_t)point.z - line->from.z) -
           ((int64_t)line->to.z - line->from.z) * ((int64_t)point.x - line->from.x);
}

static inline bool lines_collinear(const clipped_line *a, const clipped_line *b)
{
    return !line_side(a, b->from) && !line_side(a, b->to);
}

/* Whether it lies along the sides of columns. */
static inline bool line_on_side(const clipped_line *line)
{
    return (line->from.x == line->to.x && line->from.x % CM_LINE_GRID == 0) ||
           (line->from.z == line->to.z && line->from.z % CM_LINE_GRID == 0);
}

/* Whether it runs along a row, a column or a diagonal, and so through each centre on its way. */
static inline bool runs_along_grid(const clipped_line *line)
{
    int32_t dx = line->to.x - line->from.x, dz = line->to.z - line->from.z;
    return !dx || !dz || dx == dz || dx == -dz;
}

/* Moved by whole columns. */
static inline clipped_line line_moved(clipped_line line, int32_t east, int32_t south)
{
    fixed_point *points[] = {&line.from, &line.to, &line.box.least, &line.box.most};
    UNROLL(4)
    for (size_t i = 0; i < COUNT_OF(points); i++)
        *points[i] =
            (fixed_point){points[i]->x + east * CM_LINE_GRID, points[i]->z + south * CM_LINE_GRID};
    return line;
}

/* A quick test that rules out most lines that do not touch. */
static inline bool fixed_boxes_meet(fixed_box a, fixed_box b)
{
    return a.least.x <= b.most.x && b.least.x <= a.most.x && a.least.z <= b.most.z &&
           b.least.z <= a.most.z;
}

/* Keeps the part within a box; false if that has no length. The result is in normal form: `from`
 * and `to` are as close as the grid allows with all of it between them, `from` is the west or else
 * the north one, and the box is the least that gives those points. */
bool line_clip(clipped_line *line, fixed_box box);
/* From one point of the grid on its endless line to the next: east, or else south. */
fixed_point shortest_step(const clipped_line *line);
/* Whether any point of it, even one, is in a box. */
bool line_meets_box(const clipped_line *line, fixed_box box);
/* Whether they share a point. One of the boxes must be no larger than a column. */
bool lines_touch(const clipped_line *a, const clipped_line *b);
/* Whether the segment from `from` to `to` runs within an eighth of a column of an endless line,
 * and within 14 degrees of its direction. */
bool line_runs_near(const clipped_line *segment, const clipped_line *line);
/* The part of that endless line which is beside the segment, not yet in normal form. */
clipped_line line_held_to(const clipped_line *segment, const clipped_line *line);

/* The rest take lines in normal form. */

/* In columns, rounded: from the end nearer `from`. */
cm_line line_ends(const clipped_line *line);

static inline cm_line line_reversed(cm_line line)
{
    return (cm_line){line.to, line.from};
}

/* The diagonal of its box that slants as it does. Its ends are points of the grid. */
clipped_line line_diagonal(const clipped_line *line);
/* Of two that are collinear and touch. */
clipped_line lines_joined(const clipped_line *a, const clipped_line *b);
/* Of the plane beside a line: the strip that is level with it along the axis that it runs more
 * along (0), or all that is before (-1) or after that (1). */
fixed_box line_strip(const clipped_line *line, int where);
/* The least region whose columns hold it: on both sides, if it lies along theirs. */
cm_region line_columns(const clipped_line *line);
/* Whether they share more than a point. */
bool lines_overlap(const clipped_line *a, const clipped_line *b);
/* A total order. */
int line_order(const clipped_line *a, const clipped_line *b);

/* Cuts a line into its parts within one column or along one side, from `from` on.
 *     for (line_parts walk = parts_of(line, region); next_line_part(&walk);) use(walk.part); */
typedef struct line_parts {
    clipped_line rest, part;
    bool ended;
} line_parts;

/* Of what is in a region or on its edge. The line need not be in normal form. */
line_parts parts_of(clipped_line line, cm_region region);
bool next_line_part(line_parts *walk);

#endif
