/* Towns and the roads between them. They are graded together, so the stage of towns does the work
 * of both: sites (town_sites.c), roads (roads.c), streets and lots (streets.c), heights
 * (earthworks.c) and, once there are layers, buildings and bridges (bridges.c). */
#ifndef GEN_STAGE_TOWNS_H
#define GEN_STAGE_TOWNS_H

#include "gen/earthworks.h"
#include "gen/stage.h"

enum {
    MOST_TOWNS = 256
};

/* A kind of building. Its front is its south side. */
typedef struct building_design {
    const node *source;
    int32_t weight, most; /* `most` in a town, or 0 for any number */
    const cm_template *building;
    int32_t front, depth; /* columns */
} building_design;

typedef struct town_settings {
    int32_t count, highway_nodes; /* INT_UNSET to suit the land */
    int32_t largest, smallest;    /* radii, in columns */
    int32_t street_width, block;
    word street;
    LIST_OF(building_design) buildings;
    uint8_t street_type;
} town_settings;

typedef struct town {
    char label[24];
    int32_t x, z, radius;
    double level; /* that it would have without roads */

} town;

typedef struct building_lot {
    const building_design *design;
    cm_region region;
    int32_t rot;
    bool mirror;
} building_lot;

typedef struct settlement {
    land *land;
    const town_settings *settings;
    int32_t spacing; /* of the lattice on which towns stand and roads are planned */
    town *towns;     /* the largest first */
    int32_t count, highway_nodes;
    earthworks works;
    VEC(building_lot) lots;
} settlement;

extern const recipe_stage towns_stage, roads_stage;

/* The height of the ground, or of the water over it. */
static inline double cell_height(const land_cell *cell)
{
    return MAX(face_centre(cell->top), cell->water);
}

/* As recipe_solid, for what must bear a walker. */
cm_status paving_material(const cm_recipe *recipe, const reader *reader, const word *name,
                          uint8_t *type);
/* About how many layers the buildings add to `area` columns. */
double town_layers(const void *value, double area);
cm_status site_towns(settlement *settlement, cm_error *error);
/* Adds pads and lots, clear of the roads. False when memory runs out. */
bool lay_out_town(settlement *settlement, const town *town);

#endif
