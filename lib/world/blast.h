/* Area damage: all that a straight line from a point reaches, within a shape. Whether a target
 * would be destroyed does not depend on what else is hit, so the shields are known from the start.
 * All hits are found on the map as it stands, and only then damaged. */
#ifndef WORLD_BLAST_H
#define WORLD_BLAST_H

#include "edit/edit.h"

/* The area's `element` must last to the end of the edit. */
cm_status blast(edit *edit, const cm_area *area);

#endif
