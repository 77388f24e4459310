/* The samples of a heightmap, as its file has them. */
#ifndef IMPORT_ELEVATION_H
#define IMPORT_ELEVATION_H

#include "import.h"

#define LEAST_CELL 0.001 /* metres, as a map's rules allow */
#define MOST_CELL 100000.0

typedef struct elevation {
    int32_t width, height;
    float *samples; /* by z and then x; NAN for a void */
    double cell;    /* metres; 0 for a picture, whose samples have no unit either */
    double unit;    /* metres to one of a grid's samples */
} elevation;

/* How much one of a grid's units is. Each is 0 unless its .prj says so. */
typedef struct grid_units {
    double metres, degrees; /* of its coordinates */
    double vertical;        /* metres, of its samples */
} grid_units;

/* Makes room for the samples, unless their map would pass a limit. */
elevation elevation_new(const import_job *job, int64_t width, int64_t height);
size_t elevation_count(const elevation *land);

elevation read_png_elevation(const import_job *job);
/* `cell` and `unit` are 0 to take the file's. */
elevation read_esri_elevation(const import_job *job, double cell, double unit);
grid_units read_grid_units(const import_job *job);

#endif
