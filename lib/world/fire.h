/* Fire, as a stochastic cellular automaton. Each burning seat (map/fuel.h) is a flame record, so a
 * tick costs what burns. Its dice are a hash of the seed, the tick and the flame's key. */
#ifndef WORLD_FIRE_H
#define WORLD_FIRE_H

#include "edit/edit.h"

/* Lights the exposed seats of a region that are not burning. `like` has the fire's duration, chance
 * and floors. */
cm_status fire_light(edit *edit, cm_region region, const cm_flame *like);
cm_status fire_douse(edit *edit, cm_region region);
/* One tick: every flame spreads, and then those that are due burn out. */
cm_status fire_advance(edit *edit);
/* Puts out the flames whose fuel the substep has covered, changed or taken away. One on a floor
 * that has fallen goes down with it. */
cm_status smother_flames(edit *edit);

#endif
