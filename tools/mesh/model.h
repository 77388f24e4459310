/* What the writers of mesh files share. They hold one chunk's mesh at a time. */
#ifndef MESH_MODEL_H
#define MESH_MODEL_H

#include "../cli/cli.h"

enum {
    PALETTE_SIZE = 257 /* every material's number, and CM_MESH_MIXED */
};

typedef struct model_material {
    int32_t material;
    const char *name; /* with no space or control character */
    float colour[4];  /* linear; white for a mixture */
    bool translucent;
} model_material;

typedef struct mesh_model {
    const cm_map *map;
    cm_mesh_options options;
    cm_region chunks;
    model_material palette[PALETTE_SIZE]; /* in order of first use */
    size_t material_count;
    bool has_triangles;
} mesh_model;

typedef struct model_chunk {
    int32_t x, z;
    int64_t passed;
    cm_mesh *mesh;
} model_chunk;

/* Moves on to the next chunk that has triangles, and frees the last. Start from {0}. */
bool model_next(mesh_model *model, model_chunk *chunk);
/* A part's place in the palette, to which it is added if need be. */
size_t model_add_material(mesh_model *model, const cm_mesh *mesh, const cm_mesh_part *part);

void write_glb(mesh_model *model, const cli_arguments *arguments);
void write_obj(mesh_model *model, const cli_arguments *arguments);

#endif
