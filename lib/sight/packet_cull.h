/* Finds the few columns that a bundle of rays comes near, by the sketch. */
#ifndef SIGHT_PACKET_CULL_H
#define SIGHT_PACKET_CULL_H

#include "sight/occluder_grid.h"

/* Far more than the relative error that the few steps of a bundle's sums can gather in floats. */
#define FLOAT_EPSILON 0x1p-18F
/* Stands for no way along a ray, to divide by. */
#define TINY_T 0x1p-24F

enum {
    MAX_CANDIDATES = 48
};

/* All the rays from an eye over the map to the middle half of a column, between two heights. */
typedef struct packet_frustum {
    cm_point eye;
    int32_t x, z;
    float least_rise, most_rise;
    float height_error, place_error;
    int32_t rows_done; /* start from 0 */
    bool buried;       /* all of it was found to pass through opaque ground */
} packet_frustum;

typedef struct candidate_column {
    int32_t x, z;
    float low, high; /* the rays keep between these heights there */
    bool uncached;
} candidate_column;

/* Gives some more columns, going back toward the eye; 0 when there are none, or it is buried. */
size_t next_candidates(packet_frustum *frustum, const occluder_grid *grid,
                       candidate_column candidates[MAX_CANDIDATES]);

#endif
