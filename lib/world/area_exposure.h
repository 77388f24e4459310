/* Which units an area's damage reaches, for its commit and its preview alike. Their share that is
 * exposed is that of a look's rays. Where those leave a doubt, shadows are cast on the one body
 * (world/blast_shadows.h), so that any part of it counts. */
#ifndef WORLD_AREA_EXPOSURE_H
#define WORLD_AREA_EXPOSURE_H

#include "world/area_damage.h"

/* Fills the tracer's `area_units`, by label. False when memory runs out. */
bool list_units_in_area(cm_tracer *tracer, const area_damage *harm);

#endif
