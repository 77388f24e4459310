/* Where a ray crosses the plane of a piece, in doubles, with bounds on the error. */
#ifndef SIGHT_PIECE_PROBE_H
#define SIGHT_PIECE_PROBE_H

#include "sight/ray.h"

typedef enum piece_outcome {
    PIECE_MISSED,
    PIECE_GRAZED, /* or too near to tell */
    PIECE_PIERCED
} piece_outcome;

/* A rough ray as ray.h has it, or an exact one that is over the map. */
typedef struct piece_probe {
    double x, y, z, east, up, south;
    double error; /* four times any in a cross product, for a piece near the ray */
} piece_probe;

/* Of the ray and a line on the plan. A bound that is not a number passes no test. */
typedef struct line_crossing {
    double low, high;   /* the ray's height there is between these */
    double first, last; /* and the share of the piece's length */
    bool inside;        /* it is surely between the ends of the ray */
} line_crossing;

static inline piece_probe probe_of(const double start[3], const double delta[3])
{
    return (piece_probe){start[AXIS_X],
                         start[AXIS_Y],
                         start[AXIS_Z],
                         delta[AXIS_X],
                         delta[AXIS_Y],
                         delta[AXIS_Z],
                         RAY_EPSILON * (fabs(delta[AXIS_X]) + fabs(delta[AXIS_Z]) + 4)};
}

static inline piece_probe probe_between(const cm_point *from, const cm_point *to)
{
    return probe_of((double[]){from->x, from->y, from->z},
                    (double[]){to->x - from->x, to->y - from->y, to->z - from->z});
}

/* By Cramer's rule. False if they surely do not meet. */
ALWAYS_INLINE bool cross_line_of(const piece_probe *ray, const piece_occluder *piece,
                                 line_crossing *found)
{
    double x = piece->x - ray->x, z = piece->z - ray->z;
    double per = 1 / (ray->east * piece->south - ray->south * piece->east);
    double error = ray->error * fabs(per);
    double share = (x * ray->south - z * ray->east) * per;
    double t = (x * piece->south - z * piece->east) * per;
    double beyond = fabs(t - 0.5) - 0.5;
    if (MAX(beyond, fabs(share - 0.5) - 0.5) > error)
        return false;
    double y = ray->y + t * ray->up, y_error = error * fabs(ray->up) + RAY_EPSILON;
    *found =
        (line_crossing){y - y_error, y + y_error, share - error, share + error, beyond < -error};
    return true;
}

ALWAYS_INLINE piece_outcome outcome_at(const line_crossing *at, const piece_occluder *piece)
{
    if (at->low > piece->high || at->high < piece->low)
        return PIECE_MISSED;
    return at->inside && at->low > piece->low && at->high < piece->high &&
                   at->first > piece->sure[0] && at->last < piece->sure[1]
               ? PIECE_PIERCED
               : PIECE_GRAZED;
}

static inline piece_outcome probe_piece(const piece_probe *ray, const piece_occluder *piece)
{
    line_crossing at;
    return cross_line_of(ray, piece, &at) ? outcome_at(&at, piece) : PIECE_MISSED;
}

/* What the pieces tested so far do to a ray over the map, as effects. Start from {0}. */
typedef struct piece_findings {
    unsigned pierced;  /* surely; by one piece, or at a joint */
    unsigned near;     /* all that it may touch */
    unsigned unsure;   /* of those, all but upright edges that it exactly touches */
    unsigned edges[2]; /* those, on its left and on its right */
    unsigned joint[2]; /* the same, at the last such point */
    double x, z;
} piece_findings;

/* Adds a piece that the ray between two points grazes. */
void note_graze(piece_findings *found, const cm_point *from, const cm_point *to,
                const piece_occluder *piece);

/* Adds a piece and the rest of its stack. `ray` is from one of the points to the other. */
ALWAYS_INLINE void probe_stack(piece_findings *found, const piece_probe *ray, const cm_point *from,
                               const cm_point *to, const piece_occluder *piece)
{
    line_crossing at;
    if (!cross_line_of(ray, piece, &at))
        return;
    for (const piece_occluder *end = piece + piece->stacked; piece != end; piece++) {
        piece_outcome outcome = outcome_at(&at, piece);
        if (outcome == PIECE_PIERCED) {
            found->pierced |= piece->effects;
            found->near |= piece->effects;
        } else if (outcome == PIECE_GRAZED) {
            note_graze(found, from, to, piece);
        }
    }
}

/* The effects that are in doubt, if the ray grazes nothing else. It can be shifted clear of edges
 * that are all on one side of it. */
static inline unsigned effects_in_doubt(const piece_findings *found)
{
    return found->unsure | (found->edges[0] & found->edges[1]) | (found->near & DIMS_RAY);
}

#endif
