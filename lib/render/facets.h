/* Turns a block's layers into flat polygons, clipped at the cutaway. Back faces are culled, and so
 * are those that a neighbour hides. */
#ifndef RENDER_FACETS_H
#define RENDER_FACETS_H

#include "render/lod_grid.h"
#include "render/rasteriser.h"

enum {
    /* The type of a colour that is no material, such as a door's. */
    PAINT_TYPE = 256
};

typedef enum facet_kind {
    FACET_TOP,
    FACET_SIDE,
    FACET_UNDERSIDE,
    FACET_CUT /* the inside of a layer, laid open by a cutaway or a section */
} facet_kind;

typedef enum facet_finish {
    FINISH_OPAQUE,
    FINISH_CLEAR,
    FINISH_LATTICE /* opaque, but mostly gaps */
} facet_finish;

typedef struct upright_prism upright_prism;

typedef struct facet {
    facet_kind kind;
    facet_finish finish;
    const cm_material *material;
    cm_point normal;
    int32_t i, j; /* its block */
    stack stack;  /* that block's layers */
    size_t layer;
    int side;                   /* the cm_side that it faces, if it is upright */
    uint8_t rank;               /* of a prism's facets that coincide, the least shows */
    const upright_prism *prism; /* if it is of one, and so has no block, layer or side; or NULL */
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

static inline facet_finish finish_of(const cm_material *material)
{
    return !is_clear(material) ? FINISH_OPAQUE : material->porous ? FINISH_LATTICE : FINISH_CLEAR;
}

/* From 0 if it is whole to 1. */
static inline double wear_of(const cm_material *material, int32_t integrity)
{
    return material->hp ? clamped(1 - (double)integrity / material->hp, 0, 1) : 0;
}

/* Gives those that no neighbour wholly hides. */
void block_facets(const lod_grid *grid, int32_t i, int32_t j, const facet_sink *sink);
/* Gives the one or four pieces of a face over some columns, uncut, as FACET_TOP. */
void face_facets(const lod_grid *grid, cm_region columns, const float face[4],
                 const facet_sink *sink);

#endif
