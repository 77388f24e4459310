/* What other stages ask about a recipe's biomes. */
#ifndef GEN_STAGE_BIOMES_H
#define GEN_STAGE_BIOMES_H

#include "gen/recipe.h"

/* The index that cells of this biome have. */
cm_status biome_named(const cm_recipe *recipe, const reader *reader, const word *name,
                      uint8_t *index);

#endif
