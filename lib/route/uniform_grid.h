/* Finds out whether the ground that a walker is on is a uniform grid: one level floor of one cost
 * and no hazard, which it cannot leave, whose columns are simply open or closed. */
#ifndef ROUTE_UNIFORM_GRID_H
#define ROUTE_UNIFORM_GRID_H

#include "route/step.h"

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

/* Scans the whole map for the level of `start`. Column x, z sets open[z * stride + x] if the
 * walker can stand on the level there. */
grid_status uniform_grid_scan(mover *mover, cm_surface start, level *level, bool *open,
                              size_t stride);

#endif
