/* Azimuths (world/blast_azimuth.h) are sampled, in five passes:
 *   cast_near     just either side of each corner of the grid. The columns that an azimuth crosses
 *                 change only at a corner, so these stand for all.
 *   cast_rim      where the radius crosses the sides of columns.
 *   cast_far      beyond NEAR, where every corner would cost the cube of the radius: at each column
 *                 that too few have crossed.
 *   cast_sheets   at their ends, and where they are nearest and leave the radius; beyond NEAR,
 *                 only across each that too few have crossed.
 *   cast_between  a fan across each column that still has a target in doubt. */
#include "world/blast_shadows.h"
#include "world/blast_azimuth.h"

#include <math.h>

#define BESIDE 0x1p-24 /* radians by which an azimuth passes a corner */

enum {
    NEAR = 24,       /* columns from the centre within which every corner is aimed at */
    FAN = 12,        /* azimuths to each side of a column's middle, within a column's width */
    FAR_AZIMUTHS = 4 /* that must cross a column or sheet beyond, if none is aimed at it */
};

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
    cm_free(shadows->exposed.items);
    keymap_free(&shadows->places);
    cm_free(shadows->columns.items);
    cm_free(shadows->prisms.items);
    cm_free(shadows->sheets.items);
    cm_free(shadows->hits.items);
    cm_free(shadows->lit.items);
}

/* ---- Casting ---- */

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
    vector *centre = &shadows->centre, reach = {BLAST_NUDGE / 16, BLAST_NUDGE, BLAST_NUDGE / 16};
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
    shadows->radius += east || up || south ? 2 * BLAST_NUDGE : 0;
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
        for (int i = -FAN; in_doubt && away > 0 && i <= FAN; i++) {
            double turn = i / (FAN * away), length = metres * sqrt(1 + turn * turn);
            azimuth azimuth = {(east - turn * south) / length, (south + turn * east) / length};
            cast_azimuth(shadows, azimuth, false);
        }
    }
}

/* The shares of a sheet's length: where it comes within the radius on the plan, where it is
 * nearest, and where it leaves. */
static void sheet_within(const blast_sheet *sheet, cm_vertex centre, double reach, double shares[3])
{
    sheet_foot foot = foot_on_sheet(sheet, centre);
    double half = sqrt(fmax(reach * reach - foot.distance * foot.distance, 0)) / foot.length;
    for (int i = 0; i < 3; i++)
        shares[i] = fmin(fmax(foot.share + (i - 1) * half, 0), 1);
}

static bool is_far_sheet(const blast_sheet *sheet, cm_vertex centre)
{
    cm_vertex middle = point_of_sheet(sheet, 0.5);
    double east = middle.x - centre.x, south = middle.z - centre.z;
    return east * east + south * south > (NEAR + 1) * (NEAR + 1);
}

/* Into how many parts the azimuths that are still to be cast at a dark sheet divide it. */
static int sheet_fan(const listed_sheet *at, cm_vertex centre)
{
    if (at->lit_beyond)
        return 2 * FAN;
    if (!is_far_sheet(&at->sheet, centre))
        return 2;
    return at->crossings < FAR_AZIMUTHS ? FAR_AZIMUTHS : 1;
}

/* At those three points of each that is near, and then across each that is still dark. */
static void cast_sheets(blast_shadows *shadows, cm_vertex centre, double reach)
{
    double shares[3];
    for (const listed_sheet *at = shadows->sheets.items; at < vec_end(&shadows->sheets); at++) {
        sheet_within(&at->sheet, centre, reach, shares);
        for (int i = 0; i < 3 && !is_far_sheet(&at->sheet, centre); i++) {
            cm_vertex aim = point_of_sheet(&at->sheet, shares[i]);
            if (reach > NEAR || aim.x != floor(aim.x) || aim.z != floor(aim.z))
                cast_beside(shadows, aim.x - centre.x, aim.z - centre.z, false);
        }
    }
    for (const listed_sheet *at = shadows->sheets.items; at < vec_end(&shadows->sheets); at++) {
        int parts = sheet_fan(at, centre);
        sheet_within(&at->sheet, centre, reach, shares);
        for (int i = 1; i < parts && !shadows->exposed.items[at->sheet.target]; i++) {
            cm_vertex aim =
                point_of_sheet(&at->sheet, shares[0] + (shares[2] - shares[0]) * i / parts);
            cast_beside(shadows, aim.x - centre.x, aim.z - centre.z, false);
        }
    }
}

static bool is_focus_within_radius(const blast_shadows *shadows)
{
    cm_region focus = shadows->focus;
    cm_vertex centre = centre_on_plan(shadows);
    double east = MAX(centre.x - focus.x, focus.x + focus.width - centre.x),
           south = MAX(centre.z - focus.z, focus.z + focus.height - centre.z);
    return !region_is_empty(focus) &&
           sqrt(east * east + south * south) * shadows->cell < shadows->radius;
}

static void cast_all(blast_shadows *shadows)
{
    cm_vertex centre = centre_on_plan(shadows);
    double reach = shadows->radius / shadows->cell;
    /* What was cast from another centre does not count. */
    for (size_t i = 0; i < shadows->columns.count; i++)
        shadows->columns.items[i].crossings = 0;
    for (size_t i = 0; i < shadows->sheets.count; i++)
        shadows->sheets.items[i].crossings = 0;
    cast_near(shadows, centre, MIN(reach, NEAR));
    if (reach > NEAR)
        cast_far(shadows, centre);
    else if (!is_focus_within_radius(shadows))
        cast_rim(shadows, centre, reach);
    cast_sheets(shadows, centre, reach);
    cast_between(shadows, centre);
}

static bool is_in_line_with_sheet(const blast_shadows *shadows)
{
    for (const listed_sheet *at = shadows->sheets.items; at < vec_end(&shadows->sheets); at++)
        if (foot_on_sheet(&at->sheet, centre_on_plan(shadows)).distance * shadows->cell <
            BLAST_NUDGE / 128)
            return true;
    return false;
}

/* A line that slides along a sheet reaches it. So a centre that is in line with one is moved a
 * little to each side in turn. */
static void cast_all_round(blast_shadows *shadows, vector centre)
{
    for (int way = 0; way < 8; way++) {
        double far = (way & 1 ? 1 : -1) * BLAST_NUDGE / 32,
               near = (way & 2 ? 1 : -1) * BLAST_NUDGE / 77;
        shadows->centre.x = centre.x + (way & 4 ? far : near);
        shadows->centre.z = centre.z + (way & 4 ? near : far);
        cast_all(shadows);
    }
}

bool blast_shadows_cast(blast_shadows *shadows)
{
    /* A shield is crossed in up to three spans, and each shadow adds one range at most. Where
     * sheets cut a span, the shadows of its parts join. */
    size_t sheets = shadows->sheets.count;
    if (!vec_reserve(&shadows->lit, 3 * shadows->prisms.count + sheets + 1) ||
        (sheets && !vec_reserve(&shadows->hits, sheets)))
        return false;
    vector given = shadows->centre;
    bool in_line = is_in_line_with_sheet(shadows);
    nudge_centre(shadows);
    if (in_line)
        cast_all_round(shadows, given);
    else
        cast_all(shadows);
    return true;
}
