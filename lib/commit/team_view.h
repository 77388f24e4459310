/* A map as one team knows it: without the tokens that are hidden from it (map/detection.h), or the
 * timed events that would give them away. */
#ifndef COMMIT_TEAM_VIEW_H
#define COMMIT_TEAM_VIEW_H

#include "map/clock.h"

/* Whether an event names or would place a token that some team knows little or nothing of. */
cm_status event_is_secret(const cm_map *map, const event *event, bool *secret, cm_error *error);

#endif
