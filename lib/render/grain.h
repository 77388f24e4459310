/* The patterns of materials: courses of brick, boards, tiles, beds of rock and ripples. */
#ifndef RENDER_GRAIN_H
#define RENDER_GRAIN_H

#include "render/facets.h"

/* 1 at no distance, easing to 0 at `reach`. */
static inline float falloff(float distance, float reach)
{
    float left = 1 - MAX(distance, 0) * (1 / reach);
    return left > 0 ? left * left : 0;
}

/* NULL if the facet is plain, at `scale` pixels to a column. */
const struct texture *texture_of(const facet *facet, double scale);
/* Multiplies the brightness. */
float texture_at(const struct texture *texture, const facet *facet, cm_point point, double scale);

#endif
