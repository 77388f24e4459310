/* Fire, as a stochastic cellular automaton. Each burning column is a flame record, so a tick costs
 * what burns. Its dice are a hash of the seed, the tick and the column. */
#ifndef WORLD_FIRE_H
#define WORLD_FIRE_H

#include "edit/edit.h"

/* Lights the columns of a region that have fuel (map/fuel.h) and are not burning. */
cm_status fire_light(edit *edit, cm_region region, int32_t duration, double chance);
cm_status fire_douse(edit *edit, cm_region region);
/* One tick: every flame spreads, and then those that are due burn out. */
cm_status fire_advance(edit *edit);
/* Puts out the flames whose fuel the substep has covered, changed or taken away. */
cm_status smother_flames(edit *edit);

#endif
