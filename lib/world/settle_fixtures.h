/* What the end of a step does to the doors and links near the columns that it changed. */
#ifndef WORLD_SETTLE_FIXTURES_H
#define WORLD_SETTLE_FIXTURES_H

#include "edit/edit.h"

/* A door moves with its sill and shrinks to the room that is left, or is destroyed. */
cm_status refit_doors(edit *edit);
/* A link goes if a solid has come across its way, or onto an end. */
cm_status cut_links(edit *edit);

#endif
