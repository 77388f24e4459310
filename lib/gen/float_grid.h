/* A grid of numbers at evenly spaced corners of the land, with filters over it. */
#ifndef GEN_FLOAT_GRID_H
#define GEN_FLOAT_GRID_H

#include "gen/land.h"

typedef struct float_grid {
    int32_t width, height; /* points */
    int32_t step;          /* columns from one point to the next */
    float *values;         /* by z and then x; the owner frees them */
} float_grid;

static inline size_t grid_count(const float_grid *grid)
{
    return (size_t)grid->width * (size_t)grid->height;
}

static inline bool grid_contains(const float_grid *grid, int32_t i, int32_t j)
{
    return (uint32_t)i < (uint32_t)grid->width && (uint32_t)j < (uint32_t)grid->height;
}

static inline float *grid_at(const float_grid *grid, int32_t i, int32_t j)
{
    ASSERT(grid_contains(grid, i, j));
    return &grid->values[(size_t)j * (size_t)grid->width + (size_t)i];
}

static inline int32_t clamp_index(int32_t index, int32_t count)
{
    return index < 0 ? 0 : MIN(index, count - 1);
}

/* The nearest value that there is. */
static inline float grid_near(const float_grid *grid, int32_t i, int32_t j)
{
    return *grid_at(grid, clamp_index(i, grid->width), clamp_index(j, grid->height));
}

/* Zeros that cover the land. False when memory runs out. */
bool grid_init(float_grid *grid, const land *land, int32_t step);
/* The spacing, in columns, of the grids for large features: hills, drainage and moisture. */
int32_t coarse_step(const land *land);
/* A smooth surface near the values, and no steeper than they are, at corner x, z of the land. */
double grid_smooth(const float_grid *grid, int32_t x, int32_t z);
/* Moves each value by `share` of the way toward the mean of its neighbours. */
void grid_blur(const float_grid *grid, float share);
/* Lowers values until none is more than `rise` above a neighbour. */
void grid_limit(const float_grid *grid, float rise);
void grid_extremes(const float_grid *grid, float *least, float *most);

#endif
