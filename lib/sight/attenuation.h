/* The sight that a ray loses in translucent layers and zones: opacity times metres, summed. Each
 * column's share is worked out alike from either end and on a turned map, and shares are added as
 * whole numbers, so their order cannot matter. */
#ifndef SIGHT_ATTENUATION_H
#define SIGHT_ATTENUATION_H

#include "sight/ray.h"

/* Start from {0}. */
typedef struct attenuation {
    int64_t loss;
    bool visited;
    int32_t x, z;    /* the last column counted */
    double entry[3]; /* where the loss begins, if there is any */
} attenuation;

/* Adds the loss in a column. Columns come in order along the ray. False when memory runs out. */
bool attenuation_add(attenuation *attenuation, const prepared_ray *ray, int32_t x, int32_t z);
/* From 0 to 1, in twelve decimal places. */
double attenuation_visibility(const attenuation *attenuation);

#endif
