/* Turns a block's layers into flat polygons, clipped at the cutaway. Back faces are culled, and so
 * are those that a neighbour hides. */
#ifndef RENDER_FACETS_H
#define RENDER_FACETS_H

#include "render/lod_grid.h"
#include "render/rasteriser.h"

typedef enum facet_kind {
    FACET_TOP,
    FACET_SIDE,
    FACET_UNDERSIDE,
    FACET_CUT /* the inside of a layer, laid open by a cutaway or a section */
} facet_kind;

typedef struct facet {
    facet_kind kind;
    const cm_material *material;
    cm_point normal;
    int32_t i, j; /* its block */
    stack stack;  /* that block's layers */
    size_t layer;
    int side; /* the cm_side that it faces, if it is upright */
} facet;

typedef struct facet_sink {
    cm_point toward; /* only facets that face this way are wanted */
    void (*take)(void *context, const facet *facet, const polygon *shape);
    void *context;
} facet_sink;

/* Whether what is behind it shows through. Leaves dim sight, but are drawn solid. */
static inline bool is_clear(const cm_material *material)
{
    return material->opacity < (material->state == CM_STATE_FLUID ? 1e9 : 0.3);
}

/* Gives those that no neighbour wholly hides. */
void block_facets(const lod_grid *grid, int32_t i, int32_t j, const facet_sink *sink);
/* Gives the one or four pieces of a face over some columns, uncut, as FACET_TOP. */
void face_facets(const lod_grid *grid, cm_region columns, const float face[4],
                 const facet_sink *sink);

#endif
