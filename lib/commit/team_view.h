/* What is kept from a team. */
#ifndef COMMIT_TEAM_VIEW_H
#define COMMIT_TEAM_VIEW_H

#include "map/clock.h"

/* Whether an event names or would place a token that some team knows little or nothing of. */
cm_status event_is_secret(const cm_map *map, const event *event, bool *secret, cm_error *error);

#endif
