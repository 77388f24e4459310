/* The roads stage: which towns to join, and the columns that each road covers. Highways, branch
 * roads and rugged roads in turn extend a minimum spanning tree (Prim's method), and trails add
 * short cuts. The towns stage calls plan_roads, since streets and roads are graded together. */
#ifndef GEN_STAGE_ROADS_H
#define GEN_STAGE_ROADS_H

#include "gen/earthworks.h"
#include "gen/recipe.h"
#include "gen/town_sites.h"

enum {
    ROAD_TIERS = CM_ROAD_TRAIL + 1
};

typedef struct road_tier {
    double width, shoulder; /* columns */
    double grade;           /* rise over run */
    int32_t smoothing;      /* columns of road over which the land's height is averaged */
    named_material surface, verge, deck, pier;
} road_tier;

typedef struct road_settings {
    road_tier tiers[ROAD_TIERS];
    int32_t trails; /* or INT_UNSET */
} road_settings;

static inline int deck_span(const cm_map *map, const road_tier *tier)
{
    return map->rules->spans ? map->materials[tier->deck.type]->span : 0;
}

/* Joins the towns, adding pads to `works` and records to the map. */
cm_status plan_roads(const town_sites *sites, const road_settings *settings, earthworks *works,
                     cm_error *error);

#endif
