/* The quick pass along a ray, in doubles. It settles what no rounding could change, and lists the
 * stretches where the ray grazes something. */
#ifndef SIGHT_RAY_NARROW_PHASE_H
#define SIGHT_RAY_NARROW_PHASE_H

#include "sight/attenuation.h"
#include "sight/ray_broad_phase.h"

enum {
    MAX_GRAZES = 8
};

typedef struct narrow_result {
    const prepared_ray *ray;
    unsigned sought;  /* STOPS_RAY, GIVES_COVER and DIMS_RAY; each goes once it is met */
    unsigned touches; /* the effects of what is grazed, if that is not all from one side */
    bool locating;    /* the first thing met is listed as a doubt */
    bool failed;      /* memory ran out */
    attenuation attenuation;
    size_t graze_count;
    ray_span grazes[MAX_GRAZES]; /* in order */
    unsigned from_above, from_below;
    double inverse[3]; /* of the course's delta */
} narrow_result;

void narrow_phase(narrow_result *found, const prepared_ray *ray, row_range rows, unsigned sought,
                  bool locating);

#endif
