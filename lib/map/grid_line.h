/* The columns that a straight line crosses between two centres, found exactly: the grid traversal
 * of Amanatides and Woo, in whole numbers. */
#ifndef MAP_GRID_LINE_H
#define MAP_GRID_LINE_H

#include "base/base.h"

#include <stdlib.h>

typedef struct line {
    int32_t dx, dz;         /* the whole of it, in columns */
    int32_t done_x, done_z; /* sides crossed so far */
} line;

static inline bool line_ended(line line)
{
    return line.done_x == abs(line.dx) && line.done_z == abs(line.dz);
}

/* Moves into the next column, and gives how far east and south that is: both, through a corner. */
static inline cm_column line_step(line *line)
{
    int64_t x_due = (2 * (int64_t)line->done_x + 1) * abs(line->dz),
            z_due = (2 * (int64_t)line->done_z + 1) * abs(line->dx);
    cm_column step = {x_due <= z_due ? ORDER(line->dx, 0) : 0,
                      z_due <= x_due ? ORDER(line->dz, 0) : 0};
    line->done_x += abs(step.x);
    line->done_z += abs(step.z);
    return step;
}

#endif
