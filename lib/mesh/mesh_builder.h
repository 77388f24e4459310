/* Gathers one chunk's vertices and triangles into an indexed mesh. Start with only `map` set.
 * Running out of memory, or past the map's limit on it, sticks, so only builder_finish needs
 * checking. */
#ifndef MESH_MESH_BUILDER_H
#define MESH_MESH_BUILDER_H

#include "base/vec.h"
#include "map/map.h"

#include <math.h>

#define NO_VERTEX UINT32_MAX

typedef struct mesh_triangle {
    uint32_t corners[3];
    int32_t material;
} mesh_triangle;

typedef struct texture_point {
    float u, v;
} texture_point;

typedef struct mesh_builder {
    const cm_map *map;
    VEC(cm_mesh_vertex) vertices;
    VEC(texture_point) uv; /* for each vertex */
    VEC(mesh_triangle) triangles;
    cm_point origin;
    bool failed;
} mesh_builder;

static inline bool is_translucent(const cm_material *material)
{
    return isfinite(material->opacity);
}

/* Start from {0}. */
typedef struct colour_cache {
    float by_material[256][4]; /* alpha is 0 until one is worked out */
} colour_cache;

/* Linear RGBA, as cm_mesh_vertex holds it. */
const float *material_colour(colour_cache *cache, const cm_material *material);

/* Gives the new vertex's index, or NO_VERTEX if memory has run out. `material` is that of a flat
 * face; NULL for a smooth surface. */
uint32_t builder_append(mesh_builder *builder, const cm_mesh_vertex *vertex,
                        const cm_material *material);
/* Anticlockwise from outside. `material` may be CM_MESH_MIXED, which is opaque. */
void builder_triangle(mesh_builder *builder, int32_t material, uint32_t a, uint32_t b, uint32_t c);
/* Sorts the triangles into parts. Frees what the builder holds, even on failure. */
cm_status builder_finish(mesh_builder *builder, cm_mesh **mesh, cm_error *error);

#endif
