/* Forced movement. A unit slides through the columns nearest to a straight line, as in Bresenham's
 * algorithm, until it has gone its distance, is stopped (world/slide.h) or falls. */
#ifndef WORLD_PUSH_H
#define WORLD_PUSH_H

#include "edit/edit.h"

/* The map must have settled. `heading` is of any length but 0, and `distance` in metres. */
cm_status push_unit(edit *edit, const token *unit, fixed_point heading, double distance);

#endif
