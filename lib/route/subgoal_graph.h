/* The simple subgoal graph of Uras, Koenig and Hernandez (2013): a uniform grid, reduced to the
 * cells at the outer corners of its obstacles, the subgoals. Some cheapest route bends only there,
 * so each is joined by a hop just to those that it reaches with no detour and no other between. */
#ifndef ROUTE_SUBGOAL_GRAPH_H
#define ROUTE_SUBGOAL_GRAPH_H

#include "route/step.h"

/* A uniform grid is one level floor of one cost and no hazard, which the walker cannot leave. */
typedef struct level {
    float y;
    double multiplier;
    double halves[2]; /* stance_half_length to a side, and to a corner */
} level;

static inline bool level_has_top(const level *level, const float *top)
{
    return face_is_level(top) && top[0] == level->y;
}

typedef enum grid_status {
    GRID_DONE,
    GRID_UNSUITED,
    GRID_NO_MEMORY
} grid_status;

/* Lengths are whole numbers. These two solve DIAGONAL^2 = 2 * STRAIGHT^2 + 1, so routes of fewer
 * than STRAIGHT steps sort exactly as they would with the square root of 2. */
#define STRAIGHT INT64_C(93222358)
#define DIAGONAL INT64_C(131836323)

enum {
    HEADINGS = 16
};

/* A way without detours, in steps, which are clear in any order. Its heading is 4 * s toward side
 * s, 4 * s + 2 along the diagonal after that, and odd if it has steps of both its neighbours. */
typedef struct hop {
    unsigned subgoal : 28, heading : 4;
    uint16_t straight, diagonal;
} hop;

typedef VEC(hop) hop_list;

typedef struct subgoal {
    uint32_t first_hop;
    uint16_t x, z;
} subgoal;

typedef struct grid_cell {
    uint16_t runs[4]; /* toward each side, how many cells come before a wall or a subgoal */
} grid_cell;

/* Cells are in rows, with a closed border all round. */
typedef struct subgoal_graph {
    level level;
    ptrdiff_t stride, cell_count;
    bool *open;
    grid_cell *cells;
    uint32_t *numbers;     /* for each cell, 1 more than its subgoal's index, or 0 */
    VEC(subgoal) subgoals; /* one more than `count`, to end the last one's hops */
    uint32_t count;
    hop_list hops;
} subgoal_graph;

static inline ptrdiff_t cell_at(const subgoal_graph *graph, int32_t x, int32_t z)
{
    return (z + 1) * graph->stride + x + 1;
}

/* What the rule for a diagonal in route/step.c comes to on a uniform grid. `open` points at a cell.
 * One offset may be 0, for a straight step. */
static inline bool can_cross_corner(const bool *open, ptrdiff_t one, ptrdiff_t other)
{
    return open[one] && open[other] && open[one + other];
}

static inline int64_t hop_length(hop hop)
{
    return hop.straight * STRAIGHT + hop.diagonal * DIAGONAL;
}

/* A bit for each heading that can follow one on a cheapest route: from any step of the first to any
 * of the second the turn is an eighth at most, or a quarter if both are straight. */
static inline unsigned headings_after(unsigned heading)
{
    static const unsigned near[4] = {0x1FF, 0x0F8, 0x07C, 0x03E}; /* bit 4 is straight on */
    unsigned turned = near[heading & 3] << (heading + HEADINGS - 4) % HEADINGS;
    return turned | turned >> HEADINGS;
}

/* The length of a route across open ground. */
static inline int64_t octile_length(int32_t dx, int32_t dz)
{
    int32_t across = MAX(dx, -dx), down = MAX(dz, -dz);
    return MAX(across, down) * STRAIGHT + MIN(across, down) * (DIAGONAL - STRAIGHT);
}

/* Fills a zeroed graph for the level of `start`. Free it even after a failure. */
grid_status subgoal_graph_build(subgoal_graph *graph, mover *mover, cm_surface start);
void subgoal_graph_free(subgoal_graph *graph);
/* Appends the hops from any open cell. False when memory runs out. */
bool direct_subgoals(const subgoal_graph *graph, ptrdiff_t cell, hop_list *hops);
/* Whether the way that takes all its diagonal steps first is clear. */
bool diagonal_first_is_clear(const subgoal_graph *graph, cm_surface from, cm_surface to);

#endif
