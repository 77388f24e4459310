/* A signed distance field of one volume about one chunk: the vertical distance to its nearest face,
 * negative inside. It is known at any height on an upright line through the centre of each column,
 * which keeps only its boundaries. The cubes' corners lie on those lines at evenly spaced levels.
 */
#ifndef MESH_DENSITY_FIELD_H
#define MESH_DENSITY_FIELD_H

#include "mesh/mesher.h"

enum {
    /* The chunk's columns, a line on either side to end its cubes, and one more for gradients. */
    DENSITY_PADDING = 2,
    DENSITY_SIDE = CM_MESH_CHUNK + 2 * DENSITY_PADDING
};

/* The share of a cube's edge that a vertex keeps from its ends, so that no two vertices meet. */
#define EDGE_MARGIN (1.0 / 64)

typedef struct line_boundary {
    double height;
    int32_t level; /* the first at or above it */
} line_boundary;

/* Its boundaries rise, a bottom and then a top, with a level between any two. */
typedef struct sample_line {
    size_t first, count;
    bool borrowed; /* a bank that holds the edge of its neighbour's water */
} sample_line;

typedef struct density_field {
    const mesh_job *job;
    int volume;
    double cell, step; /* between lines, and between levels */
    double limit;      /* of the density either way: a greater drop is a sheer cliff */
    sample_line lines[DENSITY_SIDE][DENSITY_SIDE];
    VEC(line_boundary) boundaries;
} density_field;

/* The interval of volume or of air about a point of a line. Air may have infinite ends. */
typedef struct line_interval {
    double bottom, top;
    bool inside;
} line_interval;

/* Level 0 is just above the floor, so that the thinnest ground has it, and round heights lie clear
 * of all levels. */
static inline double level_height(const density_field *field, int32_t level)
{
    return (level + 2 * EDGE_MARGIN) * field->step;
}

static inline const sample_line *density_line(const density_field *field, int32_t x, int32_t z)
{
    cm_region columns = field->job->columns;
    ASSERT(region_holds(region_grown(columns, DENSITY_PADDING), x, z));
    return &field->lines[z - columns.z + DENSITY_PADDING][x - columns.x + DENSITY_PADDING];
}

/* Replaces the volume before. Start from {0}, and free `boundaries`. False if memory runs out. */
bool density_load(density_field *field, const mesh_job *job, int volume);
line_interval density_interval(const density_field *field, int32_t x, int32_t z, double y);
/* East, up and south, at a point of a line. */
void density_gradient(const density_field *field, int32_t x, int32_t z, double y,
                      double gradient[3]);

#endif
