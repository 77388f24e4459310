/* Finds where a ray is first stopped, covered or dimmed, and names the obstacle there. */
#ifndef SIGHT_FIRST_HIT_H
#define SIGHT_FIRST_HIT_H

#include "sight/ray.h"

/* Leaves `obstacle` alone if there is none. False when memory runs out. */
bool find_first_hit(const prepared_ray *ray, cm_obstacle *obstacle);

#endif
