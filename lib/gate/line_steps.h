/* A straight line between two centres, as a walker's steps. */
#ifndef GATE_LINE_STEPS_H
#define GATE_LINE_STEPS_H

#include "map/grid_line.h"
#include "route/step.h"

/* Moves into the next column, and gives the direction of that step. */
static inline int line_advance(line *line)
{
    cm_column step = line_step(line);
    return direction_of(step.x, step.z);
}

/* Whether it is not along a row, a column or a diagonal. */
static inline bool is_at_odd_angle(line line)
{
    return line.dx && line.dz && abs(line.dx) != abs(line.dz);
}

/* Whether a square that slides along the line overlaps the place on one flank of its present one.
 * Only at odd angles: a diagonal step sees to both ways round by itself. */
static inline bool line_grazes(line line, int side)
{
    int64_t wide = abs(line.dx), deep = abs(line.dz),
            x = line.done_x + side_dx(side) * (line.dx < 0 ? -1 : 1),
            z = line.done_z + side_dz(side) * (line.dz < 0 ? -1 : 1);
    bool flank = wide > deep ? side_dz(side) : side_dx(side);
    return flank && wide != deep && x >= 0 && x <= wide && z >= 0 && z <= deep &&
           llabs(x * deep - z * wide) < wide + deep;
}

#endif
