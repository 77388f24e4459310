#include "world/blast_azimuth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SLIVER 0x1p-36     /* a narrower range of slopes, for its steepness, is only rounding */
#define SAME_PLACE 0x1p-36 /* distances along an azimuth that differ by a smaller share are one */

/* Part of an azimuth, over which every face is straight: metres from the centre at each end. */
typedef struct azimuth_span {
    double at[2];
} azimuth_span;

/* ---- Slopes ---- */

static bool is_wide(slope_range range)
{
    return range.high > range.low &&
           range.high - range.low >= SLIVER * (1 + MIN(fabs(range.low), fabs(range.high)));
}

/* At the centre itself, a point that is level with it has no slope: the NAN changes nothing. */
static void include_point(slope_range *range, double distance, double height)
{
    double slope = height / distance;
    range->low = MIN(slope, range->low);
    range->high = MAX(slope, range->high);
}

static slope_range subtended(const listed_prism *prism, azimuth_span span)
{
    slope_range range = {INFINITY, -INFINITY};
    for (int end = 0; end < 2; end++) {
        include_point(&range, span.at[end], prism->bottom[end]);
        include_point(&range, span.at[end], prism->top[end]);
    }
    return range;
}

/* Includes the two ends of the part of an edge that is within the radius. Its points, as {distance,
 * height}, are a + t(b - a) for t from 0 to 1. The circle is at t = nearest +- sqrt(spare). */
static void include_edge(slope_range *range, const double a[2], const double b[2], double radius)
{
    double run = b[0] - a[0], rise = b[1] - a[1], length = run * run + rise * rise;
    double nearest = -(a[0] * run + a[1] * rise) / length;
    double spare = nearest * nearest + (radius * radius - a[0] * a[0] - a[1] * a[1]) / length;
    if (!(spare >= 0))
        return;
    double first = MAX(nearest - sqrt(spare), 0), last = MIN(nearest + sqrt(spare), 1);
    if (first > last)
        return;
    include_point(range, a[0] + first * run, a[1] + first * rise);
    include_point(range, a[0] + last * run, a[1] + last * rise);
}

static slope_range subtended_within(const listed_prism *prism, azimuth_span span, double radius)
{
    const double corners[4][2] = {{span.at[0], prism->bottom[0]},
                                  {span.at[0], prism->top[0]},
                                  {span.at[1], prism->top[1]},
                                  {span.at[1], prism->bottom[1]}};
    slope_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++)
        include_edge(&range, corners[i], corners[(i + 1) & 3], radius);
    return range;
}

static slope_range overlap(slope_range a, slope_range b)
{
    return (slope_range){MAX(a.low, b.low), MIN(a.high, b.high)};
}

/* The place of the first lit range that ends above a slope. */
static size_t first_lit_above(const blast_shadows *shadows, double slope)
{
    size_t first = 0, end = shadows->lit.count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (shadows->lit.items[middle].high <= slope)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool is_lit(const blast_shadows *shadows, slope_range range)
{
    for (size_t i = first_lit_above(shadows, range.low);
         i < shadows->lit.count && shadows->lit.items[i].low < range.high; i++)
        if (is_wide(overlap(range, shadows->lit.items[i])))
            return true;
    return false;
}

/* The lit ranges that it meets give way to what is left beneath it and above it. */
static inline void cast_shadow(blast_shadows *shadows, slope_range shadow)
{
    slope_range *lit = shadows->lit.items;
    size_t count = shadows->lit.count, first = first_lit_above(shadows, shadow.low), end = first;
    while (end < count && lit[end].low < shadow.high)
        end++;
    if (first == end)
        return;
    slope_range beneath = {lit[first].low, shadow.low}, above = {shadow.high, lit[end - 1].high};
    size_t rest = first + is_wide(beneath) + is_wide(above);
    ASSERT(rest + count - end <= shadows->lit.capacity);
    memmove(lit + rest, lit + end, (count - end) * sizeof *lit);
    shadows->lit.count = rest + count - end;
    if (is_wide(beneath))
        lit[first] = beneath;
    if (is_wide(above))
        lit[rest - 1] = above;
}

/* ---- One column ---- */

/* Keeps the slopes that start the span on the target's side of a shield, which may be NULL. */
static inline slope_range clear_of(slope_range way, const listed_prism *shield,
                                   const listed_prism *target, azimuth_span span)
{
    double middle = (target->bottom[0] + target->bottom[1] + target->top[0] + target->top[1]) / 2;
    if (!shield || shield == target)
        return way;
    if (shield->top[0] + shield->top[1] <= middle)
        way.low = MAX(shield->top[0] / span.at[0], way.low);
    else if (shield->bottom[0] + shield->bottom[1] >= middle)
        way.high = MIN(shield->bottom[0] / span.at[0], way.high);
    return way;
}

/* Sets the `bottom` and `top` of each prism: its quadrilateral over the span. */
static void cut_section(const blast_shadows *shadows, const prism_column *column, azimuth azimuth,
                        azimuth_span span)
{
    vector centre = shadows->centre;
    if (!column->sloped) {
        FOR_PRISMS (at, shadows, column) {
            at->bottom[0] = at->bottom[1] = *at->prism.bottom - centre.y;
            at->top[0] = at->top[1] = *at->prism.top - centre.y;
        }
        return;
    }
    for (int end = 0; end < 2; end++) {
        double east = centre.x / shadows->cell + span.at[end] * azimuth.east - column->x;
        double south = centre.z / shadows->cell + span.at[end] * azimuth.south - column->z;
        east = MIN(MAX(east, 0), 1);
        south = MIN(MAX(south, 0), 1);
        FOR_PRISMS (at, shadows, column) {
            at->bottom[end] = cm_face_height(at->prism.bottom, east, south) - centre.y;
            at->top[end] = cm_face_height(at->prism.top, east, south) - centre.y;
        }
    }
}

/* The lines to a prism that start the span between the shields beneath it and those above. That
 * room is convex, so they meet no shield first. `beneath` is the last shield listed before it.
 * Level layers are in strict order, so among those only the nearest two count. */
static slope_range entry_slopes(const blast_shadows *shadows, const prism_column *column,
                                const listed_prism *target, const listed_prism *beneath,
                                azimuth_span span)
{
    slope_range way = clear_of(subtended(target, span), beneath, target, span);
    way = clear_of(way, prism_at(shadows, target->next_shield), target, span);
    if (FAST_PATH(FAST_EARLY_OUTS) && (!(column->sloped || column->fine) || !is_lit(shadows, way)))
        return way;
    FOR_SHIELDS (shield, shadows, column)
        way = clear_of(way, shield, target, span);
    return way;
}

/* Whether a span is in a part of a body's column that a shield cuts off from the body. */
static bool is_walled_off(const blast_shadows *shadows, const prism_column *column,
                          const prism *body, azimuth azimuth, azimuth_span span)
{
    cm_vertex centre = centre_on_plan(shadows);
    double distance = (span.at[0] + span.at[1]) / 2;
    cm_vertex middle = {centre.x + distance * azimuth.east, centre.z + distance * azimuth.south};
    for (listed_sheet *at = sheet_at(shadows, column->first_sheet); at;
         at = sheet_at(shadows, at->next))
        if (at->sheet.shields && at->sheet.bottom < body->top[0] - CM_SLACK &&
            at->sheet.top > face_centre(body->bottom) + CM_SLACK &&
            sheet_parts(&at->sheet, (cm_vertex){column->x + 0.5, column->z + 0.5}, middle))
            return true;
    return false;
}

static void cross_span(blast_shadows *shadows, const prism_column *column, azimuth azimuth,
                       azimuth_span span)
{
    const listed_prism *last_shield = NULL;
    cut_section(shadows, column, azimuth, span);
    FOR_PRISMS (at, shadows, column) {
        bool *exposed = &shadows->exposed.items[at->prism.target];
        const listed_prism *beneath = last_shield;
        last_shield = at->prism.shields ? at : last_shield;
        if (*exposed || (FAST_PATH(FAST_EARLY_OUTS) && !is_lit(shadows, subtended(at, span))))
            continue;
        slope_range way = entry_slopes(shadows, column, at, beneath, span);
        if (!is_lit(shadows, way) ||
            (at->prism.is_body && is_walled_off(shadows, column, &at->prism, azimuth, span)))
            continue;
        *exposed = is_lit(shadows, overlap(way, subtended_within(at, span, shadows->radius)));
        at->lit_beyond = true;
    }
    FOR_SHIELDS (shield, shadows, column)
        cast_shadow(shadows, subtended(shield, span));
}

/* A face is four triangles, so it bends where the azimuth crosses the column's diagonals. */
static inline void cross_prisms(blast_shadows *shadows, const prism_column *column, azimuth azimuth,
                                azimuth_span whole)
{
    double east = shadows->centre.x / shadows->cell - column->x;
    double south = shadows->centre.z / shadows->cell - column->z;
    if (column->sloped) {
        double one = (south - east) / (azimuth.east - azimuth.south),
               other = (1 - east - south) / (azimuth.east + azimuth.south);
        double bends[2] = {fmin(one, other), fmax(one, other)};
        for (int i = 0; i < 2; i++) {
            if (!(bends[i] > whole.at[0] && bends[i] < whole.at[1]))
                continue;
            cross_span(shadows, column, azimuth, (azimuth_span){{whole.at[0], bends[i]}});
            whole.at[0] = bends[i];
        }
    }
    cross_span(shadows, column, azimuth, whole);
}

static int compare_hits(const void *first, const void *second)
{
    const sheet_hit *a = first, *b = second;
    return a->distance != b->distance ? ORDER(a->distance, b->distance) : ORDER(a->sheet, b->sheet);
}

static bool is_same_place(double nearer, double farther)
{
    return farther - nearer <= SAME_PLACE * farther;
}

/* Lists in order the sheets of a column that an azimuth meets. */
static void list_hits(blast_shadows *shadows, const prism_column *column, azimuth azimuth,
                      azimuth_span whole)
{
    shadows->hits.count = 0;
    for (listed_sheet *at = sheet_at(shadows, column->first_sheet); at;
         at = sheet_at(shadows, at->next)) {
        double distance;
        sheet_crossing crossing = cross_sheet(&at->sheet, centre_on_plan(shadows),
                                              (cm_vertex){azimuth.east, azimuth.south}, &distance);
        at->crossings += crossing == CROSSES_SHEET;
        if (crossing != MISSES_SHEET && distance <= shadows->radius)
            shadows->hits.items[shadows->hits.count++] =
                (sheet_hit){is_same_place(distance, whole.at[1]) ? whole.at[1] : distance, at,
                            crossing == GRAZES_SHEET};
    }
    vec_sort(&shadows->hits, compare_hits);
}

/* Of those heights of a sheet that are within `reach` of the centre's. */
static slope_range sheet_slopes(const blast_shadows *shadows, const blast_sheet *sheet,
                                double distance, double reach)
{
    return (slope_range){MAX(sheet->bottom - shadows->centre.y, -reach) / distance,
                         MIN(sheet->top - shadows->centre.y, reach) / distance};
}

/* Sheets that are met at one place do not shield each other. */
static void cross_sheets(blast_shadows *shadows, const sheet_hit *first, const sheet_hit *end,
                         double distance)
{
    double reach = sqrt(fmax(shadows->radius * shadows->radius - distance * distance, 0));
    for (const sheet_hit *hit = first; hit < end; hit++) {
        const blast_sheet *sheet = &hit->sheet->sheet;
        if (hit->grazes || shadows->exposed.items[sheet->target] ||
            !is_lit(shadows, sheet_slopes(shadows, sheet, distance, INFINITY)))
            continue;
        shadows->exposed.items[sheet->target] =
            is_lit(shadows, sheet_slopes(shadows, sheet, distance, reach));
        hit->sheet->lit_beyond = true;
    }
    for (const sheet_hit *hit = first; hit < end; hit++)
        if (hit->sheet->sheet.shields)
            cast_shadow(shadows, sheet_slopes(shadows, &hit->sheet->sheet, distance, INFINITY));
}

static void cross_prisms_and_sheets(blast_shadows *shadows, const prism_column *column,
                                    azimuth azimuth, azimuth_span whole)
{
    list_hits(shadows, column, azimuth, whole);
    for (const sheet_hit *first = shadows->hits.items, *end = first;
         first < vec_end(&shadows->hits); first = end) {
        while (end < vec_end(&shadows->hits) && is_same_place(first->distance, end->distance))
            end++;
        if (!is_same_place(whole.at[0], first->distance)) {
            cross_prisms(shadows, column, azimuth, (azimuth_span){{whole.at[0], first->distance}});
            whole.at[0] = first->distance;
        }
        cross_sheets(shadows, first, end, whole.at[0]);
    }
    if (!is_same_place(whole.at[0], whole.at[1])) {
        cross_prisms(shadows, column, azimuth, whole);
        return;
    }
    /* What is only touched, at a corner or behind a sheet, is not reached; but it shields. */
    cut_section(shadows, column, azimuth, whole);
    FOR_SHIELDS (shield, shadows, column)
        cast_shadow(shadows, subtended(shield, whole));
}

/* ---- One azimuth ---- */

/* One axis of a grid traversal (Amanatides and Woo's DDA). */
typedef struct azimuth_axis {
    double start, rate; /* in columns, and columns for each metre */
    int32_t column;
    double leaves; /* metres from the centre at which the azimuth leaves that column */
} azimuth_axis;

static void enter_column(azimuth_axis *axis, int32_t column)
{
    axis->column = column;
    axis->leaves =
        axis->rate == 0 ? INFINITY : (column + (axis->rate > 0) - axis->start) / axis->rate;
}

static void clip_to(const azimuth_axis *axis, int32_t first, int32_t count, azimuth_span *whole)
{
    double one = (first - axis->start) / axis->rate,
           other = (first + count - axis->start) / axis->rate;
    whole->at[0] = fmax(whole->at[0], fmin(one, other));
    whole->at[1] = fmin(whole->at[1], fmax(one, other));
}

static void enter_bounds(azimuth_axis *axis, double distance, int32_t first, int32_t count)
{
    double at = axis->start + distance * axis->rate;
    at = axis->rate < 0 ? ceil(at) - 1 : floor(at);
    enter_column(axis, (int32_t)MIN(MAX(at, first), first + count - 1));
}

void cast_azimuth(blast_shadows *shadows, azimuth azimuth, bool counted)
{
    cm_region bounds = shadows->bounds;
    azimuth_axis x = {shadows->centre.x / shadows->cell, .rate = azimuth.east};
    azimuth_axis z = {shadows->centre.z / shadows->cell, .rate = azimuth.south};
    azimuth_span whole = {{0, shadows->radius}};
    if (!region_is_empty(shadows->focus)) {
        clip_to(&x, shadows->focus.x, shadows->focus.width, &whole);
        clip_to(&z, shadows->focus.z, shadows->focus.height, &whole);
        if (whole.at[0] > whole.at[1] || shadows->exposed.items[shadows->exposed.count - 1])
            return;
        whole.at[0] = 0;
    }
    clip_to(&x, bounds.x, bounds.width, &whole);
    clip_to(&z, bounds.z, bounds.height, &whole);
    if (!(whole.at[0] < whole.at[1]))
        return;
    enter_bounds(&x, whole.at[0], bounds.x, bounds.width);
    enter_bounds(&z, whole.at[0], bounds.z, bounds.height);
    shadows->lit.count = 1;
    shadows->lit.items[0] = (slope_range){-INFINITY, INFINITY};
    for (double from = whole.at[0] + 0.0; from < whole.at[1] && (counted || shadows->lit.count);) {
        azimuth_axis *first = x.leaves < z.leaves ? &x : &z;
        azimuth_span part = {{from, MAX(from, MIN(first->leaves, whole.at[1]))}};
        prism_column *column = column_at(shadows, x.column, z.column);
        if (column)
            column->crossings += counted;
        if (column && shadows->lit.count)
            (column->first_sheet == NO_PRISM ? cross_prisms : cross_prisms_and_sheets)(
                shadows, column, azimuth, part);
        enter_column(first, first->column + (first->rate > 0 ? 1 : -1));
        from = part.at[1];
    }
}
