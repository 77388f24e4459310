/* The colour of a point on a facet. */
#ifndef RENDER_SHADING_H
#define RENDER_SHADING_H

#include "render/facets.h"
#include "render/scene.h"

/* What is the same all over a facet. */
typedef struct facet_shading {
    facet facet;
    bool prepared;                 /* the rest is filled in when it is first seen */
    colour sky, sun;               /* the light that it gives back of each */
    const struct texture *texture; /* or NULL */
    colour bed;                    /* of a fluid: what it lies on */
    float thickness;               /* likewise: columns of it along the line of sight */
    float west, north;             /* its block's corner */
    float foot[2];         /* of a side: the floor beside its west or north end, and the other */
    float lines[4];        /* of a top: how dark the grid is on each cm_side */
    uint8_t walls, ledges; /* of a top: a bit for each cm_side, and for walls each corner too */
} facet_shading;

colour shade(render_scene *scene, facet_shading *shading, screen_point at);
/* Lays a clear facet over the colour of what is `depth` columns behind it. */
colour shade_through(render_scene *scene, facet_shading *shading, screen_point at, colour behind,
                     float thickness);

#endif
