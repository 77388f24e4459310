/* What can happen to a unit. Its body's box is in map/body.h. */
#ifndef WORLD_UNITS_H
#define WORLD_UNITS_H

#include "edit/edit.h"
#include "map/body.h"

/* An effect on a token, where it is now. */
cm_effect token_effect(const token *token, cm_effect_kind kind);

/* Takes hit points from a unit of the map, which becomes a corpse at 0. Other tokens are unharmed.
 * `cause` may be NULL, and must last to the end of the edit. */
cm_status damage_unit(edit *edit, const token *unit, int64_t amount, const char *cause);
/* The same for a copy, which the caller stores. */
cm_status damage_unit_copy(edit *edit, token *unit, int64_t amount, const char *cause);
cm_status kill_unit_copy(edit *edit, token *unit, const char *cause);

/* Ends every status whose `until` is `tick` or earlier. */
cm_status expire_statuses(edit *edit, int64_t tick);

#endif
