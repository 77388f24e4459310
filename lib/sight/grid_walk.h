/* A ray's way over the occluder grid, as a fixed-point DDA that goes a row of columns at a time.
 *
 * Coordinates here are under 2^14 columns and 2^15 levels, so a rounding moves one by at most
 * 2^-38, and a walk of 2^14 steps in fixed point by 2^-18. MARGIN is wider than all that. */
#ifndef SIGHT_GRID_WALK_H
#define SIGHT_GRID_WALK_H

#include "sight/occluder_grid.h"

#include <math.h>

#define MARGIN 0x1p-16
#define ONE 0x1p32 /* in fixed point */

enum {
    FRACTION_BITS = 32,
    FIXED_MARGIN = 1 << (FRACTION_BITS - 16)
};

/* The ray, from whichever end comes first along its longer axis. It goes through rows of columns
 * that lie across that axis. Heights are in levels. */
typedef struct grid_ray {
    double along, across, level; /* where it starts */
    double end;                  /* the last `along` */
    double drift, rise;          /* in one row */
    double rows_per_column;
    ptrdiff_t next_row, next_column; /* in the grid */
    size_t southward;                /* 1 if the longer axis is z */
} grid_ray;

/* The same in fixed point, at the row that it has reached. */
typedef struct grid_walk {
    int64_t row, end; /* this one, and the one past the last */
    ptrdiff_t next_row, next_column;
    int64_t place, drift; /* the least `across` that it may touch in this row, and its change */
    int64_t reach;        /* from there to the greatest */
    int64_t depth, sink;  /* of its lowest point in this row, from the sky; likewise */
} grid_walk;

static inline grid_ray grid_ray_of(const occluder_grid *grid, const cm_point *from,
                                   const cm_point *to)
{
    const double ends[2][3] = {{from->x, from->z, from->y}, {to->x, to->z, to->y}};
    const ptrdiff_t steps[2] = {1, grid->row};
    size_t along = fabs(to->x - from->x) < fabs(to->z - from->z), across = along ^ 1;
    size_t back = ends[1][along] < ends[0][along];
    const double *first = ends[back], *last = ends[back ^ 1];
    double length = last[along] - first[along], width = last[across] - first[across];
    return (grid_ray){.along = first[along],
                      .across = first[across],
                      .level = first[2] * grid->scale,
                      .end = last[along],
                      .drift = width / length,
                      .rise = (last[2] - first[2]) * grid->scale / length,
                      .rows_per_column = length / (width + copysign(0x1p-40, width)),
                      .next_row = steps[along],
                      .next_column = steps[across],
                      .southward = along};
}

static inline grid_walk start_walk(const grid_ray *ray)
{
    int64_t row = (int64_t)(ray->along - MARGIN), last_row = (int64_t)(ray->end + MARGIN);
    int64_t drift = (int64_t)(ray->drift * ONE), sink = (int64_t)(ray->rise * -ONE);
    double lead = ray->along - (double)row;
    return (grid_walk){
        .row = row,
        .end = last_row + 1,
        .next_row = ray->next_row,
        .next_column = ray->next_column,
        .place = (int64_t)((ray->across - lead * ray->drift) * ONE) + MIN(drift, 0) - FIXED_MARGIN,
        .drift = drift,
        .reach = MAX(drift, -drift) + 2 * FIXED_MARGIN,
        .depth = (int64_t)((SKY_LEVEL - ray->level + lead * ray->rise) * ONE) + MAX(sink, 0),
        .sink = sink};
}

static inline ptrdiff_t cell_of(const grid_walk *at, int64_t column)
{
    return at->row * at->next_row + column * at->next_column;
}

/* The columns of this row that the ray may touch: two at most, or three on the diagonal. */
static inline int64_t first_column(const grid_walk *at)
{
    return at->place >> FRACTION_BITS;
}

static inline int64_t last_column(const grid_walk *at)
{
    return (at->place + at->reach) >> FRACTION_BITS;
}

/* Whether the ray keeps within that many levels of the sky in this row. */
static inline bool is_within(const grid_walk *at, uint16_t air)
{
    return at->depth >> FRACTION_BITS < air;
}

/* False if that is past the last row. */
static inline bool advance(grid_walk *at, int64_t rows)
{
    at->place += rows * at->drift;
    at->depth += rows * at->sink;
    return (at->row += rows) != at->end;
}

#endif
