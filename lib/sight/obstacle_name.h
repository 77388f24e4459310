/* Says what a ray has met. */
#ifndef SIGHT_OBSTACLE_NAME_H
#define SIGHT_OBSTACLE_NAME_H

#include "sight/ray.h"

/* Names what has `effect` at a point of the ray. A door that is secret from the cache's team is
 * named as the wall that it looks like. False when memory runs out. */
bool name_obstacle(const prepared_ray *ray, unsigned effect, const double point[3],
                   cm_obstacle *obstacle);
/* A door, unit or zone in a column. A secret door has the number that it would have as a layer. */
cm_obstacle name_box(const occluder_cache *cache, const occluder *box, int32_t x, int32_t z);

#endif
