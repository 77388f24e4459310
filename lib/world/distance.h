/* The distance from a point to a box or a layer, in metres. */
#ifndef WORLD_DISTANCE_H
#define WORLD_DISTANCE_H

#include "map/layer.h"

typedef struct vector {
    double x, y, z;
} vector;

/* Both give 0 from inside. */
double distance_to_box(vector point, vector low, vector high);
/* To the true faces of a layer in column x, z. */
double distance_to_layer(vector point, const cm_layer *layer, int32_t x, int32_t z, double cell);
/* Whether that distance is at most `radius`. */
bool layer_is_within(vector point, double radius, const cm_layer *layer, int32_t x, int32_t z,
                     double cell);

#endif
