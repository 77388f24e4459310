/* Searches of a workspace's graph for a goal, or for the nearest place to one. All those of one
 * query have the same start and the same limit of cost, or a lower, so what one has ruled out
 * serves the next. They give false when memory runs out. */
#ifndef ROUTE_GOAL_SEARCH_H
#define ROUTE_GOAL_SEARCH_H

#include "route/workspace.h"

enum {
    SMALL_ENCLOSURE = 10000 /* surfaces */
};

/* Sets `*end` to the node of `to`, whose labels then lead back to `from`; or to NO_NODE if there is
 * no route within the limit. */
bool search_for_goal(workspace *work, cm_surface from, cm_surface to, double limit, uint32_t *end);
/* The same for the nearest place to `to` where the walker may stop, or else `from`. Of several, it
 * is the cheapest, and then the first. */
bool search_for_nearest(workspace *work, cm_surface from, cm_surface to, double limit,
                        uint32_t *end);
/* Whether there is no route at any cost, and one of the ends is in a small enclosure. */
bool search_for_enclosure(workspace *work, cm_surface from, cm_surface to, bool *enclosed);

#endif
