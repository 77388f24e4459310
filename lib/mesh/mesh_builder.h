/* Gathers one chunk's vertices and triangles. Start with only `map` set. Running out of memory, or
 * past the map's limit on it, sticks, so only builder_finish needs checking. */
#ifndef MESH_MESH_BUILDER_H
#define MESH_MESH_BUILDER_H

#include "base/keymap.h"
#include "base/vec.h"
#include "map/map.h"

#include <math.h>

#define NO_VERTEX UINT32_MAX

typedef struct mesh_triangle {
    uint32_t corners[3];
    int32_t material;
} mesh_triangle;

typedef struct mesh_builder {
    const cm_map *map;
    VEC(cm_mesh_vertex) vertices;
    VEC(mesh_triangle) triangles;
    keymap welded;
    bool failed;
} mesh_builder;

static inline bool is_translucent(const cm_material *material)
{
    return isfinite(material->opacity);
}

/* As cm_mesh_vertex holds it. Slow enough to be worth keeping. */
void material_colour(const cm_material *material, float colour[4]);

/* The vertex that was added under `key`, or NO_VERTEX. */
uint32_t builder_find(const mesh_builder *builder, uint64_t key);
/* Gives the new vertex's index, or NO_VERTEX if memory has run out. */
uint32_t builder_append(mesh_builder *builder, const cm_mesh_vertex *vertex);
/* The same, and builder_find will know it by `key`. */
uint32_t builder_add(mesh_builder *builder, uint64_t key, const cm_mesh_vertex *vertex);
/* Anticlockwise from outside. `material` may be CM_MESH_MIXED, which is opaque. */
void builder_triangle(mesh_builder *builder, int32_t material, uint32_t a, uint32_t b, uint32_t c);
/* Sorts the triangles into parts. Frees what the builder holds, even on failure. */
cm_status builder_finish(mesh_builder *builder, cm_mesh **mesh, cm_error *error);

#endif
