/* A shadow map: the depth buffer of what is opaque, as the sun sees it. */
#ifndef RENDER_SHADOW_MAP_H
#define RENDER_SHADOW_MAP_H

#include "render/upright_prisms.h"

typedef struct shadow_map {
    camera sun;
    int width, height;
    float *depth;      /* the caller frees it */
    float least_light; /* the share of the sun that a shadow keeps */
} shadow_map;

/* Of the prisms and their grid. `sun` has the scale that is wanted, which is lowered to keep within
 * `most_samples`. */
cm_status shadow_map_render(shadow_map *shadows, const prism_set *prisms, camera sun,
                            double most_samples, cm_error *error);
/* From `least_light` to 1, at a point on a surface that faces the sun. */
float sunlight_at(const shadow_map *shadows, cm_point point, cm_point normal);

#endif
