/* Breaches: the holes that a step leaves in named walls. */
#ifndef WORLD_BREACH_H
#define WORLD_BREACH_H

#include "edit/edit.h"

/* Where the step has left air in place of a solid zone's layers, renames the zone NAME_breached and
 * records each gap as an aperture, NAME_breach_N. Gaps that touch become one. */
cm_status breach_walls(edit *edit);

#endif
