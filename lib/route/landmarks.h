/* The ALT heuristic (A*, landmarks and the triangle inequality; Goldberg and Harrelson, 2005). For
 * a landmark L, cost(n, goal) >= cost(L, goal) - cost(L, n). So the costs from a few landmarks
 * round the edge of the map bound the cost between any two nodes, and they show most goals that
 * cannot be reached. Half of them take each edge either way at its lower cost. Those miss what
 * climbs and drops add, but give a bound when they are beyond the goal too.
 *
 * The bounds need only that the costs be feasible: that no edge is a short cut by them. So edges
 * that go or get dearer merely weaken them, and for the others costs are lowered from there on. */
#ifndef ROUTE_LANDMARKS_H
#define ROUTE_LANDMARKS_H

#include "route/terrain_graph.h"

enum {
    LANDMARKS = 16,
    UNDIRECTED = LANDMARKS / 2, /* the first so many */
    ALL_LANDMARKS = (1 << LANDMARKS) - 1,
    UNREACHED = 1 << 30
};

/* A node's costs, in units. */
typedef struct landmark_row {
    int32_t of[LANDMARKS];
} landmark_row;

/* Start from {0}. */
typedef struct landmarks {
    int shift;   /* a unit is 2^shift of COST_PART */
    double unit; /* of cost */
    double step; /* the median cost of a node's cheapest edge */
    uint32_t nodes[LANDMARKS];
    unsigned measured; /* a bit for each; the others have reached no node */
    cache_lines rows;  /* landmark_row, by node */
    size_t row_count;
} landmarks;

/* What bounds the costs to one goal. */
typedef struct landmark_bounds {
    const landmark_row *rows;
    landmark_row goal;
    float unit;
} landmark_bounds;

/* These are for a complete graph. They give false, or NULL, when memory runs out. */

/* Chooses the landmarks. The costs from earlier ones stand until they are replaced. */
bool landmarks_place(landmarks *landmarks, const graph *graph);
/* Gives every node's cost from one landmark, in memory that the caller frees. It only reads. */
int32_t *landmarks_measure(const landmarks *landmarks, graph *graph, const mover *terrain,
                           int index);
bool landmarks_store(landmarks *landmarks, const graph *graph, int index, const int32_t *costs);
/* Makes the costs feasible again after edges have changed. Once that has taken about as long as
 * measuring two would, the rest are left as not measured. */
bool landmarks_repair(landmarks *landmarks, graph *graph, const mover *terrain,
                      const change_list *changed);
/* Free the copy even after a failure. */
bool landmarks_copy(landmarks *copy, const landmarks *original);
void landmarks_free(landmarks *landmarks);

/* Some must have been measured. */
landmark_bounds landmarks_towards(const landmarks *landmarks, uint32_t goal);
/* True only if there is no route. */
bool landmarks_rule_out(const landmarks *landmarks, uint32_t start, uint32_t goal);

/* At most the cost from a node to the goal. */
static inline float landmarks_estimate(const landmark_bounds *bounds, uint32_t node)
{
    const int32_t *here = bounds->rows[node].of, *goal = bounds->goal.of;
    /* In floats and in halves, since every vector unit can take the greater of those. */
    float each[UNDIRECTED], half[UNDIRECTED / 2];
    UNROLL(2)
    for (int i = 0; i < UNDIRECTED; i++) {
        float either_way = fabsf((float)(goal[i] - here[i])),
              onward = (float)(goal[UNDIRECTED + i] - here[UNDIRECTED + i]);
        each[i] = MAX(either_way, onward);
    }
    for (int i = 0; i < UNDIRECTED / 2; i++)
        half[i] = MAX(each[i], each[UNDIRECTED / 2 + i]);
    float one = MAX(half[0], half[2]), other = MAX(half[1], half[3]), most = MAX(one, other);
    return most * bounds->unit;
}

#endif
