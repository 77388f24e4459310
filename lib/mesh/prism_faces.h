/* Turns prisms into triangles. Each is closed, but two of one material that share a whole side, as
 * at a mitre, both leave it out. Start with only `builder` set. */
#ifndef MESH_PRISM_FACES_H
#define MESH_PRISM_FACES_H

#include "mesh/mesh_builder.h"
#include "mesh/prism.h"

typedef struct prism_faces {
    mesh_builder *builder;
    VEC(struct prism_side) sides; /* held back until the end */
    colour_cache colours;
} prism_faces;

void faces_add(prism_faces *faces, const convex_prism *solid);
/* Frees what it holds. */
void faces_finish(prism_faces *faces);

#endif
