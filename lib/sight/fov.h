/* The part of a field of view that others share. */
#ifndef SIGHT_FOV_H
#define SIGHT_FOV_H

#include "sight/subject.h"

/* Sweeps the terrain's horizons from a viewer's eye, a little past `radius`, for sweep_hides.
 * `*sweep` is the tracer's, or NULL if one cannot be made. False when memory runs out. */
bool sweep_horizons(cm_tracer *tracer, const placed_subject *viewer, double radius,
                    const fov_sweep **sweep);

#endif
