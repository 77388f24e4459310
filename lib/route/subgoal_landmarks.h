/* What is prepared of flat, uniform ground: the corners of its obstacles, and landmarks that are
 * added as searching earns them. It holds for one walker on an unchanged map, and any number of
 * threads may use it. */
#ifndef ROUTE_SUBGOAL_LANDMARKS_H
#define ROUTE_SUBGOAL_LANDMARKS_H

#include "route/bucket_queue.h"
#include "route/subgoal_graph.h"

#include <stdatomic.h>

enum {
    SUBGOAL_LANDMARKS = 16,
    DISTANCE_SHIFT = 12
};

#define FAR (INT64_MAX / 2)

typedef struct subgoal_distances {
    int32_t to[SUBGOAL_LANDMARKS]; /* lengths, shifted and capped; 0 off the mainland */
} subgoal_distances;

typedef struct flat_ground {
    const cm_map *map;
    subgoal_graph graph;
    uint32_t *components; /* for each corner, a number that it shares with all that it can reach */
    uint32_t main_component; /* the island with the most corners */
    subgoal_distances *distances;
    _Atomic int landmarks;       /* only so many of each corner's bearings may be read */
    _Atomic uint64_t expansions; /* corners expanded since the last landmark was added */
    _Atomic bool adding;         /* a thread is adding one */
} flat_ground;

static inline int32_t stored_distance(int64_t length)
{
    return (int32_t)MIN(length >> DISTANCE_SHIFT, INT32_MAX);
}

/* Prepares the level of `start`. Takes time in proportion to the whole map. */
grid_status flat_ground_new(mover *mover, cm_surface start, flat_ground **made);
void flat_ground_free(flat_ground *flat_ground);
/* Adds a landmark if one has been earned. `queue` must span the longest hop in buckets of one step
 * or a little under. False when memory runs out. */
bool flat_ground_add_landmark(flat_ground *flat_ground, bucket_queue *queue);
/* The surface must exist. */
bool flat_ground_holds(const flat_ground *flat_ground, cm_surface at);

#endif
