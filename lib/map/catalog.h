/* The built-in materials, and finding a material by name. */
#ifndef MAP_CATALOG_H
#define MAP_CATALOG_H

#include "base/base.h"

#include <math.h>

/* What `burns_to` says of a material that leaves no layer behind. */
#define BURNS_AWAY "nothing"

/* What counts as a wall or a roof: any solid but one like foliage, which cannot be stood on and
 * can be half seen through. */
static inline bool material_encloses(const cm_material *material)
{
    return material->state == CM_STATE_SOLID &&
           !(material->cost == 0 && material->opacity > 0 && isfinite(material->opacity));
}

/* NULL if the catalog has no such number. */
const cm_material *catalog_material(int type);
/* Whether that version of the catalog has the name. */
bool catalog_has_name(uint32_t version, const char *name);
/* Like cm_map_find_material, but an unknown name is an error that suggests a known one. */
cm_status material_named(const cm_map *map, const char *name, const cm_material **material,
                         cm_error *error);
/* Gives a material that has no number that of the map's own with its name, or the first free. One
 * that is porous and has no opacity becomes clear. */
cm_status material_fill_in(const cm_map *map, cm_material *material, cm_error *error);

#endif
