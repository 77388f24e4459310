/* Whether walls hide all the inside of a box from an eye, by the bearings that each covers. */
#ifndef SIGHT_BOX_SHADOW_H
#define SIGHT_BOX_SHADOW_H

#include "sight/ray.h"

/* It looks only at the few rows of columns before the box, and at what is opaque over all the
 * heights that rays can have there, so it may miss a box that is hidden. `ray` gives the eye, and
 * the units that are not in the way. False when memory runs out. */
bool find_box_hidden(occluder_cache *cache, const ray_query *ray, body_box box, bool *hidden);

#endif
