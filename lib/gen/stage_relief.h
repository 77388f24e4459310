/* The parts of the relief stage. They work on one height for each corner of the land. */
#ifndef GEN_STAGE_RELIEF_H
#define GEN_STAGE_RELIEF_H

#include "gen/float_grid.h"
#include "gen/heightmap.h"

typedef struct crater_settings {
    cm_column at; /* INT_UNSET for the middle */
    double radius, depth, rim;
} crater_settings;

/* A number that is NAN was left out. */
typedef struct relief_settings {
    double base, height, scale, island, sea_level, steepness, erosion, roughness, terrace;
    int32_t rivers;
    LIST_OF(crater_settings) craters;
    word heightmap;
    double no_data;
    heightmap samples; /* read from the heightmap */
} relief_settings;

/* These take a relief with nothing left out. Those that give a bool give false without memory. */
bool heights_from_noise(const land *land, const relief_settings *relief, const float_grid *corners);
/* Sets the water of their cells, and cuts their valleys. */
cm_status carve_rivers(const land *land, int32_t count, const float_grid *corners, cm_error *error);
/* Floods the cells that lie below the sea. */
void flood_sea(const land *land, const float_grid *corners);
/* Gives every cell its top, and makes the ground meet the water at its level. */
void set_cell_tops(const land *land, const float_grid *corners);

#endif
