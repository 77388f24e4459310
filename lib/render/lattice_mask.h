/* The alpha test for porous materials: which points of a face are wire or bar, and which are gap.
 * The pattern coarsens as the scale falls, so that it can still be seen. */
#ifndef RENDER_LATTICE_MASK_H
#define RENDER_LATTICE_MASK_H

#include "render/facets.h"

/* Two families of parallel lines. Each counts its lines from the map's corner along an axis. */
typedef struct lattice_mask {
    cm_point axes[2];
    double width; /* of a line, as a share of the way to the next */
} lattice_mask;

lattice_mask mask_for(const lod_grid *grid, const facet *facet, const camera *camera);
bool mask_covers(const lattice_mask *mask, cm_point point);

#endif
