/* Meshes panels, alike in both kinds of mesh. Each run becomes a convex prism, less the prisms of
 * the runs before it, so that no two solids overlap and no two faces flicker. A chunk shows the
 * pieces that its columns keep, at their whole thickness. */
#ifndef MESH_PANEL_MESH_H
#define MESH_PANEL_MESH_H

#include "mesh/mesher.h"

void mesh_panels(const mesh_job *job, mesh_builder *builder);

#endif
