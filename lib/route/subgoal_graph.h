/* A simple subgoal graph: the subgoals of a grid (route/subgoal_grid.h), each with its hops. */
#ifndef ROUTE_SUBGOAL_GRAPH_H
#define ROUTE_SUBGOAL_GRAPH_H

#include "route/subgoal_grid.h"

/* One that a repair has removed keeps its index, and has no hops. */
typedef struct subgoal {
    uint32_t first_hop;
    uint16_t hop_count, x, z;
    uint8_t corners; /* its closed_corners */
    bool pending;    /* a repair has yet to visit it */
} subgoal;

typedef struct subgoal_graph {
    subgoal_grid grid;
    VEC(subgoal) subgoals;
    hop_list hops;
    size_t built_size; /* subgoals and hops, before any repair */
} subgoal_graph;

static inline grid_point subgoal_point(const subgoal *at)
{
    return (grid_point){at->x, at->z};
}

/* Free a graph even after one of these fails. */

/* Fills a zeroed graph. It is unsuited if it would have many hops for each column. */
grid_status subgoal_graph_build(subgoal_graph *graph, const flat_level *level);
/* Follows a change to a region of its level, and leaves each subgoal in `edits->stale` just once.
 * Unsuited if building anew is better, as after a wide change or very many. */
grid_status subgoal_graph_repair(subgoal_graph *graph, const flat_level *level, cm_region changed,
                                 grid_edits *edits);
/* Fills a zeroed graph. False when memory runs out. */
bool subgoal_graph_copy(subgoal_graph *copy, const subgoal_graph *graph);
/* Leaves it zeroed. */
void subgoal_graph_free(subgoal_graph *graph);

#endif
