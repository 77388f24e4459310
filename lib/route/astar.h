/* A* over a graph. Its answers depend on the graph's steps alone: not on the estimate, nor on how
 * nodes are numbered. */
#ifndef ROUTE_ASTAR_H
#define ROUTE_ASTAR_H

#include "route/landmarks.h"
#include "route/open_list.h"

/* Sums start from here, so that every step's cost is rounded to the same 2^-36 and the order of
 * steps does not matter. Only the choice of route rests on such sums, and no reported cost. */
#define ASTAR_ORIGIN 0x1p16

/* Estimates are cut by this, so that no rounding can hide one of several cheapest routes. */
#define ESTIMATE_SCALE (1 - 0x1p-12)

/* At most the cost from a node to the goal. */
typedef double estimate_fn(const void *context, const graph *graph, uint32_t node);

typedef struct astar_query {
    uint32_t start;
    uint32_t goal;         /* or NO_NODE, to reach all within the limit */
    double limit;          /* of cost */
    double bucket_width;   /* a cost too small to be worth sorting by; may be 0 */
    size_t most_edges;     /* or 0; past this, and one for each node, the graph drops them */
    estimate_fn *estimate; /* may be NULL */
    const void *context;
    const landmarks *landmarks; /* of the graph, to serve in place of `estimate`; or NULL */
    /* For a graph of the terrain alone: see route/occupancy.h. */
    const bool *near_unit; /* or NULL */
    mover *mover;
} astar_query;

typedef struct astar_label {
    double sum;      /* ASTAR_ORIGIN and the cost so far; INFINITY if not reached */
    uint32_t parent; /* the start names itself */
    float estimate;  /* negated while the node is not waiting to be expanded */
} astar_label;

/* Start from {0}. It can serve any number of graphs in turn. */
typedef struct astar {
    VEC(astar_label) labels; /* by node */
    VEC(uint64_t) tiebreaks; /* the same: summed along the way, if the node is reached */
    VEC(uint32_t) reached;   /* in no set order, and some may be past the limit */
    open_list open;
    node_list wave, improved; /* the nodes being expanded, and those that they have improved */
    step_list steps;
} astar;

/* Afterwards the labels are final along the cheapest route to the goal or, if that is not reached,
 * everywhere within the limit. It writes to the graph only to list nodes. False when memory runs
 * out. */
bool astar_run(astar *search, graph *graph, const astar_query *query);
void astar_free(astar *search);

/* INFINITY if the last run did not reach the node. */
static inline double astar_cost(const astar *search, uint32_t node)
{
    return search->labels.items[node].sum - ASTAR_ORIGIN;
}

#endif
