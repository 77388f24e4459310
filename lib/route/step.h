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

static inline int direction_opposite(int direction)
{
    return direction ^ 2;
}

/* What is in the way, and where. */
typedef struct fault {
    cm_reason reason;
    cm_surface at;      /* its layer is -1 if the column has none to blame */
    const void *record; /* a unit or an aperture, or NULL */
} fault;

/* One surface under a walker. */
typedef struct spot {
    const cm_layer *layer, *above; /* `above` may be NULL */
} spot;

/* A walker standing somewhere. */
typedef struct stance {
    cm_surface at; /* under its NW column; the index counts from the bottom */
    double multiplier;
    bool hazard;
    const cm_token *teammate; /* a unit that it may pass through but not stop on, or NULL */
    spot spots[CM_MAX_FOOTPRINT * CM_MAX_FOOTPRINT]; /* size by size, in rows */
} stance;

/* Whether the walker can stand with its NW column on a surface, whose index counts from the bottom.
 * If not, `fault` says the first thing found, which the gate may name differently. */
bool stance_take(const mover *mover, cm_surface at, stance *stance, fault *fault);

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

static inline double step_distance(double from_length, double to_length)
{
    return summable(from_length + to_length);
}

/* Always summed in this order, so that search and gate agree to the last bit. */
static inline double step_cost(double climb, double from_multiplier, double from_length,
                               double to_multiplier, double to_length)
{
    return summable(climb + (from_multiplier * from_length + to_multiplier * to_length));
}

typedef struct step {
    cm_surface to;
    int direction;
    double cost, distance, climb;
    bool hazard;         /* at `to` */
    bool no_stop;        /* a teammate is there */
    const cm_link *link; /* for BY_LINK */
} step;

typedef VEC(step) step_list;

/* Lists every legal step from a surface: sides, diagonals, then links. There are none from where
 * the walker cannot stand. False when memory runs out. It keeps what it learns until the map
 * changes, so the mover's settings must not change once it has been called. */
bool steps_from(mover *mover, cm_surface at, step_list *steps);

#endif
