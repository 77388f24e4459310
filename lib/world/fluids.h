/* Fluids that rise to a level, freeze and thaw. They do not flow. */
#ifndef WORLD_FLUIDS_H
#define WORLD_FLUIDS_H

#include "edit/edit.h"

/* Fills the room over each layer of a region, up to `level` or, if that is lower, `by` metres above
 * where the fluid stands. `by` may be NAN. */
cm_status fluid_rise(edit *edit, cm_region region, const cm_material *fluid, double level,
                     double by);
/* Freezes, or else thaws, each layer and piece of a region that can; with `only`, those of that
 * material. */
cm_status change_phase(edit *edit, cm_region region, const cm_material *only, bool freeze);

#endif
