/* Loops over arrays, so that Python makes one call for many questions. cffi reads this file too. */
#ifndef COLMAP_BATCH_H
#define COLMAP_BATCH_H

#include <colmap.h>

/* Each sets `*done` to how many it answered: after a failure, the index of the one at fault. */
cm_status batch_rays(cm_tracer *tracer, const cm_point *from, const cm_point *to,
                     double *visibility, size_t count, size_t *done, cm_error *error);
/* An end that cannot be stood on is no failure: its route gets the error's reason. */
cm_status batch_routes(cm_router *router, const cm_surface *from, const cm_surface *to,
                       uint8_t *reason, double *cost, double *distance, size_t count, size_t *done,
                       cm_error *error);

/* The middle of the top of one layer in each column, by z and then x; NAN where there is none. */
void batch_heights(const cm_map *map, int32_t layer, float *heights);

/* Whether a route's cost is that of the whole way, and not of a way to the nearest place. */
bool route_arrives(const cm_route *route);

#endif
