/* The world as teams see it: each secret door is the wall that it passes for. */
#ifndef KNOWLEDGE_SECRET_DOORS_H
#define KNOWLEDGE_SECRET_DOORS_H

#include "map/map.h"

/* Walls up each door that is secret from a team, in a map that is being made, and removes the links
 * through them. */
cm_status conceal_doors(cm_map *known, const char *team, cm_error *error);

/* A map in which one chunk, and the columns beside it, have no secret door. */
typedef struct appearance {
    const cm_map *map;
    cm_map *copy; /* to free; NULL if the world itself serves */
} appearance;

cm_status appearance_of(const cm_map *world, cm_region square, appearance *seen, cm_error *error);
/* A region, and any secret door that may be modelled on it. */
cm_region apparent_reach(const cm_map *world, cm_region region);

#endif
