/* The one place that decides where a walker can be, which steps it can take and what they cost.
 * All but steps_from need mover_look to have covered the columns concerned. */
#ifndef ROUTE_STEP_H
#define ROUTE_STEP_H

#include "route/mover.h"

/* Directions 0 to 3 are the sides; 4 + s is the diagonal between side s and the next clockwise. */
enum {
    DIRECTIONS = 8,
    BY_LINK = 8
};

static inline int direction_dx(int direction)
{
    static const int east[DIRECTIONS] = {0, 1, 0, -1, 1, 1, -1, -1};
    return east[direction & 7];
}

static inline int direction_dz(int direction)
{
    static const int south[DIRECTIONS] = {-1, 0, 1, 0, -1, 1, 1, -1};
    return south[direction & 7];
}

/* Each is -1, 0 or 1. */
static inline int direction_of(int32_t east, int32_t south)
{
    static const int directions[3][3] = {{4 + CM_WEST, CM_NORTH, 4 + CM_NORTH},
                                         {CM_WEST, BY_LINK, CM_EAST},
                                         {4 + CM_SOUTH, CM_SOUTH, 4 + CM_EAST}};
    return directions[south + 1][east + 1];
}

static inline int direction_opposite(int direction)
{
    return direction ^ 2;
}

/* What is in the way, and where. */
typedef struct fault {
    cm_reason reason;
    cm_surface at;      /* its layer is -1 if the column has none to blame */
    const void *record; /* a unit, an aperture or a zone; or NULL */
} fault;

/* Where several reasons fit, the first in cm_reason wins. */
static inline void fault_consider(fault *best, fault other)
{
    if (other.reason != CM_REASON_VALID &&
        (best->reason == CM_REASON_VALID || other.reason < best->reason))
        *best = other;
}

/* One surface under a walker. */
typedef struct spot {
    const cm_layer *layer, *above; /* `above` may be NULL */
} spot;

/* A walker standing somewhere. */
typedef struct stance {
    cm_surface at; /* under its NW column; the index counts from the bottom */
    double multiplier;
    bool hazard;
    fault stop; /* why it may pass but not stop there; or CM_REASON_VALID */
    spot spots[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT]; /* size by size, in rows */
} stance;

/* Whether the walker can stand with its NW column on a surface, whose index counts from the bottom.
 * If not, `fault` says the first thing found, which the gate may name differently. */
bool stance_take(const mover *mover, cm_surface at, stance *stance, fault *fault);

static inline bool stance_forbids_stopping(const stance *stance)
{
    return stance->stop.reason != CM_REASON_VALID;
}

/* Whether a column has the improvement or flag that the mover requires, if there is one. */
bool meets_requirement(const mover *mover, cm_surface at);

/* Whether it can cross one side between two stances. CM_REASON_VALID,
 * CM_REASON_INVALID_ELEVATION_TRANSITION, or CM_REASON_INSUFFICIENT_CLEARANCE if the opening is too
 * low. */
cm_reason stance_cross(const mover *mover, const stance *from, const stance *to, int side,
                       double *climb);

/* The length walked on a stance from its centre to where a step in `direction` leaves it: the
 * greatest under the footprint. */
double stance_half_length(const mover *mover, const stance *stance, int direction);

#define EXACT_SUMS 0x1p16

/* Rounds to a multiple of 2^-36, so that totals below EXACT_SUMS do not depend on their order. */
static inline double summable(double amount)
{
    return amount + EXACT_SUMS - EXACT_SUMS;
}

/* Two bits coarser, so that the usual multipliers leave it summable. */
static inline double scalable(double length)
{
    return length + 4 * EXACT_SUMS - 4 * EXACT_SUMS;
}

static inline double step_distance(double from_length, double to_length)
{
    return scalable(from_length) + scalable(to_length);
}

/* Each part is rounded alone, so that routes of the same parts tie, however those are paired. */
static inline double step_cost(double climb, double from_multiplier, double from_length,
                               double to_multiplier, double to_length)
{
    return summable(climb) + summable(from_multiplier * scalable(from_length)) +
           summable(to_multiplier * scalable(to_length));
}

/* Of equally cheap routes, the one whose steps' tiebreaks sum to least wins. A step onto a hazard
 * outweighs any length on the plan, which is in 2^-20ths of a column. A free step must have one
 * above 0, so that no ring of them ties. */
#define TIEBREAK_SIDE (UINT64_C(1) << 20)
#define TIEBREAK_DIAGONAL UINT64_C(1482910)
#define TIEBREAK_HAZARD (UINT64_C(1) << 44)

static inline uint64_t step_tiebreak(int direction, bool hazard)
{
    return hazard * TIEBREAK_HAZARD + (direction < 4 ? TIEBREAK_SIDE : TIEBREAK_DIAGONAL);
}

typedef struct step {
    cm_surface to;
    int direction;
    double cost, distance, climb;
    uint64_t tiebreak;
    bool hazard, no_stop; /* at `to` */
    const cm_link *link;  /* for BY_LINK */
} step;

typedef VEC(step) step_list;

/* Lists every legal step from a surface: sides, diagonals, then links. There are none from where
 * the walker cannot stand. False when memory runs out. It keeps what it learns until the map
 * changes, so the mover's settings must not change once it has been called. */
bool steps_from(mover *mover, cm_surface at, step_list *steps);

#endif
