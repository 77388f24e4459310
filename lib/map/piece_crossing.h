/* The rule for a walker's line against pieces. Those that it crosses or touches are all taken to
 * stand where the step leaves one column for the next. The body passes them at the lowest level
 * where none is in its way, as a rise to that level and a drop from it. */
#ifndef MAP_PIECE_CROSSING_H
#define MAP_PIECE_CROSSING_H

#include "map/detection.h"
#include "map/pieces.h"

/* Whether a door, with a line or a region, is closed and stays so for a walker of a team. */
static inline bool is_shut_to(const cm_aperture *door, const cm_walker *walker, const char *team)
{
    return door->closed && (!walker->opens_doors || door->locked || is_secret_from(door, team));
}

/* A breach only describes. */
static inline bool is_too_narrow(const cm_aperture *aperture, const cm_walker *walker)
{
    return !aperture->wall && walker->width > aperture->width + SLACK;
}

/* A door that is shut to a walker, or an aperture too narrow for it, is as solid as a panel. */
static inline bool is_solid_to(const piece *piece, const cm_walker *walker, const char *team)
{
    return !piece->door || is_shut_to(piece->door, walker, team) ||
           is_too_narrow(piece->door, walker);
}

static inline bool is_too_far_up(const cm_walker *walker, double rise)
{
    return rise > walker->step_ceiling + SLACK;
}

static inline bool is_too_far_down(const cm_walker *walker, double rise)
{
    return -rise > walker->max_drop + SLACK;
}

static inline double climb_cost(const cm_walker *walker, double rise)
{
    return rise > walker->free_step + SLACK ? walker->climb_cost * rise : 0;
}

/* Where a step leaves one column for the next: the two floors there, and the lower ceiling. */
typedef struct threshold {
    double start, end, ceiling;
} threshold;

/* Finds the level at which a body passes some pieces.
 *     hurdle over = hurdle_at(threshold);
 *     do
 *         for each piece: hurdle_meet(&over, walker, piece->bottom, piece->top);
 *     while (hurdle_rise(&over, walker)); */
typedef struct hurdle {
    threshold at;
    double level, next; /* of the feet; and the highest top that is in the way of the body there */
    cm_reason reason;   /* why it cannot pass; or CM_REASON_VALID */
    double climb;       /* the cost of the rise; 0 if no piece is in the way */
} hurdle;

static inline hurdle hurdle_at(threshold at)
{
    return (hurdle){at, MAX(at.start, at.end), MAX(at.start, at.end), CM_REASON_VALID, 0};
}

/* True if the piece is the highest in the way so far, and so the one to blame. */
static inline bool hurdle_meet(hurdle *over, const cm_walker *walker, float bottom, float top)
{
    if (top <= over->next || !piece_overlaps(&(piece){.bottom = bottom, .top = top}, over->level,
                                             over->level + MAX(walker->height, 4 * SLACK)))
        return false;
    over->next = top;
    return true;
}

/* Steps up onto what was met. False when the level is settled, or it cannot pass. */
static inline bool hurdle_rise(hurdle *over, const cm_walker *walker)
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

/* From the centre of one column to that of another. */
static inline clipped_line step_line(cm_surface from, cm_surface to)
{
    return line_between(column_centre(from.x, from.z), column_centre(to.x, to.z));
}

/* The rule for a step to a neighbour that opens no door. `*climb` is raised to that of the pieces.
 */
cm_reason cross_pieces(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface to,
                       threshold at, double *climb);

#endif
