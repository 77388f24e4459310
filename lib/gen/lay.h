/* Turning cells into layers. */
#ifndef GEN_LAY_H
#define GEN_LAY_H

#include "gen/land.h"

enum {
    MOST_STRATA = 8
};

/* A biome's materials, from the top down. The last reaches to the bedrock. */
typedef struct biome_palette {
    uint8_t types[MOST_STRATA];
    float floors[MOST_STRATA]; /* the depth at which each ends */
    size_t count;
} biome_palette;

cm_status lay_land(const land *land, cm_error *error);

#endif
