/* A team's map while it is being made. Those of its parts that take a fact's value first bring the
 * materials that it names, and the rest follow the order of what was seen, so neither their numbers
 * nor their order tell of anything else. */
#ifndef KNOWLEDGE_KNOWN_MAP_H
#define KNOWLEDGE_KNOWN_MAP_H

#include "knowledge/chunk_memory.h"
#include "map/team.h"

typedef struct known_map {
    const cm_map *world; /* as it appears */
    const team_record *team;
    cm_map *known;
    memory_drafts marks; /* of `known` */
    cm_error *error;
} known_map;

/* ---- In knowledge/known_records.c ---- */

/* Its rules, its team, the tick and the unseen material. */
cm_status add_common_knowledge(known_map *job);
/* Gives the team's map a material of the world, if it lacks that. `type` may be NULL. */
cm_status add_material(known_map *job, const cm_material *material, int32_t *type);
/* These need the layers, and come in this order. */
cm_status add_known_tokens(known_map *job);
cm_status add_remembered_records(known_map *job);

#endif
