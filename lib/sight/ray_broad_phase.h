/* The broad phase, which is all that most rays need: a walk over the occluder grid. It
 * compares the ray's height with one number for each row that
 * it is well above. Only the other columns have their profiles read, and their pieces tested.
 *
 * Once a ray comes near anything that dims, it walks on over pairs that look through media. */
#ifndef SIGHT_RAY_BROAD_PHASE_H
#define SIGHT_RAY_BROAD_PHASE_H

#include "sight/occluder_cache.h"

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

/* Two copies of the walk, so that a map with no pieces does not pay for them. */
broad_result broad_phase_plain(occluder_cache *cache, const cm_point *from, const cm_point *to,
                               unsigned sought, double *visibility);
broad_result broad_phase_with_pieces(occluder_cache *cache, const cm_point *from,
                                     const cm_point *to, unsigned sought, double *visibility);

/* Unless it is unsure of DIMS_RAY, it gives the visibility that the ray has if nothing stops it.
 * The points need not be finite: it is then unsure. */
static inline broad_result broad_phase(occluder_cache *cache, const cm_point *from,
                                       const cm_point *to, unsigned sought, double *visibility)
{
    return cache->grid.piece_places ? broad_phase_with_pieces(cache, from, to, sought, visibility)
                                    : broad_phase_plain(cache, from, to, sought, visibility);
}

#endif
