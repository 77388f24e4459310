/* The scatter stage: trees and rocks. A cell is a candidate if its hash is the least of the nine
 * round it, which spaces them like Poisson-disc samples and needs no order. Each stands in a ring
 * of eight cells that can be walked round, so no route is cut, however thickly they stand. */
#ifndef GEN_STAGE_SCATTER_H
#define GEN_STAGE_SCATTER_H

#include "gen/land.h"

enum {
    MOST_SCATTERED = 2 /* layers in a column */
};

/* Writes the layers of what stands on a cell or overhangs it, and gives their number. */
size_t scatter_layers(const land *land, int32_t x, int32_t z, cm_layer layers[MOST_SCATTERED]);

#endif
