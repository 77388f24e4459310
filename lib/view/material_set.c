#include "view/material_set.h"
#include "base/words.h"
#include "map/map.h"

enum {
    NAMED_MATERIALS = 3
};

void material_set_legend(const material_set *materials, const cm_map *map, console *console)
{
    for (size_t type = 0; type < COUNT_OF(materials->used); type++)
        if (materials->used[type])
            console_legend(console, material_tile(map->materials[type]), "%s",
                           map->materials[type]->name);
}

const cm_material *material_set_names(const material_set *materials, const cm_map *map,
                                      char phrase[LONGEST_PHRASE])
{
    const cm_material *first = NULL;
    size_t count = 0;
    for (size_t type = 0; type < COUNT_OF(materials->used) && count <= NAMED_MATERIALS; type++)
        if (materials->used[type]) {
            first = count++ ? first : map->materials[type];
            text_append(phrase, LONGEST_PHRASE, "%s %s", count == 1 ? ":" : ",",
                        count > NAMED_MATERIALS ? "..." : map->materials[type]->name);
        }
    return first;
}
