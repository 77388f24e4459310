#include "gen/stage.h"

extern const recipe_stage relief_stage;
extern const recipe_stage biomes_stage, scatter_stage;
extern const recipe_stage towns_stage, roads_stage;
extern const recipe_stage ramps_stage, cover_stage, dungeon_stage, teams_stage;

const recipe_stage *const stages[] = {
    &relief_stage, &biomes_stage, &towns_stage,   &roads_stage,
    &ramps_stage,  &cover_stage,  &dungeon_stage, &scatter_stage, /* on whatever land is left */
    &teams_stage,  NULL,
};

_Static_assert(COUNT_OF(stages) <= MOST_STAGES + 1, "a recipe has room for every stage");
