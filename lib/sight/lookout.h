/* A field of view found by sweeping horizons out from the eye, so that few rays need tracing. */
#ifndef SIGHT_LOOKOUT_H
#define SIGHT_LOOKOUT_H

#include "sight/figure.h"

/* Whether this way can do the work, and is worth its memory. `region` holds all that is in reach.
 */
bool can_sweep(const cm_map *map, const figure *viewer, cm_region region);
/* Fills the tracer's glimpses, which must be empty. False when memory runs out. */
bool list_by_sweep(cm_tracer *tracer, const figure *viewer, cm_region region, double radius);

#endif
