/* An azimuth is a direction on the plan. It stands for the upright half-plane from the centre, in
 * which a line is just a slope (rise over distance, in metres) and a prism is a quadrilateral. The
 * slopes that are still lit are a sorted list of ranges, at first all of them. Going outward a
 * column at a time, a target is exposed if the range that it subtends meets a lit one, and then
 * each shield takes its range out of the list. So every slope is tried at once, and no slit is too
 * low.
 *
 * Azimuths are sampled, in four passes:
 *   cast_near     just either side of each corner of the grid. The columns that an azimuth crosses
 *                 change only at a corner, so these stand for all.
 *   cast_rim      where the radius crosses the sides of columns.
 *   cast_far      beyond NEAR, where every corner would cost the cube of the radius: at each column
 *                 that too few have crossed.
 *   cast_between  a fan across each column that still has a target in doubt.
 *
 * In an azimuth's half-plane a sheet is an upright segment, at which its column's span is cut.
 * Azimuths are aimed at each sheet too (cast_at_sheets). */
#include "world/blast_shadows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BESIDE 0x1p-24     /* radians by which an azimuth passes a corner */
#define SLIVER 0x1p-36     /* a narrower range of slopes, for its steepness, is only rounding */
#define NUDGE 0x1p-10      /* metres by which a centre on a shield is moved off it */
#define SAME_PLACE 0x1p-36 /* distances along an azimuth that differ by a smaller share are one */
#define NO_PRISM UINT32_MAX

enum {
    NEAR = 24,       /* columns from the centre within which every corner is aimed at */
    FAN = 12,        /* azimuths to each side of a column's middle, within a column's width */
    FAR_AZIMUTHS = 4 /* that must cross a column beyond, if none is aimed at it */
};

typedef struct slope_range {
    double low, high;
} slope_range;

typedef struct listed_prism {
    prism prism;
    uint32_t next, next_shield; /* in its column, where layers go upward */
    bool lit_beyond;            /* a line has reached it, but beyond the radius */
    /* Its faces above the centre, at each end of the span in hand. */
    double bottom[2], top[2];
} listed_prism;

typedef struct listed_sheet {
    blast_sheet sheet;
    uint32_t next; /* in its column */
    bool lit_beyond;
} listed_sheet;

typedef struct sheet_hit {
    double distance;
    listed_sheet *sheet;
    bool grazes;
} sheet_hit;

typedef struct prism_column {
    int32_t x, z;
    uint32_t first, first_shield, first_sheet, crossings;
    bool sloped, fine;
} prism_column;

/* Part of an azimuth, over which every face is straight: metres from the centre at each end. */
typedef struct azimuth_span {
    double at[2];
} azimuth_span;

/* Columns east and south for each metre. */
typedef struct azimuth {
    double east, south;
} azimuth;

#define FOR_PRISMS(name, shadows, column)                                    \
    for (listed_prism * (name) = prism_at(shadows, (column)->first); (name); \
         (name) = prism_at(shadows, (name)->next))

#define FOR_SHIELDS(name, shadows, column)                                               \
    for (const listed_prism *(name) = prism_at(shadows, (column)->first_shield); (name); \
         (name) = prism_at(shadows, (name)->next_shield))

#define FOR_SHEETS(name, shadows, column)                                          \
    for (listed_sheet * (name) = sheet_at(shadows, (column)->first_sheet); (name); \
         (name) = sheet_at(shadows, (name)->next))

static listed_sheet *sheet_at(const blast_shadows *shadows, uint32_t index)
{
    return index == NO_PRISM ? NULL : &shadows->sheets.items[index];
}

static listed_prism *prism_at(const blast_shadows *shadows, uint32_t index)
{
    return index == NO_PRISM ? NULL : &shadows->prisms.items[index];
}

static prism_column *column_at(const blast_shadows *shadows, int32_t x, int32_t z)
{
    size_t place = region_holds(shadows->bounds, x, z)
                       ? keymap_get(&shadows->places, column_key(x, z))
                       : KEYMAP_ABSENT;
    return place == KEYMAP_ABSENT ? NULL : &shadows->columns.items[place];
}

/* Makes room for a part of a target. NULL when memory runs out. */
static inline prism_column *column_for(blast_shadows *shadows, int32_t x, int32_t z,
                                       uint32_t target)
{
    prism_column *column = column_at(shadows, x, z);
    if (!column) {
        if (!vec_push(&shadows->columns,
                      (prism_column){x, z, NO_PRISM, NO_PRISM, .first_sheet = NO_PRISM}) ||
            !keymap_put(&shadows->places, column_key(x, z), shadows->columns.count - 1))
            return NULL;
        column = &shadows->columns.items[shadows->columns.count - 1];
        shadows->bounds = region_union(shadows->bounds, (cm_region){x, z, 1, 1});
    }
    while (shadows->exposed.count <= target)
        if (!vec_push(&shadows->exposed, false))
            return NULL;
    return column;
}

bool blast_shadows_add_sheet(blast_shadows *shadows, cm_column home, const blast_sheet *sheet)
{
    prism_column *column = column_for(shadows, home.x, home.z, sheet->target);
    if (!column || shadows->sheets.count == NO_PRISM ||
        !vec_push(&shadows->sheets, (listed_sheet){*sheet, .next = column->first_sheet}))
        return false;
    column->first_sheet = (uint32_t)shadows->sheets.count - 1;
    return true;
}

bool blast_shadows_add(blast_shadows *shadows, int32_t x, int32_t z, const prism *prism)
{
    prism_column *column = column_for(shadows, x, z, prism->target);
    if (!column || shadows->prisms.count == NO_PRISM ||
        !vec_push(&shadows->prisms, (listed_prism){*prism, .next = column->first,
                                                   .next_shield = column->first_shield}))
        return false;
    column->first = (uint32_t)shadows->prisms.count - 1;
    if (prism->shields)
        column->first_shield = column->first;
    column->sloped |= !face_is_level(prism->bottom) || !face_is_level(prism->top);
    column->fine |= prism->fine;
    return true;
}

void blast_shadows_free(blast_shadows *shadows)
{
    free(shadows->exposed.items);
    keymap_free(&shadows->places);
    free(shadows->columns.items);
    free(shadows->prisms.items);
    free(shadows->sheets.items);
    free(shadows->hits.items);
    free(shadows->lit.items);
}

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
static void cast_shadow(blast_shadows *shadows, slope_range shadow)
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
    for (int end = 0; end < 2; end++) {
        double east = centre.x / shadows->cell + span.at[end] * azimuth.east - column->x;
        double south = centre.z / shadows->cell + span.at[end] * azimuth.south - column->z;
        east = MIN(MAX(east, 0), 1);
        south = MIN(MAX(south, 0), 1);
        FOR_PRISMS (at, shadows, column) {
            const float *bottom = at->prism.bottom, *top = at->prism.top;
            at->bottom[end] =
                (column->sloped ? cm_face_height(bottom, east, south) : *bottom) - centre.y;
            at->top[end] = (column->sloped ? cm_face_height(top, east, south) : *top) - centre.y;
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

static cm_vertex centre_on_plan(const blast_shadows *shadows)
{
    return (cm_vertex){shadows->centre.x / shadows->cell, shadows->centre.z / shadows->cell};
}

/* Whether a span is in a part of a body's column that a shield cuts off from the body. */
static bool is_walled_off(const blast_shadows *shadows, const prism_column *column,
                          const prism *body, azimuth azimuth, azimuth_span span)
{
    cm_vertex centre = centre_on_plan(shadows);
    double distance = (span.at[0] + span.at[1]) / 2;
    cm_vertex middle = {centre.x + distance * azimuth.east, centre.z + distance * azimuth.south};
    FOR_SHEETS(at, shadows, column)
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
static void cross_prisms(blast_shadows *shadows, const prism_column *column, azimuth azimuth,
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
    FOR_SHEETS(at, shadows, column)
    {
        double distance;
        sheet_crossing crossing = cross_sheet(&at->sheet, centre_on_plan(shadows),
                                              (cm_vertex){azimuth.east, azimuth.south}, &distance);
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
    if (!is_same_place(whole.at[0], whole.at[1]))
        cross_prisms(shadows, column, azimuth, whole);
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

/* `counted` has it go on when all is dark, to count the columns that it crosses. */
static void cast_azimuth(blast_shadows *shadows, azimuth azimuth, bool counted)
{
    cm_region bounds = shadows->bounds;
    azimuth_axis x = {shadows->centre.x / shadows->cell, .rate = azimuth.east};
    azimuth_axis z = {shadows->centre.z / shadows->cell, .rate = azimuth.south};
    azimuth_span whole = {{0, shadows->radius}};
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

/* Casts an azimuth just either side of a direction, given in columns. */
static void cast_beside(blast_shadows *shadows, double east, double south, bool counted)
{
    double metres = sqrt(east * east + south * south) * shadows->cell;
    for (int side = -1; metres > 0 && side <= 1; side += 2) {
        azimuth azimuth = {(east - side * BESIDE * south) / metres,
                           (south + side * BESIDE * east) / metres};
        cast_azimuth(shadows, azimuth, counted);
    }
}

/* ---- All azimuths ---- */

static bool is_in_shield(const blast_shadows *shadows, vector point)
{
    double east = point.x / shadows->cell, south = point.z / shadows->cell;
    bool on_grid = east >= 0 && east < CM_MAX_SIDE && south >= 0 && south < CM_MAX_SIDE;
    const prism_column *column = on_grid ? column_at(shadows, (int32_t)east, (int32_t)south) : NULL;
    if (!column)
        return false;
    FOR_SHIELDS (at, shadows, column)
        if (point.y >= cm_face_height(at->prism.bottom, east - column->x, south - column->z) &&
            point.y <= cm_face_height(at->prism.top, east - column->x, south - column->z))
            return true;
    return false;
}

/* A line that slides along a floor or a wall reaches it. So a centre on one is moved toward the
 * open corners of a small box round it, which is tall enough to clear any slope. */
static void nudge_centre(blast_shadows *shadows)
{
    vector *centre = &shadows->centre, reach = {NUDGE / 16, NUDGE, NUDGE / 16};
    int east = 0, up = 0, south = 0;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1 ? 1 : -1, y = corner & 2 ? 1 : -1, z = corner & 4 ? 1 : -1;
        if (is_in_shield(shadows, (vector){centre->x + x * reach.x, centre->y + y * reach.y,
                                           centre->z + z * reach.z}))
            continue;
        east += x;
        up += y;
        south += z;
    }
    *centre = (vector){centre->x + ORDER(east, 0) * reach.x, centre->y + ORDER(up, 0) * reach.y,
                       centre->z + ORDER(south, 0) * reach.z};
    shadows->radius += east || up || south ? 2 * NUDGE : 0;
}

static void cast_near(blast_shadows *shadows, cm_vertex centre, double reach)
{
    cm_region bounds = shadows->bounds;
    double west = fmax(ceil(centre.x - reach), bounds.x),
           east = fmin(centre.x + reach, bounds.x + bounds.width);
    double north = fmax(ceil(centre.z - reach), bounds.z),
           south = fmin(centre.z + reach, bounds.z + bounds.height);
    for (int side = 0; side < 4; side++) /* where the sides of columns are nearest */
        cast_beside(shadows, side_dx(side), side_dz(side), false);
    for (int32_t z = (int32_t)north; z <= south; z++)
        for (int32_t x = (int32_t)west; x <= east; x++) {
            double across = x - centre.x, down = z - centre.z;
            if (across * across + down * down <= reach * reach)
                cast_beside(shadows, across, down, false);
        }
}

/* Where the radius crosses the sides of columns. */
static void cast_rim(blast_shadows *shadows, cm_vertex centre, double reach)
{
    for (int side = 0; side < 4; side++) {
        double start = side % 2 ? centre.z : centre.x, sign = side < 2 ? 1 : -1;
        for (int64_t line = (int64_t)ceil(start - reach); (double)line < start + reach; line++) {
            double along = ((double)line - start) / reach,
                   across = sign * sqrt(MAX(1 - along * along, 0));
            azimuth azimuth = {(side % 2 ? across : along) / shadows->cell,
                               (side % 2 ? along : across) / shadows->cell};
            cast_azimuth(shadows, azimuth, false);
        }
    }
}

static void cast_far(blast_shadows *shadows, cm_vertex centre)
{
    static const cm_vertex aims[] = {{0.5, 0.5}, {0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (size_t i = 0; i < shadows->columns.count; i++) {
        const prism_column *column = &shadows->columns.items[i];
        double east = column->x - centre.x, south = column->z - centre.z;
        if (east * east + south * south < (NEAR - 2) * (NEAR - 2) ||
            (column->crossings >= FAR_AZIMUTHS && !column->fine))
            continue;
        for (size_t aim = 0; aim < COUNT_OF(aims); aim++)
            cast_beside(shadows, east + aims[aim].x, south + aims[aim].z, true);
    }
}

/* Between two corners, a part may come within the radius before it goes into shadow. Far out, a
 * unit or a door may show through a slit. */
static void cast_between(blast_shadows *shadows, cm_vertex centre)
{
    for (const prism_column *column = shadows->columns.items; column < vec_end(&shadows->columns);
         column++) {
        double east = column->x + 0.5 - centre.x, south = column->z + 0.5 - centre.z;
        double away = sqrt(east * east + south * south), metres = away * shadows->cell;
        bool in_doubt = false;
        FOR_PRISMS (at, shadows, column)
            in_doubt |= (away < NEAR - 2 ? at->lit_beyond : at->prism.fine) &&
                        !shadows->exposed.items[at->prism.target];
        FOR_SHEETS(at, shadows, column)
        in_doubt |= at->lit_beyond && !shadows->exposed.items[at->sheet.target];
        for (int i = -FAN; in_doubt && away > 0 && i <= FAN; i++) {
            double turn = i / (FAN * away), length = metres * sqrt(1 + turn * turn);
            azimuth azimuth = {(east - turn * south) / length, (south + turn * east) / length};
            cast_azimuth(shadows, azimuth, false);
        }
    }
}

/* At the ends of each that are no corners, at its nearest point, and where it leaves the radius. */
static void cast_at_sheets(blast_shadows *shadows, cm_vertex centre, double reach)
{
    for (const listed_sheet *at = shadows->sheets.items; at < vec_end(&shadows->sheets); at++) {
        sheet_foot foot = foot_on_sheet(&at->sheet, centre);
        double half = sqrt(fmax(reach * reach - foot.distance * foot.distance, 0)) / foot.length;
        const double shares[] = {foot.share - half, foot.share, foot.share + half};
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            cm_vertex aim = point_of_sheet(&at->sheet, shares[i]);
            if (reach > NEAR || aim.x != floor(aim.x) || aim.z != floor(aim.z))
                cast_beside(shadows, aim.x - centre.x, aim.z - centre.z, false);
        }
    }
}

static void cast_all(blast_shadows *shadows)
{
    cm_vertex centre = centre_on_plan(shadows);
    double reach = shadows->radius / shadows->cell;
    cast_near(shadows, centre, MIN(reach, NEAR));
    if (reach <= NEAR)
        cast_rim(shadows, centre, reach);
    else
        cast_far(shadows, centre);
    cast_at_sheets(shadows, centre, reach);
    cast_between(shadows, centre);
}

/* A line that slides along a sheet reaches it. So a centre that is in line with one is moved a
 * little to each side in turn. Gives whether it was. */
static bool cast_beside_sheets(blast_shadows *shadows)
{
    vector centre = shadows->centre;
    bool in_line = false;
    for (size_t i = 0; i < shadows->sheets.count && !in_line; i++)
        in_line = foot_on_sheet(&shadows->sheets.items[i].sheet, centre_on_plan(shadows)).distance *
                      shadows->cell <
                  NUDGE / 128;
    for (int way = 0; in_line && way < 8; way++) {
        double far = (way & 1 ? 1 : -1) * NUDGE / 32, near = (way & 2 ? 1 : -1) * NUDGE / 77;
        shadows->centre.x = centre.x + (way & 4 ? far : near);
        shadows->centre.z = centre.z + (way & 4 ? near : far);
        cast_all(shadows);
    }
    return in_line;
}

bool blast_shadows_cast(blast_shadows *shadows)
{
    /* A shield is crossed in up to three spans, and each shadow adds one range at most. Where
     * sheets cut a span, the shadows of its parts join. */
    size_t sheets = shadows->sheets.count;
    if (!vec_reserve(&shadows->lit, 3 * shadows->prisms.count + sheets + 1) ||
        (sheets && !vec_reserve(&shadows->hits, sheets)))
        return false;
    nudge_centre(shadows);
    if (!cast_beside_sheets(shadows))
        cast_all(shadows);
    return true;
}
