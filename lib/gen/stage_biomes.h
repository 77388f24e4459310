/* The biomes stage: measures each cell's height, slope, moisture and warmth, and gives it the last
 * biome whose ranges hold them. A biome's palette decides the materials of its layers. */
#ifndef GEN_STAGE_BIOMES_H
#define GEN_STAGE_BIOMES_H

#include "gen/recipe.h"

/* The index that cells of this biome have. */
cm_status biome_named(const cm_recipe *recipe, const reader *reader, const word *name,
                      uint8_t *index);

#endif
