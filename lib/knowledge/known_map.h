/* A team's map while it is being made. Materials and spawns are numbered in an order that only what
 * was seen decides, so their numbers tell of nothing else. */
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

/* ---- In knowledge/known_terrain.c ---- */

cm_status add_known_terrain(known_map *job);
/* It comes after the tokens, whose floors may add layers. */
cm_status mark_tops_seen_in_part(known_map *job);

/* ---- In knowledge/known_marks.c ---- */

/* Passes over a layer of -1. */
cm_status mark_known(known_map *job, bool in_sight, fact_kind kind, cm_surface at);
cm_status mark_all_in_sight(known_map *job);
cm_status store_marks(known_map *job);

#endif
