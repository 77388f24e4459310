/* Classifies a column for a plan: wall, doorway, stairs and so on. Layers do not say which they
 * are, so heuristics tell them from a level cut at eye height and from the neighbours. */
#ifndef VIEW_CLASSIFY_COLUMN_H
#define VIEW_CLASSIFY_COLUMN_H

#include "map/map.h"

#define KNEE_HEIGHT 0.6 /* metres */

typedef enum plan_feature {
    FEATURE_LAND,
    FEATURE_LAND_COVER, /* a fluid, or anything else that is not walked on, such as foliage */
    FEATURE_BUILDING,   /* any of those below, in a plan too small to tell them apart */
    FEATURE_WALL,
    FEATURE_DOORWAY,
    FEATURE_WINDOW,
    FEATURE_FLOOR,
    FEATURE_STAIRS,
    FEATURE_LOW_WALL,
    FEATURE_DECK, /* a bridge or platform, with open space beneath */
    FEATURES
} plan_feature;

typedef struct column_class {
    plan_feature feature;
    const cm_layer *layer; /* the one to draw */
    bool sheltered;        /* land with something over it */
    cm_side uphill;        /* of stairs */
} column_class;

/* The layers that a plan goes by: of a team's map, those of column_opened. */
stack plan_column(const cm_map *map, int32_t x, int32_t z);
/* The column must have layers, here and below. */
column_class classify_in_detail(const cm_map *map, int32_t x, int32_t z);
/* The height from which a plan measures its cut; -INFINITY if the team has seen no floor. */
double ground_floor_level(const cm_map *map, int32_t x, int32_t z);
/* From above and without the neighbours: land, cover, a floor or a building. */
column_class classify_from_above(const cm_map *map, stack stack);
/* The same, but paving that has no ground beneath it is not taken for a building. */
column_class classify_from_afar(const cm_map *map, int32_t x, int32_t z);
/* The natural ground that a column is built on; NULL if it has none. */
const cm_layer *natural_ground(const cm_map *map, stack stack);
/* Ground with only air and one layer over it, as under eaves or a bridge; otherwise NULL. */
const cm_layer *sheltered_land(const cm_map *map, stack stack);

#endif
