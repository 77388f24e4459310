/* The broad phase, which is all that most rays need: a fixed-point DDA over the occluder grid. It
 * goes a row of columns at a time, and compares the ray's height with one number for each row that
 * it is well above. Only the other columns have their profiles read. */
#ifndef SIGHT_RAY_BROAD_PHASE_H
#define SIGHT_RAY_BROAD_PHASE_H

#include "sight/occluder_grid.h"

/* Rows of columns, from `first` up to `last`, across a ray's longer axis: x if they are equal. */
typedef struct row_range {
    int32_t first, last;
} row_range;

#define ALL_ROWS ((row_range){-GRID_BORDER, CM_MAX_SIDE + GRID_BORDER})

/* Among the effects sought. Those in neither are surely not met. */
typedef struct broad_result {
    unsigned met, unsure;
    row_range rows; /* that hold all that is unsure */
} broad_result;

/* The points need not be finite: it is then unsure. */
broad_result broad_phase(const occluder_grid *grid, const cm_point *from, const cm_point *to,
                         unsigned sought);

#endif
