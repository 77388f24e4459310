/* A router for the game's master, who asks on a team's behalf. */
#ifndef ROUTE_TEAM_ROUTER_H
#define ROUTE_TEAM_ROUTER_H

#include "base/base.h"

/* As cm_router_new. The zones of `team`, which may be NULL, bear on it, but no door is secret. */
cm_status team_router_new(const cm_map *map, const cm_walker *walker, const char *team,
                          cm_router **router, cm_error *error);

#endif
