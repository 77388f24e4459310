/* A route on flat ground, with units laid over it. They only take steps away, so a route that
 * touches none is the answer with them too. Only the cells of units that a route has met are
 * closed, and then it is sought again. */
#ifndef ROUTE_FLAT_SEARCH_H
#define ROUTE_FLAT_SEARCH_H

#include "route/subgoal_search.h"

/* Its searches share the cells that they close, so the mover and the map must not change. */
typedef struct flat_search {
    mover *mover; /* it is not stranded */
    const flat_level *level;
    subgoal_search *subgoals;
} flat_search;

/* The ends are plain columns where the mover can stand. Sets the subgoal search's `length` and, if
 * there is a route and it is wanted `in_full`, its `bends`. Unsuited if it meets a rough column. */
grid_status flat_search_run(const flat_search *search, grid_point from, grid_point to,
                            int32_t limit, bool in_full);

#endif
