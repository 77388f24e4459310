/* Bridges, wherever a road crosses water or void: decks, with piers enough that none collapses.
 * Piers and embankments can shut in shallows that a walker could drop into and never leave, so
 * those are dredged until they are too deep to wade. */
#ifndef GEN_BRIDGES_H
#define GEN_BRIDGES_H

#include "gen/stage_roads.h"

/* In the land's arena. */
typedef struct bridge_plan {
    LIST_OF(pad) decks;           /* the pads over water or void */
    LIST_OF(cm_column) waterside; /* the water near pads */
} bridge_plan;

/* From pads that have been graded. False when memory runs out. */
bool plan_bridges(const earthworks *works, bridge_plan *plan);
/* Once there are layers. */
cm_status build_bridges(const land *land, const bridge_plan *plan, cm_error *error);

#endif
