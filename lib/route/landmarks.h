/* The ALT heuristic (A*, landmarks and the triangle inequality; Goldberg and Harrelson, 2005). For
 * a landmark L, cost(n, goal) >= cost(n, L) - cost(goal, L), and >= cost(L, goal) - cost(L, n). So
 * the costs between every node and a few landmarks round the edge of the map bound the cost between
 * any two nodes, and they show most goals that cannot be reached. Drops go one way, so half of the
 * landmarks keep costs to them, and half costs from them. */
#ifndef ROUTE_LANDMARKS_H
#define ROUTE_LANDMARKS_H

#include "route/graph.h"

typedef enum arc_direction {
    FORWARDS,
    BACKWARDS
} arc_direction;

enum {
    LANDMARKS = 32
};

/* A node's costs in units: to a landmark, or the complement of that from one.
 * So, but for rounding, no entry falls along a route by more than the route costs. One row is one
 * cache line. */
typedef struct landmark_row {
    uint16_t of[LANDMARKS];
} landmark_row;

typedef struct landmarks {
    double unit;        /* of cost */
    double step;        /* the mean cost of the cheapest from each node */
    landmark_row *rows; /* by node */
    void *block;        /* holds the rows */
    uint8_t
        *connections; /* by node: whether it can reach the landmarks, and be reached from them */
} landmarks;

/* Chooses the unit, for a complete graph. False when memory runs out; free them even so. */
bool landmarks_begin(landmarks *landmarks, const graph *graph);
/* Fills half of each row. Two threads may take a direction each. */
bool landmarks_measure(landmarks *landmarks, const graph *graph, arc_direction direction);
void landmarks_free(landmarks *landmarks);
/* True only if there is no route. */
bool landmarks_rule_out(const landmarks *landmarks, uint32_t start, uint32_t goal);

/* At most the cost from a node to a goal. */
static inline double landmarks_estimate(const landmarks *landmarks, uint32_t node, uint32_t goal)
{
    const uint16_t *here = landmarks->rows[node].of, *there = landmarks->rows[goal].of;
    /* Shifted into signed numbers, whose maximum every vector unit can take. */
    int16_t most = INT16_MIN + 1;
#pragma GCC unroll 4
    for (int i = 0; i < LANDMARKS; i++) {
        uint16_t higher = here[i] > there[i] ? here[i] : there[i];
        int16_t shifted = (int16_t)(uint16_t)(higher - there[i] + 0x8000);
        if (shifted > most)
            most = shifted;
    }
    /* Either row may have been rounded down by almost a unit. */
    return (most - INT16_MIN - 1) * landmarks->unit;
}

#endif
