/* What the end of a step does to the tokens in the columns that it changed: collisions, falls, fall
 * and crush damage. Tokens that have to move are first all taken off the map. They land from the
 * lowest up, and then the units left without a place are displaced, in label order. */
#ifndef WORLD_SETTLE_TOKENS_H
#define WORLD_SETTLE_TOKENS_H

#include "edit/edit.h"

/* Before the collapse: refuses a step that has built a solid into a unit. */
cm_status refuse_collisions(edit *edit);
/* After it: tokens come to rest, and units are hurt, displaced or killed. */
cm_status settle_tokens(edit *edit);

#endif
