/* Bridges, wherever a road crosses water or void: decks, with piers enough that none collapses.
 * Piers and embankments can shut in shallows that a walker could drop into and never leave, so
 * those are dredged until they are too deep to wade. */
#ifndef GEN_BRIDGES_H
#define GEN_BRIDGES_H

#include "gen/stage_roads.h"

/* One column of a bridge. */
typedef struct deck_column {
    int32_t x, z;
    float top[4];
    const road_tier *tier;
    bool pier;
} deck_column;

/* In the land's arena. */
typedef struct bridge_plan {
    LIST_OF(deck_column) decks;
    LIST_OF(cm_column) waterside; /* the water near pads */
} bridge_plan;

/* From pads that have been graded. False when memory runs out. */
bool plan_bridges(const earthworks *works, bridge_plan *plan);
/* Once there are layers. */
cm_status build_bridges(const land *land, const bridge_plan *plan, cm_error *error);

#endif
