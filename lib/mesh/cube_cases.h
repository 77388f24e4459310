/* The 256 cases of marching cubes, worked out from one rule in place of the usual table. */
#ifndef MESH_CUBE_CASES_H
#define MESH_CUBE_CASES_H

#include <stdint.h>

/* A corner's number has bit 1 << axis set if it lies at the far end of that axis. This order is
 * right-handed, and puts the lower four corners first. */
enum {
    AXIS_SOUTH,
    AXIS_EAST,
    AXIS_UP
};

enum {
    CUBE_CASES = 256,
    CUBE_EDGE_NUMBERS = 24, /* 8 * axis + the corner where the edge starts; half are unused */
    CUBE_MOST_TRIANGLES = 5
};

typedef struct cube_case {
    uint8_t count;
    uint8_t edges[CUBE_MOST_TRIANGLES][3]; /* anticlockwise from outside */
} cube_case;

static inline int edge_axis(int edge)
{
    return edge >> 3;
}

static inline int edge_start(int edge)
{
    return edge & 7;
}

/* `inside` has a bit for each corner. */
cube_case cube_triangles(unsigned inside);

#endif
