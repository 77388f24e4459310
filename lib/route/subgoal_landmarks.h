/* The ALT heuristic (see route/landmarks.h) on a subgoal graph. Another landmark is added once
 * searches have cost as much as it would, while other threads go on searching. Distances need only
 * be feasible: no hop's ends differ by more than its length. Closing cells keeps them so, and after
 * opening cells some are lowered. */
#ifndef ROUTE_SUBGOAL_LANDMARKS_H
#define ROUTE_SUBGOAL_LANDMARKS_H

#include "base/cache_lines.h"
#include "route/bucket_queue.h"
#include "route/subgoal_graph.h"

#include <stdatomic.h>

enum {
    SUBGOAL_LANDMARKS = 16
};

typedef struct subgoal_distances {
    int32_t to[SUBGOAL_LANDMARKS]; /* FAR if there is no route, and otherwise capped below that */
} subgoal_distances;

/* Start from {0}. */
typedef struct subgoal_landmarks {
    cache_lines rows;            /* of subgoal_distances, by subgoal */
    _Atomic int count;           /* only so many of each row's distances may be read */
    _Atomic uint64_t expansions; /* of subgoals, since the last landmark was added */
    _Atomic bool adding;         /* a thread is adding one */
} subgoal_landmarks;

static inline subgoal_distances *distances_at(const subgoal_landmarks *landmarks, size_t subgoal)
{
    _Static_assert(sizeof(subgoal_distances) == CACHE_LINE, "a row is a cache line");
    return (subgoal_distances *)landmarks->rows.items + subgoal;
}

/* Lowers the first `count` distances of a row to what they are by way of another. Gives whether any
 * was. */
static inline bool lower_distances(subgoal_distances *restrict row,
                                   const subgoal_distances *restrict other, int32_t length,
                                   int count)
{
    int lowered = 0;
    for (int mark = 0; mark < count; mark++) {
        int32_t from = other->to[mark];
        int32_t by_other = from == FAR ? FAR : MIN(from, FAR - 1 - length) + length;
        lowered |= by_other < row->to[mark];
        row->to[mark] = MIN(row->to[mark], by_other);
    }
    return lowered;
}

static inline subgoal_distances far_distances(void)
{
    subgoal_distances row;
    for (int mark = 0; mark < SUBGOAL_LANDMARKS; mark++)
        row.to[mark] = FAR;
    return row;
}

/* These give false when memory runs out. */

/* Leaves no landmarks, and room for those of a graph. */
bool subgoal_landmarks_reset(subgoal_landmarks *landmarks, const subgoal_graph *graph);
/* Counts the expansions of a search from near a subgoal, and adds a landmark for it if one is due.
 * `queue` must span the longest hop in buckets of one step or a little under. */
bool subgoal_landmarks_earn(subgoal_landmarks *landmarks, const subgoal_graph *graph,
                            uint32_t near_start, uint64_t expansions, bucket_queue *queue);
/* Follows a repair of the graph. */
bool subgoal_landmarks_repair(subgoal_landmarks *landmarks, subgoal_graph *graph,
                              const grid_edits *edits);
/* Fills zeroed landmarks. */
bool subgoal_landmarks_copy(subgoal_landmarks *copy, const subgoal_landmarks *landmarks,
                            const subgoal_graph *graph);

#endif
