/* What is precomputed of a level floor, for one kind of walker on the terrain alone: which columns
 * are plain, their subgoal graph, and its landmarks. Any number of threads may search it at once.
 * It lends them their room to search in, which so outlasts repairs and serves clones of the map. */
#ifndef ROUTE_FLAT_GROUND_H
#define ROUTE_FLAT_GROUND_H

#include "route/subgoal_search.h"

enum {
    IDLE_SEARCHES = 64
};

typedef struct flat_ground {
    flat_level level;
    subgoal_graph graph;
    subgoal_landmarks landmarks;
    subgoal_search *_Atomic idle[IDLE_SEARCHES]; /* or NULL */
} flat_ground;

/* Prepares the level of `start`. Takes time in proportion to the whole map. */
grid_status flat_ground_new(mover *terrain, cm_surface start, flat_ground **made);
/* Follows one note of change, while no thread searches. The map may have had later changes, whose
 * notes must follow. Unless it is done, the ground can only be freed. */
grid_status flat_ground_repair(flat_ground *ground, mover *terrain, cm_region changed);
/* NULL when memory runs out. Other threads may be searching the original. */
flat_ground *flat_ground_copy(const flat_ground *ground);
void flat_ground_free(flat_ground *ground);

/* NULL when memory runs out. */
subgoal_search *flat_ground_lend(flat_ground *ground);
void flat_ground_take_back(flat_ground *ground, subgoal_search *search);

#endif
