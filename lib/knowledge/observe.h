/* Fog of war: the last stage of settling, which brings what each team knows up to date.
 *
 * It reads what the substep changed, and looks again only where that can matter: from a unit that
 * has new eyes, from those in range of a change that can stop rays, and at a light or a record. */
#ifndef KNOWLEDGE_OBSERVE_H
#define KNOWLEDGE_OBSERVE_H

#include "edit/edit.h"

/* Checks the substep's records first. It does nothing in a team's map. Once the rule
 * `detection: sight` is off, it removes all knowledge. */
cm_status observe(edit *edit);
/* For a unit on its way, which may be where it could not stop. The rest must be settled. */
cm_status observe_waypoint(edit *edit);
/* Looks at everything again, for one team or with NULL for all, in a map that is being made. That
 * changes nothing unless the map was written without commits. */
cm_status observe_afresh(cm_map *map, const char *team, cm_error *error);

#endif
