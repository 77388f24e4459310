/* The stages of generation in their order, and the running of them. Every stage shapes the land's
 * cells, the cells are turned into layers, and then every stage builds on the map. */
#ifndef GEN_PIPELINE_H
#define GEN_PIPELINE_H

#include "gen/recipe.h"

extern const recipe_stage relief_stage, biomes_stage, towns_stage, roads_stage, ramps_stage,
    cover_stage, dungeon_stage, scatter_stage, teams_stage;

/* In the order in which they run. Ends with NULL. */
extern const recipe_stage *const stages[];

/* Makes the land of `options->recipe` on an empty map. */
cm_status pipeline_run(cm_map *map, const cm_generate_options *options, cm_error *error);

#endif
