/* What a tracer keeps for looks and fields: their answers, and room to work in. */
#ifndef SIGHT_SCRATCH_H
#define SIGHT_SCRATCH_H

#include "sight/fov_sweep.h"
#include "sight/hindrance.h"

#include <stdlib.h>

typedef struct scratch {
    cm_look look;
    cm_subject viewer, target; /* of that look */
    VEC(cm_glimpse) glimpses;
    hindrance_list hindrances;
    height_bounds heights;
    fov_sweep sweep;
} scratch;

static inline void scratch_free(scratch *scratch)
{
    free(scratch->glimpses.items);
    free(scratch->hindrances.items);
    height_bounds_free(&scratch->heights);
    fov_sweep_free(&scratch->sweep);
}

#endif
