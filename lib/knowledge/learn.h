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
cm_status store_memory(edit *edit, const chunk_memory *memory);
cm_status store_drafts(edit *edit, const memory_drafts *drafts);

#endif
