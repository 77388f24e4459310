/* A door's leaf, as a box about its hinge. */
#ifndef MESH_DOOR_MESH_H
#define MESH_DOOR_MESH_H

#include "mesh/mesh_builder.h"

/* The builder must be empty, and stays so if the aperture has no door. */
void mesh_door(const cm_aperture *door, mesh_builder *builder);

#endif
