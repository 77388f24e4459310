/* A* over a subgoal graph, in which it may close some cells for itself, as units do. Those are
 * flipped in its own copy of the grid, and the subgoals near them have their hops scanned anew. */
#ifndef ROUTE_SUBGOAL_SEARCH_H
#define ROUTE_SUBGOAL_SEARCH_H

#include "route/subgoal_landmarks.h"

enum {
    FROM_START = (1 << 28) - 1
};

/* What one search knows of a subgoal. */
typedef struct subgoal_label {
    int32_t length, estimate; /* from the start, and at least to the goal */
    unsigned parent : 28;     /* a subgoal, or FROM_START */
    unsigned heading : 4;     /* of the hop from there */
    uint16_t run;             /* the label means nothing unless this is the search's */
    bool waits;               /* to be expanded */
    bool is_last : 1;         /* it has a hop to the goal */
    bool is_stale : 1;        /* closed cells may have changed its hops; this outlasts a run */
} subgoal_label;

/* One thread's room to search in. */
typedef struct subgoal_search {
    const subgoal_graph *graph;
    subgoal_landmarks *landmarks;
    const subgoal_grid *grid; /* the graph's, or `own_grid` while cells are closed */
    subgoal_grid own_grid;    /* zeroed until it is first needed */
    grid_edits closed;
    VEC(subgoal_label) labels;
    uint16_t run;
    bucket_queue queue;
    hop *hops, *spare_hops; /* each has room for those of one cell */
    int landmark_count;     /* in use for this run */
    subgoal_distances goal_distances;
    uint64_t expansions; /* by all runs since cells were last opened again */
    grid_point start, goal;
    int32_t length;        /* of the best route yet, or FAR */
    uint32_t last;         /* subgoal of that route, or FROM_START */
    grid_point_list bends; /* see route/subgoal_trace.h */
} subgoal_search;

/* NULL when memory runs out. */
subgoal_search *subgoal_search_new(const subgoal_graph *graph, subgoal_landmarks *landmarks);
void subgoal_search_free(subgoal_search *search);

/* Sets `length` and `last` for two open cells. A route longer than `limit` counts as none. With
 * `all_ties`, the label of every subgoal on any cheapest route is final. Unsuited if a route might
 * be too long to measure. */
grid_status subgoal_search_run(subgoal_search *search, grid_point from, grid_point to,
                               int32_t limit, bool all_ties);
/* Closes an open cell. False when memory runs out. */
bool subgoal_search_close(subgoal_search *search, grid_point at);
/* Opens all those again. */
void subgoal_search_reopen(subgoal_search *search);

static inline grid_point subgoal_search_point(const subgoal_search *search, uint32_t index)
{
    size_t count = search->graph->subgoals.count;
    return index == FROM_START ? search->start
           : index < count     ? subgoal_point(&search->graph->subgoals.items[index])
                               : search->closed.added.items[index - count];
}

#endif
