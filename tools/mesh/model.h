/* What the writers of mesh files share. They hold one mesh at a time. */
#ifndef MESH_MODEL_H
#define MESH_MODEL_H

#include "../cli/cli.h"

enum {
    PALETTE_SIZE = 257 /* every material's number, and CM_MESH_MIXED */
};

typedef struct model_material {
    int32_t material;
    const char *name; /* with no control character */
    float colour[4];  /* linear; white for a mixture */
    bool translucent, porous;
} model_material;

typedef struct mesh_model {
    const cm_map *map;
    cm_mesh_options options;
    cm_region chunks;
    double *partings; /* the heights between storeys, rising; NULL if it is not split */
    size_t parting_count;
    model_material palette[PALETTE_SIZE]; /* in order of first use */
    size_t material_count;
    bool has_triangles;
} mesh_model;

/* A chunk or a door. */
typedef struct model_object {
    size_t storey;
    int64_t passed; /* of the storey's chunks, and then of the apertures */
    char name[256];
    const cm_aperture *door; /* NULL for a chunk */
    cm_mesh *mesh;
} model_object;

/* The options for a storey, from 0 to `parting_count`. */
cm_mesh_options model_storey(const mesh_model *model, size_t storey);
/* Moves on to the next object of a storey that has triangles, and frees the last. Start with only
 * `storey` set. */
bool model_next(mesh_model *model, model_object *object);
/* A part's place in the palette, to which it is added if need be. */
size_t model_add_material(mesh_model *model, const cm_mesh *mesh, const cm_mesh_part *part);

void write_glb(mesh_model *model, const cli_arguments *arguments);
void write_obj(mesh_model *model, const cli_arguments *arguments);

#endif
