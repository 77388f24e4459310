/* Heightmaps: parses PGM pictures and rows of numbers, and resamples them bilinearly. */
#ifndef GEN_HEIGHTMAP_SOURCE_H
#define GEN_HEIGHTMAP_SOURCE_H

#include "gen/float_grid.h"
#include "gen/recipe.h"

/* The file that holds heights which a program handed over. */
#define GIVEN_HEIGHTS "(heights)"
/* And the one that holds the side of their columns, if that was given. */
#define GIVEN_CELL "(cell)"

typedef struct heightmap {
    float_grid grid; /* a sample for each column; NAN for a void */
    float least, most;
    bool is_picture; /* so its samples have no unit */
} heightmap;

/* The recipe owns the samples, and keeps them as text too. Those equal to `no_data` are voids. */
cm_status heightmap_read(cm_recipe *recipe, const char *name, double no_data, heightmap *samples,
                         cm_error *error);
/* Keeps heights from memory as the files GIVEN_HEIGHTS and GIVEN_CELL. */
cm_status heightmap_keep(cm_recipe *recipe, const cm_heights *heights, cm_error *error);
/* Stretches the samples over the land, from `base` up by `height`, and marks the voids. */
void heightmap_resample(const land *land, const heightmap *samples, double base, double height,
                        const float_grid *corners);

#endif
