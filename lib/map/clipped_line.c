/* Coordinates take 26 bits with their sign, so the product of two differences fits in 64. */
#include "map/clipped_line.h"

#include <math.h>
#include <stdlib.h>

static const fixed_box whole_plane = {{-(1 << 26), -(1 << 26)}, {1 << 26, 1 << 26}};

fixed_point snap_to_grid(cm_vertex vertex)
{
    return (fixed_point){(int32_t)rint(vertex.x * CM_LINE_GRID),
                         (int32_t)rint(vertex.z * CM_LINE_GRID)};
}

static fixed_box box_overlap(fixed_box a, fixed_box b)
{
    return (fixed_box){{MAX(a.least.x, b.least.x), MAX(a.least.z, b.least.z)},
                       {MIN(a.most.x, b.most.x), MIN(a.most.z, b.most.z)}};
}

static bool box_is_empty(fixed_box box)
{
    return box.most.x < box.least.x || box.most.z < box.least.z;
}

/* ---- Touching ---- */

/* Of the endless line, and a box that is not empty. */
static bool line_crosses_box(const clipped_line *line, fixed_box box)
{
    bool falls = (line->to.x > line->from.x) == (line->to.z > line->from.z);
    int64_t one = line_side(line, (fixed_point){box.least.x, falls ? box.most.z : box.least.z}),
            other = line_side(line, (fixed_point){box.most.x, falls ? box.least.z : box.most.z});
    return MIN(one, other) <= 0 && MAX(one, other) >= 0;
}

bool line_meets_box(const clipped_line *line, fixed_box box)
{
    box = box_overlap(box, line->box);
    return !box_is_empty(box) && line_crosses_box(line, box);
}

/* By Cramer's rule, from the corner of the shared box, which keeps the numbers small. */
bool lines_touch(const clipped_line *a, const clipped_line *b)
{
    fixed_box box = box_overlap(a->box, b->box);
    if (box_is_empty(box) || !line_crosses_box(a, box) || !line_crosses_box(b, box))
        return false;
    int64_t width = box.most.x - box.least.x, height = box.most.z - box.least.z;
    ASSERT(width <= CM_LINE_GRID && height <= CM_LINE_GRID);
    int64_t ax = a->to.x - a->from.x, az = a->to.z - a->from.z, bx = b->to.x - b->from.x,
            bz = b->to.z - b->from.z, determinant = ax * bz - az * bx;
    if (!determinant)
        return !line_side(a, b->from);
    int64_t sign = ORDER(determinant, 0), a_side = sign * line_side(a, box.least),
            b_side = sign * line_side(b, box.least);
    int64_t x = ax * b_side - bx * a_side, z = az * b_side - bz * a_side;
    return x >= 0 && x <= width * sign * determinant && z >= 0 && z <= height * sign * determinant;
}

bool line_runs_near(const clipped_line *segment, const clipped_line *line)
{
    double dx = line->to.x - line->from.x, dz = line->to.z - line->from.z;
    double first = (double)line_side(line, segment->from),
           last = (double)line_side(line, segment->to), farthest = fmax(fabs(first), fabs(last));
    double along = dx * (segment->to.x - segment->from.x) + dz * (segment->to.z - segment->from.z);
    return 4 * fabs(last - first) < fabs(along) &&
           8 * farthest <= CM_LINE_GRID * sqrt(dx * dx + dz * dz);
}

clipped_line line_held_to(const clipped_line *segment, const clipped_line *line)
{
    clipped_line held = {line->from, line->to, segment->box};
    held.box = line_strip(&held, 0);
    return held;
}

/* ---- Clipping: Liang and Barsky's, in fractions ---- */

typedef struct line_fraction {
    int64_t over, under; /* `under` is positive, or 0 for an infinity */
} line_fraction;

/* The places from `first` to `last` times `step` beyond `origin`. */
typedef struct step_interval {
    fixed_point origin, step;
    line_fraction first, last;
} step_interval;

static bool is_before(line_fraction a, line_fraction b)
{
    return a.over * b.under < b.over * a.under;
}

static void clip_axis(step_interval *part, int64_t origin, int64_t step, int64_t least,
                      int64_t most)
{
    line_fraction first = {step > 0 ? least - origin : origin - most, llabs(step)},
                  last = {step > 0 ? most - origin : origin - least, llabs(step)};
    if (step && is_before(part->first, first))
        part->first = first;
    if (step && is_before(last, part->last))
        part->last = last;
}

fixed_point shortest_step(const clipped_line *line)
{
    int32_t dx = line->to.x - line->from.x, dz = line->to.z - line->from.z;
    int32_t common = abs(dx);
    for (int32_t other = abs(dz), rest; other; common = other, other = rest)
        rest = common % other;
    ASSERT(common > 0);
    if (dx < 0 || (dx == 0 && dz < 0))
        common = -common;
    return (fixed_point){dx / common, dz / common};
}

static step_interval interval_in(const clipped_line *line, fixed_box box)
{
    step_interval part = {line->from, shortest_step(line), {-1, 0}, {1, 0}};
    clip_axis(&part, part.origin.x, part.step.x, box.least.x, box.most.x);
    clip_axis(&part, part.origin.z, part.step.z, box.least.z, box.most.z);
    return part;
}

static int32_t floor_of(int64_t over, int64_t under)
{
    ASSERT(under > 0);
    return (int32_t)(over / under - (over % under < 0));
}

/* A coordinate at a place, rounded down if `way` is 1 and up if it is -1. */
static int32_t rounded_at(int32_t origin, int32_t step, line_fraction at, int32_t way)
{
    return origin + way * floor_of((int64_t)way * step * at.over, at.under);
}

static fixed_point point_after(const step_interval *part, int32_t steps)
{
    return (fixed_point){part->origin.x + steps * part->step.x,
                         part->origin.z + steps * part->step.z};
}

bool line_clip(clipped_line *line, fixed_box box)
{
    if (same_fixed_point(line->from, line->to) || !line_meets_box(line, box))
        return false;
    step_interval part = interval_in(line, box_overlap(box, line->box));
    if (!is_before(part.first, part.last))
        return false;
    fixed_point origin = part.origin, step = part.step;
    line->from = point_after(&part, floor_of(part.first.over, part.first.under));
    line->to = point_after(&part, -floor_of(-part.last.over, part.last.under));
    line->box =
        (fixed_box){{rounded_at(origin.x, step.x, part.first, 1),
                     rounded_at(origin.z, step.z, step.z < 0 ? part.last : part.first, 1)},
                    {rounded_at(origin.x, step.x, part.last, -1),
                     rounded_at(origin.z, step.z, step.z < 0 ? part.first : part.last, -1)}};
    return true;
}

/* One division each, so that the parts on either side of a point give it alike. */
static cm_vertex vertex_at(const step_interval *part, line_fraction at)
{
    double under = (double)(at.under * CM_LINE_GRID);
    return (cm_vertex){(double)(part->origin.x * at.under + part->step.x * at.over) / under,
                       (double)(part->origin.z * at.under + part->step.z * at.over) / under};
}

cm_line line_ends(const clipped_line *line)
{
    step_interval part = interval_in(line, line->box);
    return (cm_line){vertex_at(&part, part.first), vertex_at(&part, part.last)};
}

clipped_line line_diagonal(const clipped_line *line)
{
    bool north = line->to.z < line->from.z;
    fixed_box box = line->box;
    return line_between((fixed_point){box.least.x, north ? box.most.z : box.least.z},
                        (fixed_point){box.most.x, north ? box.least.z : box.most.z});
}

clipped_line lines_joined(const clipped_line *a, const clipped_line *b)
{
    clipped_line both = *a;
    both.box =
        (fixed_box){{MIN(a->box.least.x, b->box.least.x), MIN(a->box.least.z, b->box.least.z)},
                    {MAX(a->box.most.x, b->box.most.x), MAX(a->box.most.z, b->box.most.z)}};
    (void)line_clip(&both, whole_plane);
    return both;
}

fixed_box line_strip(const clipped_line *line, int where)
{
    fixed_box strip = whole_plane;
    bool along_x = abs(line->to.x - line->from.x) >= abs(line->to.z - line->from.z);
    int32_t first = along_x ? line->box.least.x : line->box.least.z,
            last = along_x ? line->box.most.x : line->box.most.z;
    if (where >= 0)
        *(along_x ? &strip.least.x : &strip.least.z) = where ? last : first;
    if (where <= 0)
        *(along_x ? &strip.most.x : &strip.most.z) = where ? first : last;
    return strip;
}

static void columns_between(int32_t least, int32_t most, int32_t *first, int32_t *count)
{
    int32_t flat = least == most;
    *first = floor_of(least - flat, CM_LINE_GRID);
    *count = -floor_of(-(most + flat), CM_LINE_GRID) - *first;
}

cm_region line_columns(const clipped_line *line)
{
    cm_region region;
    columns_between(line->box.least.x, line->box.most.x, &region.x, &region.width);
    columns_between(line->box.least.z, line->box.most.z, &region.z, &region.height);
    return region;
}

bool lines_overlap(const clipped_line *a, const clipped_line *b)
{
    clipped_line shared = *a;
    return lines_collinear(a, b) && line_clip(&shared, b->box);
}

int line_order(const clipped_line *a, const clipped_line *b)
{
    const fixed_point ones[] = {a->box.least, a->box.most, a->from, a->to},
                      others[] = {b->box.least, b->box.most, b->from, b->to};
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        if (!same_fixed_point(ones[i], others[i]))
            return ones[i].x != others[i].x ? ORDER(ones[i].x, others[i].x)
                                            : ORDER(ones[i].z, others[i].z);
    return 0;
}

/* ---- Parts ---- */

line_parts parts_of(clipped_line line, cm_region region)
{
    line_parts walk = {.rest = line};
    walk.ended = !line_clip(&walk.rest, region_box(region));
    return walk;
}

/* The rest starts in the column at a corner of its box, and leaves that by one side or by two. */
bool next_line_part(line_parts *walk)
{
    if (walk->ended)
        return false;
    fixed_box rest = walk->rest.box, beyond[2] = {whole_plane, whole_plane};
    bool north = walk->rest.to.z < walk->rest.from.z;
    fixed_box column = region_box(
        (cm_region){floor_of(rest.least.x, CM_LINE_GRID),
                    floor_of(north ? rest.most.z - 1 : rest.least.z, CM_LINE_GRID), 1, 1});
    walk->part = walk->rest;
    (void)line_clip(&walk->part, column);
    beyond[0].least.x = column.most.x;
    *(north ? &beyond[1].most.z : &beyond[1].least.z) = north ? column.least.z : column.most.z;
    fixed_point corner = {column.most.x, north ? column.least.z : column.most.z};
    int64_t side = line_side(&walk->rest, corner);
    walk->ended = !line_clip(&walk->rest, beyond[north ? side > 0 : side < 0]);
    return true;
}
