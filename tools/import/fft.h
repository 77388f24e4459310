/* Final Fantasy Tactics terrain, as the game has it. Heights are in its unit, h. */
#ifndef IMPORT_FFT_H
#define IMPORT_FFT_H

#include "json.h"

enum {
    FFT_LEVELS = 2,
    FFT_SLOTS = 256, /* tiles in a level */
    FFT_SURFACES = 64
};

typedef struct fft_tile {
    uint8_t surface, slope;
    uint8_t height; /* of its low corners, beneath any liquid */
    uint8_t rise;   /* of its raised corners above those */
    uint8_t depth;
    uint8_t thickness;
    bool impassable, unselectable;
    bool pass_through_only; /* it may be crossed, but not stopped on */
    bool has_hints;         /* for the camera, the shading or the like */
} fft_tile;

typedef struct fft_terrain {
    int32_t width, rows;
    fft_tile tiles[FFT_LEVELS][FFT_SLOTS]; /* in rows from the south */
    json_node document;                    /* absent for a block */
} fft_terrain;

void fft_read(const import_job *job, fft_terrain *terrain);
/* Adds the surface's material to the map, unless it is there. */
uint8_t fft_material(cm_map *map, const fft_tile *tile);
int fft_liquid(const fft_tile *tile);

#endif
