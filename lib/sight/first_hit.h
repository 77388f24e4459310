/* What stops a flight: layers and pieces that are cover, closed doors, and units. Among all but
 * units, a straight one is stopped just where a ray meets cover (sight/occluder.h), and the exact
 * search settles its grazes. */
#ifndef SIGHT_FIRST_HIT_H
#define SIGHT_FIRST_HIT_H

#include "sight/tracer.h"

typedef struct hit_query {
    flight flight;
    bool meets_units;
    const char *except[2]; /* the labels of units that are not there; or NULL */
    const hitbox *target;  /* one that is there besides; or NULL */
    bool through;          /* leave all that is across it in the tracer's contacts, in order */
} hit_query;

/* `*hit` is NULL if nothing stops it, and otherwise the tracer's. False when memory runs out. */
bool find_first_hit(cm_tracer *tracer, const hit_query *query, const flight_contact **hit);

#endif
