/* Where a flight meets one thing, in doubles.
 *
 * Flights between the centres of columns often pass exactly through a corner or the end of a piece,
 * or run along a side. Such a thing is only beside the flight, and stops it only together with one
 * on its other side (sight/first_hit.c). Whatever else is too near to call is marked as a graze. */
#ifndef SIGHT_FLIGHT_CONTACTS_H
#define SIGHT_FLIGHT_CONTACTS_H

#include "sight/flight.h"

typedef enum contact_side {
    ON_LEFT,
    ON_RIGHT,
    ALONG_FLIGHT, /* a piece in its own plane, which parts its left from its right */
    ACROSS_FLIGHT
} contact_side;

/* A face over part of a flight, by its heights at the two ends. */
typedef struct face_line {
    double first, last;
} face_line;

static inline double line_at(face_line line, ray_span span, double t)
{
    double length = span.last - span.first;
    return line.first + (length > 0 ? (line.last - line.first) * (t - span.first) / length : 0);
}

typedef struct flight_contact {
    ray_span span;
    contact_side side;
    bool grazes;  /* only a ray does: for any other flight, to touch is to meet */
    uint8_t rank; /* of things that are met at one point, the least is named */
    const char *what, *name;
    cm_surface at;
    cm_point normal;  /* where it is entered, in metres; of any length */
    double thickness; /* of a piece; otherwise 0 */
    ray_span over;    /* a part of the flight that is over or under it, or in it */
    face_line top;    /* there; or a line beneath that */
} flight_contact;

typedef VEC(flight_contact) contact_list;

static inline bool is_across(const flight_contact *contact)
{
    return contact->side == ACROSS_FLIGHT && !contact->grazes;
}

/* A flight, ready to meet things. Pairs are for x and z. */
typedef struct flight_probe {
    const flight *flight;
    occluder_cache *cache;
    contact_list *contacts;
    double start[2], way[2], inverse[2];
    double extent;  /* |x| + |z| of the way */
    double epsilon; /* of heights */
    bool through;   /* it goes on past what stops it */
    bool failed;    /* memory ran out */
    double stop;    /* the least share at which something is surely across it; or INFINITY */
} flight_probe;

/* A unit, as a missile meets it. */
typedef struct hitbox {
    cm_vertex centre;
    double half; /* of its side, in columns */
    double low, high;
    const char *label;
    cm_surface at;
} hitbox;

#define PLAN_EPSILON 0x1p-30 /* columns */
#define UPRIGHT 0x1p-20      /* a flight whose plan is shorter goes straight up or down */

static inline flight_probe probe_flight(const flight *flight, occluder_cache *cache,
                                        contact_list *contacts)
{
    cm_point from = flight->from, to = flight->to;
    double east = to.x - from.x, south = to.z - from.z;
    if (fabs(east) + fabs(south) < UPRIGHT)
        east = south = 0;
    return (flight_probe){
        flight,
        cache,
        contacts,
        {from.x, from.z},
        {east, south},
        {fabs(east) < 0x1p-60 ? 0 : 1 / east, fabs(south) < 0x1p-60 ? 0 : 1 / south},
        fabs(east) + fabs(south),
        RAY_EPSILON * (1 + fabs(to.y - from.y)),
        .stop = INFINITY};
}

/* How far to the right of the flight a point is, times the length of its plan. */
static inline double probe_offset(const flight_probe *probe, double x, double z)
{
    return probe->way[0] * (z - probe->start[1]) - probe->way[1] * (x - probe->start[0]);
}

/* The shares that are within `half` of `centre` along one axis. If it does not move along that, it
 * is taken to be within. */
static inline ray_span probe_slab(const flight_probe *probe, int axis, double centre, double half)
{
    double offset = centre - probe->start[axis], inverse = probe->inverse[axis];
    double a = (offset - half) * inverse, b = (offset + half) * inverse;
    return inverse == 0 ? (ray_span){-INFINITY, INFINITY} : (ray_span){MIN(a, b), MAX(a, b)};
}

ALWAYS_INLINE void add_contact(flight_probe *probe, const flight_contact *contact)
{
    probe->failed |= !vec_push(probe->contacts, *contact);
    if (is_across(contact))
        probe->stop = MIN(probe->stop, contact->span.first);
}

/* These add to the contacts. The column must be on the map. */
void meet_column(flight_probe *probe, int32_t x, int32_t z);
void meet_hitbox(flight_probe *probe, const hitbox *box);

#endif
