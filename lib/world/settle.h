/* Settling: the consequences of a step of an edit, in their fixed order. */
#ifndef WORLD_SETTLE_H
#define WORLD_SETTLE_H

#include "edit/edit.h"

/* Ends a step. */
cm_status edit_settle(edit *edit);

#endif
