/* Structural collapse: which layers fall, and where they land. world/support.h says which are held.
 * Falls are reported and listed in `edit->falls`, and the layers keep their tags. */
#ifndef WORLD_COLLAPSE_H
#define WORLD_COLLAPSE_H

#include "edit/edit.h"

typedef VEC(uint64_t) surface_keys;

/* Drops what the substep has loosened. A layer that an author left floating stays. */
cm_status collapse_after(edit *edit);
/* Lists every layer of a region that is not held, floating ones too: by z, then x, then from the
 * bottom up. The caller frees `loose`, even after a failure. */
cm_status find_unheld(const cm_map *map, cm_region region, bool no_span, surface_keys *loose,
                      cm_error *error);
/* Drops all those, in a substep in which nothing has fallen yet. */
cm_status drop_unheld(edit *edit, cm_region region, bool no_span);

#endif
