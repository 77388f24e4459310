/* Cuts the layers round a chunk at the heights in its options. A face that slopes through one is
 * parted between the corners of its column, so that what is above and what is below fit exactly. */
#ifndef MESH_HEIGHT_CUT_H
#define MESH_HEIGHT_CUT_H

#include "mesh/mesher.h"

/* Makes a job's `cut`, as one block to free. NULL if memory runs out. */
stack *cut_columns(const mesh_job *job);

/* One of the options' heights, as layers and pieces hold it. */
static inline float cut_height(double height)
{
    return (float)MIN(height, 2 * CM_MAX_VERTICAL_BOUNDS);
}

#endif
