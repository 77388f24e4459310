/* The materials that a view has drawn, for its legend. */
#ifndef VIEW_MATERIAL_SET_H
#define VIEW_MATERIAL_SET_H

#include "view/console.h"

/* Start from {0}. */
typedef struct material_set {
    bool used[256];
} material_set;

/* An entry for each. */
void material_set_legend(const material_set *materials, const cm_map *map, console *console);
/* Appends the first few to a phrase, as in ": brick, planks". Gives the first, or NULL. */
const cm_material *material_set_names(const material_set *materials, const cm_map *map,
                                      char phrase[LONGEST_PHRASE]);

#endif
