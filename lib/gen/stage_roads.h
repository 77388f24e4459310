/* The roads between towns, and their bridges. */
#ifndef GEN_STAGE_ROADS_H
#define GEN_STAGE_ROADS_H

#include "gen/stage_towns.h"

enum {
    ROAD_TIERS = CM_ROAD_TRAIL + 1
};

typedef struct road_tier {
    double width, shoulder; /* columns */
    double grade;           /* rise over run */
    int32_t smoothing;      /* columns of road over which the land's height is averaged */
    word surface, verge, deck, pier;
    uint8_t surface_type, verge_type, deck_type, pier_type;
} road_tier;

typedef struct road_settings {
    road_tier tiers[ROAD_TIERS];
    int32_t trails; /* or INT_UNSET */
} road_settings;

/* One column of a bridge. */
typedef struct deck_column {
    int32_t x, z;
    float top[4];
    const road_tier *tier;
    bool pier;
} deck_column;

static inline int deck_span(const cm_map *map, const road_tier *tier)
{
    return map->rules->spans ? map->materials[tier->deck_type]->span : 0;
}

/* Joins the towns, adding pads and records. */
cm_status plan_roads(settlement *settlement, const road_settings *settings, cm_error *error);

/* Lists the graded pads that are over water, with piers enough to hold them. NULL when memory runs
 * out. */
deck_column *plan_bridges(const earthworks *works, size_t *count);
cm_status build_deck(cm_map *map, const deck_column *deck, cm_error *error);

#endif
