/* A team's own map, under the rule `detection: sight`. It starts empty and is given only facts that
 * the team knows, so it cannot hold anything else. */
#ifndef KNOWLEDGE_TEAM_MAP_H
#define KNOWLEDGE_TEAM_MAP_H

#include "map/map.h"

cm_status make_team_map(const cm_map *map, const char *team, cm_map **known, cm_error *error);
/* Finishes a crop. That of a team's map keeps what is in sight and was last seen. In that of a
 * world, the teams start afresh. */
cm_status crop_knowledge(const cm_map *map, cm_region region, cm_map *cropped, cm_error *error);

#endif
