#include "map/piece_crossing.h"

#include <math.h>

#define ON_SIDE 0x1p-20 /* columns; more than any rounding */

static const float *slope_at(const cm_map *map, cm_surface at)
{
    const cm_layer *floor = cm_map_layer(map, at);
    return floor && !face_is_level(floor->top) ? floor->top : NULL;
}

hurdle hurdle_at(const cm_map *map, cm_surface from, cm_surface to, clipped_line line, threshold at)
{
    double level = MAX(at.start, at.end);
    return (hurdle){line,
                    {from, to},
                    {slope_at(map, from), slope_at(map, to)},
                    at,
                    level,
                    level,
                    CM_REASON_VALID,
                    0};
}

/* How much higher the ground is at the threshold than where the endless lines cross. */
static double slope_to_threshold(const hurdle *over, const piece *piece)
{
    fixed_point from = over->line.from, to = over->line.to;
    int64_t before = line_side(&piece->line, from), after = line_side(&piece->line, to);
    if (before == after)
        return 0;
    double share = (double)before / (double)(before - after);
    for (int end = 0;; end++) {
        fixed_point centre = column_centre(over->ends[end].x, over->ends[end].z);
        double east = (from.x - centre.x + share * (to.x - from.x)) / CM_LINE_GRID,
               south = (from.z - centre.z + share * (to.z - from.z)) / CM_LINE_GRID;
        if (!end && MAX(fabs(east), fabs(south)) > 0.5 + ON_SIDE)
            continue;
        const float *face = over->slopes[end];
        return face ? (end ? over->at.end : over->at.start) - face_height(face, east, south) : 0;
    }
}

bool hurdle_meet(hurdle *over, const cm_walker *walker, const piece *piece)
{
    double lift = over->slopes[0] || over->slopes[1] ? slope_to_threshold(over, piece) : 0,
           feet = over->level - lift;
    if (piece->top + lift <= over->next ||
        !piece_overlaps(piece, feet, feet + MAX(walker->height, 4 * SLACK)) ||
        !lines_touch(&piece->line, &over->line))
        return false;
    over->next = piece->top + lift;
    return true;
}

bool hurdle_rise(hurdle *over, const cm_walker *walker)
{
    if (over->next == over->level)
        return false;
    over->level = over->next;
    over->climb = climb_cost(walker, over->level - over->at.start);
    if (is_too_far_up(walker, over->level - over->at.start))
        over->reason = CM_REASON_BLOCKED_PATH;
    else if (is_too_far_down(walker, over->at.end - over->level))
        over->reason = CM_REASON_INVALID_ELEVATION_TRANSITION;
    else if (!fits_under(over->level, over->at.ceiling, walker->height))
        over->reason = CM_REASON_INSUFFICIENT_CLEARANCE;
    return over->reason == CM_REASON_VALID;
}

cm_reason cross_pieces(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface to,
                       threshold at, double *climb)
{
    cm_region both = step_columns(from, to);
    hurdle over = hurdle_at(map, from, to, step_line(from, to), at);
    do {
        for (pieces near = pieces_kept_in(map, both, SOLID_PIECES); next_piece(&near);)
            (void)hurdle_meet(&over, walker, &near.found);
    } while (hurdle_rise(&over, walker));
    *climb = MAX(*climb, over.climb);
    return over.reason;
}
