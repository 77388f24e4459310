/* Where a token comes down, by the layers alone. */
#ifndef WORLD_LANDING_H
#define WORLD_LANDING_H

#include "edit/edit.h"
#include "map/body.h"

typedef struct landing {
    const token *token;
    cm_position at; /* at height 0 if nothing is under its NW column */
    double start;   /* the height of its highest foot, before */
    double drop;    /* until the first of its columns stops it; 0 if it did not go down */
    double crush;   /* the longest fall of a layer onto it */
    body_box box;
    bool moved; /* some surface under it is at another height */
    bool rests; /* a unit can stay there, other units apart */
    bool lost;  /* it has left the map */
} landing;

/* The rider's token must still be on the map. */
landing landing_of(const edit *edit, const tracked_token *tracked, const token *token);

#endif
