/* All that a team sees now, whatever it knew before. */
#ifndef KNOWLEDGE_IN_SIGHT_H
#define KNOWLEDGE_IN_SIGHT_H

#include "knowledge/survey.h"

/* Surveys the whole reach of each unit of the surveyor's team, which has no cache or drafts yet.
 * The map must have no secret doors. */
cm_status survey_team(const cm_map *map, surveyor surveyor, bool eye_to_eye);

#endif
