/* How a team's memory changes. It gains each fact that is seen. It loses one only when it sees that
 * to be false, so a change that the team does not see leaves it the same facts. */
#ifndef KNOWLEDGE_LEARN_H
#define KNOWLEDGE_LEARN_H

#include "edit/edit.h"
#include "knowledge/survey.h"

/* For a surveyor whose context is the map. */
cm_status learn_sample(const surveyor *surveyor, const chunk_samples *chunk,
                       const fact_sample *sample, sample_sight sight);
/* The floors that a token is on, which its team or one that sees it knows even in the dark. */
cm_status learn_floors_under(memory_drafts *drafts, const cm_map *map, int32_t team,
                             const token *token, cm_error *error);
cm_status store_drafts(edit *edit, const memory_drafts *drafts);

/* The map as it was before the changes that are being observed. Start from the first of those. */
typedef struct earlier_world {
    size_t first_change, end_change;
    cm_map *map; /* made when it is needed; to free */
} earlier_world;

/* Points every team's marks in a region at the terrain as it now is. What has gone from that is
 * copied, and a copy that has come true again becomes a mark. */
cm_status restate_memories(edit *edit, earlier_world *earlier, cm_region region);

#endif
