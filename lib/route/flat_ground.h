/* What is precomputed of a uniform grid: its subgoal graph, the connected components of that, and
 * ALT landmarks (see route/landmarks.h). Another landmark is added once searches have cost as much
 * as it would. It holds for one walker on an unchanged map, and any number of threads may use it.
 */
#ifndef ROUTE_FLAT_GROUND_H
#define ROUTE_FLAT_GROUND_H

#include "route/bucket_queue.h"
#include "route/subgoal_graph.h"

#include <stdatomic.h>

enum {
    SUBGOAL_LANDMARKS = 16,
    DISTANCE_SHIFT = 12
};

#define FAR (INT64_MAX / 2)

typedef struct subgoal_distances {
    int32_t to[SUBGOAL_LANDMARKS]; /* lengths, shifted and capped; 0 off the main component */
} subgoal_distances;

typedef struct flat_ground {
    const cm_map *map;
    subgoal_graph graph;
    uint32_t *components; /* for each subgoal, a number that it shares with all that it can reach */
    uint32_t main_component; /* the one with the most subgoals */
    subgoal_distances *distances;
    _Atomic int landmarks;       /* only so many of each subgoal's distances may be read */
    _Atomic uint64_t expansions; /* subgoals expanded since the last landmark was added */
    _Atomic bool adding;         /* a thread is adding one */
} flat_ground;

static inline int32_t stored_distance(int64_t length)
{
    return (int32_t)MIN(length >> DISTANCE_SHIFT, INT32_MAX);
}

/* Prepares the level of `start`. Takes time in proportion to the whole map. */
grid_status flat_ground_new(mover *mover, cm_surface start, flat_ground **made);
void flat_ground_free(flat_ground *ground);
/* Adds a landmark if one is due. `queue` must span the longest hop in buckets of one step
 * or a little under. False when memory runs out. */
bool flat_ground_add_landmark(flat_ground *ground, bucket_queue *queue);
bool flat_ground_holds(const flat_ground *ground, cm_surface at);

#endif
