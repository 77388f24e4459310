/* All that is thin, such as panels, doors and their frames, is drawn as upright prisms: each a
 * rectangle on the plan, between two level heights. They may overlap. */
#ifndef RENDER_UPRIGHT_PRISMS_H
#define RENDER_UPRIGHT_PRISMS_H

#include "base/vec.h"
#include "render/facets.h"

struct upright_prism {
    cm_point from, to;  /* the ends of its centre line, at a y of 0 */
    double half;        /* of its thickness, in columns */
    double bottom, top; /* metres */
    const cm_material *material;
    facet_finish finish;
    float wear;                 /* from 0 to 1 */
    float shows_from, shows_to; /* down the picture, for the camera at a scale of 1 */
    bool remembered;
    size_t order; /* in which it was added */
};

typedef struct prism_set {
    const lod_grid *grid;
    double pixel;  /* about how many columns wide one is */
    bool overhead; /* they are seen from straight above */
    bool detailed; /* corners are closed, and lattices have posts */
    VEC(upright_prism) all;
    bool failed; /* to find memory */
} prism_set;

/* Half a thickness, in columns; but enough to see. */
double half_thickness(const prism_set *set, double metres);
/* Leaves out one that the cutaway takes whole. */
void add_prism(prism_set *set, upright_prism prism);
/* Sorts them so that, where faces coincide, the first should show; and makes room for them between
 * the grid's `lowest` and `highest`. */
void finish_prisms(prism_set *set, lod_grid *grid);
/* Clipped and capped at the cutaway or the section. */
void prism_facets(const lod_grid *grid, const upright_prism *prism, const facet_sink *sink);

static inline cm_point vertex_point(cm_vertex vertex)
{
    return (cm_point){vertex.x, 0, vertex.z};
}

static inline cm_point way_between(cm_point from, cm_point to)
{
    return unit_vector(moved(to, from, -1));
}

/* A quarter turn clockwise, seen from above. */
static inline cm_point turned_right(cm_point way)
{
    return (cm_point){-way.z, 0, way.x};
}

#endif
