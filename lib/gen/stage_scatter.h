/* Trees and rocks. A cell's `prop` is 0, or 1 + the index of what stands on it. */
#ifndef GEN_STAGE_SCATTER_H
#define GEN_STAGE_SCATTER_H

#include "gen/land.h"

enum {
    MOST_SCATTERED = 2 /* layers in a column */
};

/* Writes the layers of what stands on a cell or overhangs it, and gives their number. */
size_t scatter_layers(const land *land, int32_t x, int32_t z, cm_layer layers[MOST_SCATTERED]);

#endif
