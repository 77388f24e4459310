/* What a map keeps for its routers: for each kind of walker, a precompute and some workspaces. Two
 * walkers are of a kind if the terrain gives them the same steps. So every router, and the gate,
 * gains from what any other has learnt. */
#ifndef ROUTE_WALKER_KINDS_H
#define ROUTE_WALKER_KINDS_H

#include "route/workspace.h"

/* Lends a workspace that is up to date with the map, and set for a fitted walker and its options.
 * The team of its keys is NO_TEAM or NULL. NULL when memory runs out. */
workspace *workspace_borrow(const cm_map *map, const cm_walker *walker,
                            const cm_route_options *options, door_keys keys);
/* After a query that ran out of memory, it is not to be `kept`. */
void workspace_give_back(workspace *work, bool kept);

#endif
