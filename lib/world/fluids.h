/* Fluids that rise to a level, freeze and thaw. They do not flow. */
#ifndef WORLD_FLUIDS_H
#define WORLD_FLUIDS_H

#include "edit/edit.h"

/* How high a fluid stands in a region; where there is none, the height of the lowest ground. */
float fluid_level(const cm_map *map, cm_region region, const cm_material *fluid);
/* Fills the room over each layer of a region, up to `level`. */
cm_status fluid_rise(edit *edit, cm_region region, const cm_material *fluid, float level);
/* Freezes, or else thaws, each layer of a region that can; with `only`, those of that material. */
cm_status change_phase(edit *edit, cm_region region, const cm_material *only, bool freeze);

#endif
