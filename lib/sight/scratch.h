/* What a tracer keeps for looks and fields: their answers, and room to work in. */
#ifndef SIGHT_SCRATCH_H
#define SIGHT_SCRATCH_H

#include "sight/hindrance.h"
#include "sight/horizon.h"

#include <stdlib.h>

typedef struct scratch {
    cm_look look;
    cm_subject viewer, target; /* of that look */
    VEC(cm_glimpse) glimpses;
    hindrance_list hindrances;
    relief_map land;
    outlook outlook;
} scratch;

static inline void scratch_free(scratch *scratch)
{
    free(scratch->glimpses.items);
    free(scratch->hindrances.items);
    relief_free(&scratch->land);
    outlook_free(&scratch->outlook);
}

#endif
