/* The narrow phase: a walk along the rough ray that tests the true faces in doubles. An occluder is
 * hit or missed only by more than RAY_EPSILON. Anything closer is a graze, and that span of the ray
 * is listed for the exact search. The walk also sums the attenuation. */
#ifndef SIGHT_RAY_NARROW_PHASE_H
#define SIGHT_RAY_NARROW_PHASE_H

#include "sight/attenuation.h"
#include "sight/ray_broad_phase.h"

enum {
    MAX_GRAZES = 8
};

typedef struct narrow_result {
    const prepared_ray *ray;
    unsigned sought;   /* STOPS_RAY, GIVES_COVER and DIMS_RAY; each goes once it is met */
    unsigned touches;  /* the effects of what is grazed, if that is not all from one side */
    bool locating;     /* the first occluder met is listed as a graze */
    bool failed;       /* memory ran out */
    bool among_pieces; /* a graze may be of a piece */
    attenuation attenuation;
    size_t graze_count;
    ray_span grazes[MAX_GRAZES];     /* in order */
    unsigned from_above, from_below; /* the effects of what may touch it from there */
    double inverse[3];               /* of the ray's delta */
} narrow_result;

void narrow_phase(narrow_result *found, const prepared_ray *ray, row_range rows, unsigned sought,
                  bool locating);

#endif
