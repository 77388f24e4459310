/* The heights of faces along a piece, and the ground that a panel follows. */
#ifndef MAP_PANEL_GROUND_H
#define MAP_PANEL_GROUND_H

#include "map/clipped_line.h"
#include "map/fixture_fit.h"

/* The least and greatest height of a face of column x, z, along a line in it or on its side. */
height_range face_along(const float face[4], int32_t x, int32_t z, const clipped_line *line);

typedef struct panel_ground {
    double lowest; /* a foot this low leaves no gap beneath a piece */
    double middle; /* the height at the piece's middle */
} panel_ground;

/* For a part of a line. Along a side it is the higher of the two columns'. False if there is none.
 */
bool ground_under_line(const cm_map *map, const clipped_line *line, panel_ground *ground);

#endif
