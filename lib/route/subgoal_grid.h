/* The cells of a simple subgoal graph (Uras, Koenig and Hernandez, 2013). Subgoals are the cells at
 * the outer corners of obstacles. Some cheapest route bends only there, so a cell is joined by a
 * hop just to the subgoals that it reaches with no detour and no other between. Hops are found by
 * scanning bitmaps, as in block-based jump point search. */
#ifndef ROUTE_SUBGOAL_GRID_H
#define ROUTE_SUBGOAL_GRID_H

#include "route/flat_level.h"

#include <stdlib.h>

/* Lengths are whole numbers. These two solve DIAGONAL^2 = 2 * STRAIGHT^2 + 1, so routes of fewer
 * than STRAIGHT steps, as all below FAR are, sort exactly as they would with the square root of 2.
 */
enum {
    STRAIGHT = 80782,
    DIAGONAL = 114243,
    FAR = INT32_MAX
};

enum {
    HEADINGS = 16,
    ALL_HEADINGS = (1 << HEADINGS) - 1
};

/* A way without detours, whose steps are clear in any order. Its heading is 4 * s toward side s,
 * 4 * s + 2 along the diagonal after that, and odd if it has steps of both its neighbours. */
typedef struct hop {
    unsigned subgoal : 28, heading : 4;
    int32_t length; /* under FAR / 2 */
} hop;

typedef VEC(hop) hop_list;

enum {
    CELL_CLOSED = 0,
    CELL_OPEN = 1,
    CELL_SUBGOAL = 3
};

/* Cells are in rows, with a closed border all round. The arrays are one allocation. */
typedef struct subgoal_grid {
    ptrdiff_t stride, rows;
    uint32_t *numbers; /* the index of the subgoal on a cell, if there is one */
    uint8_t *cells;
    uint8_t *stops[2]; /* a bit for each cell that is not CELL_OPEN: by columns, and by rows */
} subgoal_grid;

/* What has come of opening and closing cells. Start from {0}, and set `first_added`. */
typedef struct grid_edits {
    uint32_t first_added;
    grid_point_list added;   /* subgoals, numbered on from that; some may have gone again */
    grid_point_list flipped; /* cells */
    hop_list stale;          /* to each subgoal whose hops may have changed, perhaps many times */
} grid_edits;

static inline ptrdiff_t cell_at(const subgoal_grid *grid, grid_point at)
{
    return (at.z + 1) * grid->stride + at.x + 1;
}

/* What the rule for a diagonal in route/step.c comes to on a uniform grid. One offset may be 0, for
 * a straight step. */
static inline bool can_cross_corner(const uint8_t *cell, ptrdiff_t one, ptrdiff_t other)
{
    return cell[one] & cell[other] & cell[one + other];
}

/* Bit s is set if the cell along the diagonal after side s is closed. */
static inline uint8_t closed_corners(const subgoal_grid *grid, grid_point at)
{
    const uint8_t *cell = &grid->cells[cell_at(grid, at)];
    ptrdiff_t stride = grid->stride;
    return (uint8_t)(!cell[1 - stride] + 2 * !cell[1 + stride] + 4 * !cell[stride - 1] +
                     8 * !cell[-stride - 1]);
}

/* A bit for each heading that can follow one on a cheapest route. From any step of the first to any
 * of the second the turn is an eighth at most, or a quarter round a closed corner. */
static inline unsigned headings_after(unsigned heading, unsigned corners)
{
    /* By the heading's offset from the side of its straight steps, which is bit 4. */
    static const unsigned slight[4] = {0x7C, 0x70, 0x1F0, 0x1C}, left[4] = {0x3, 0, 0, 0x3},
                          right[4] = {0x180, 0x180, 0, 0};
    unsigned side = (heading + 1) / 4 % 4, offset = heading % 4;
    unsigned turns = slight[offset] | (corners >> (side + 2) % 4 & 1) * left[offset] |
                     (corners >> (side + 1) % 4 & 1) * right[offset];
    turns <<= (side + 3) % 4 * 4;
    return (turns | turns >> HEADINGS) & ALL_HEADINGS;
}

/* The length of a route across open ground. */
static inline int32_t octile_length(grid_point a, grid_point b)
{
    int32_t across = abs(a.x - b.x), down = abs(a.z - b.z);
    return MAX(across, down) * STRAIGHT + MIN(across, down) * (DIAGONAL - STRAIGHT);
}

/* The next cell of the way that takes its diagonal steps first. */
static inline grid_point step_toward(grid_point from, grid_point to)
{
    return (grid_point){from.x + ORDER(to.x, from.x), from.z + ORDER(to.z, from.z)};
}

static inline bool same_point(grid_point a, grid_point b)
{
    return a.x == b.x && a.z == b.z;
}

/* The most hops that one cell can have. */
static inline size_t most_hops(const subgoal_grid *grid)
{
    return 8 * (size_t)MIN(grid->stride, grid->rows);
}

/* Writes the hops from an open cell that have one of some headings, and perhaps others. Gives their
 * number. */
size_t direct_subgoals(const subgoal_grid *grid, grid_point from, unsigned headings, hop *hops);
/* Whether the way that takes its diagonal steps first is clear. */
bool diagonal_first_is_clear(const subgoal_grid *grid, grid_point from, grid_point to);

/* These give false when memory runs out. */

/* Fills a zeroed grid, in which rough columns are open, and lists its subgoals. */
bool subgoal_grid_build(subgoal_grid *grid, const flat_level *level, grid_point_list *subgoals);
bool subgoal_grid_copy(subgoal_grid *copy, const subgoal_grid *grid);
/* Closes an open cell, or opens a closed one. */
bool subgoal_grid_flip(subgoal_grid *grid, grid_point at, grid_edits *edits);

/* Makes a copy like its original again, after some cells have been flipped in either. */
void subgoal_grid_match(subgoal_grid *copy, const subgoal_grid *grid, const grid_edits *edits);
void subgoal_grid_free(subgoal_grid *grid);
void grid_edits_free(grid_edits *edits);

#endif
