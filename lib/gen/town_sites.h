/* Chooses where towns stand, greedily: the largest first, each at the point of a coarse lattice
 * that has the least penalty for rough ground, water and crowding. All are on the largest land
 * mass. */
#ifndef GEN_TOWN_SITES_H
#define GEN_TOWN_SITES_H

#include "gen/land.h"

enum {
    MOST_TOWNS = 256
};

typedef struct site_settings {
    int32_t count, highway_nodes; /* INT_UNSET to suit the land */
    int32_t largest, smallest;    /* radii, in columns */
} site_settings;

typedef struct town {
    char label[24];
    int32_t x, z, radius;
    double level; /* that it would have without roads */
} town;

typedef struct town_sites {
    const land *land;
    int32_t spacing; /* of the lattice on which towns stand and roads are planned, in columns */
    town *towns;     /* the largest first, in the land's arena */
    int32_t count, highway_nodes;
} town_sites;

/* How many towns are wanted on land that is `across` columns square. */
int32_t towns_wanted(const site_settings *settings, double across);
cm_status site_towns(const land *land, const site_settings *settings, town_sites *sites,
                     cm_error *error);

#endif
