/* Structural collapse: where loose layers land, and the end of loose pieces. world/loose_parts.h
 * says which those are. Falls are reported and listed in `edit->falls`, and the layers keep their
 * tags. Pieces neither stop a falling layer nor are harmed by it. */
#ifndef WORLD_COLLAPSE_H
#define WORLD_COLLAPSE_H

#include "world/loose_parts.h"

/* Brings down what the substep has loosened. */
cm_status collapse_after(edit *edit);
/* In a substep in which nothing has collapsed yet. */
cm_status bring_down(edit *edit, loose_parts *loose);

#endif
