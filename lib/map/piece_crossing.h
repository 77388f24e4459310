/* The rule for a walker's line against pieces. Those that it crosses or touches are all taken to
 * stand where the step leaves one column for the next, as high above the ground as they really are.
 * The body passes them at the lowest level where none is in its way, as a rise to that level and a
 * drop from it. */
#ifndef MAP_PIECE_CROSSING_H
#define MAP_PIECE_CROSSING_H

#include "map/detection.h"
#include "map/pieces.h"

/* Which closed doors a walker with `opens_doors` can open. */
typedef struct door_keys {
    const char *team; /* none that is secret from it; or NULL */
    bool unlocks;     /* even those that are locked */
} door_keys;

/* Whether a door, with a line or a region, is closed and stays so. */
static inline bool is_shut_to(const cm_aperture *door, const cm_walker *walker, door_keys keys)
{
    return door->closed && (!walker->opens_doors || (door->locked && !keys.unlocks) ||
                            is_secret_from(door, keys.team));
}

/* A breach only describes. */
static inline bool is_too_narrow(const cm_aperture *aperture, const cm_walker *walker)
{
    return !aperture->wall && walker->width > aperture->width + SLACK;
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
 *     hurdle over = hurdle_at(map, from, to, line, threshold);
 *     do
 *         for each piece: hurdle_meet(&over, walker, piece);
 *     while (hurdle_rise(&over, walker)); */
typedef struct hurdle {
    clipped_line line;
    cm_surface ends[2];
    const float *slopes[2]; /* the faces there; NULL for one that is level */
    threshold at;
    double level, next; /* of the feet; and the highest top that is in the way of the body there */
    cm_reason reason;   /* why it cannot pass; or CM_REASON_VALID */
    double climb;       /* the cost of the rise; 0 if no piece is in the way */
} hurdle;

/* From the centre of one column to that of another. */
static inline clipped_line step_line(cm_surface from, cm_surface to)
{
    return line_between(column_centre(from.x, from.z), column_centre(to.x, to.z));
}

/* The columns that keep all the pieces that such a line can touch. */
static inline cm_region step_columns(cm_surface from, cm_surface to)
{
    return region_union((cm_region){from.x, from.z, 1, 1}, (cm_region){to.x, to.z, 1, 1});
}

/* `line` is what the body follows between two neighbours, at whatever angle. */
hurdle hurdle_at(const cm_map *map, cm_surface from, cm_surface to, clipped_line line,
                 threshold at);
/* True if the piece is the highest in the way so far, and so the one to blame. */
bool hurdle_meet(hurdle *over, const cm_walker *walker, const piece *piece);
/* Steps up onto what was met. False when the level is settled, or it cannot pass. */
bool hurdle_rise(hurdle *over, const cm_walker *walker);

/* The rule for a step to a neighbour that opens no door. It raises `*climb` to that of the pieces.
 */
cm_reason cross_pieces(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface to,
                       threshold at, double *climb);

#endif
