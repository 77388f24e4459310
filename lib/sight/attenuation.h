/* The sight that a ray loses in translucent layers and zones: opacity times metres, summed. Each
 * column's share is worked out alike from either end and on a turned map, and shares are added as
 * whole numbers, so their order cannot matter. Here a ray runs from -1 to 1, so that reversing it
 * changes signs alone.
 *
 * A piece takes opacity times its thickness from a ray that passes from one side of it to the
 * other, at any angle. It takes half at its very edge and a quarter at its corner, so a joint
 * counts once. */
#ifndef SIGHT_ATTENUATION_H
#define SIGHT_ATTENUATION_H

#include "sight/ray.h"

#define ALL_SIGHT INT64_C(1000000000000000000)

enum {
    TRILLIONTH = 1000000 /* of ALL_SIGHT */
};

/* Start from {0}. */
typedef struct attenuation {
    int64_t loss;
    bool visited;
    int32_t x, z;    /* the last column counted */
    double entry[3]; /* where the loss begins, if there is any */
} attenuation;

/* Adds the loss in a column. Columns come in order along the ray. False when memory runs out. */
bool attenuation_add(attenuation *attenuation, const prepared_ray *ray, int32_t x, int32_t z);
/* Adds the loss in a piece, after that in its column. */
void attenuation_add_piece(attenuation *attenuation, const prepared_ray *ray,
                           const piece_occluder *piece);
/* The share of one occluder, in a column that the ray is over from `first` to `last`. It is -1 if
 * the ray runs along a face, as shares do not then add up. */
int64_t loss_in_occluder(const segment *line, double half_length, const occluder *occluder,
                         cm_column column, double first, double last);

/* Where a linear function is 0, from its values at the ray's two ends: doubles, or vectors. */
#define ROOT_BETWEEN(from, to) (-((from) + (to)) / ((to) - (from)))

/* `half_length` is the ray's, in metres. */
static inline int64_t loss_over(double half_length, double opacity, double first, double last)
{
    double loss = opacity * ((last - first) * half_length);
    return (int64_t)MIN(loss * (double)ALL_SIGHT, (double)ALL_SIGHT);
}

/* `quarters` is 4 for a ray that pierces it. */
static inline int64_t loss_in_piece(const piece_occluder *piece, int quarters)
{
    return MIN((int64_t)(MIN(piece->loss, 4) / 4 * (double)ALL_SIGHT) * quarters, ALL_SIGHT);
}

static inline int64_t add_losses(int64_t a, int64_t b)
{
    return MIN(a + b, ALL_SIGHT);
}

/* From 0 to 1, in twelve decimal places. */
static inline double visibility_after(int64_t loss)
{
    int64_t trillionths = (ALL_SIGHT - loss + TRILLIONTH / 2) / TRILLIONTH;
    return (double)trillionths / 1e12;
}

#endif
