/* What hit points taken from a layer or a door do to it. Units are in world/units.h. */
#ifndef WORLD_DAMAGE_H
#define WORLD_DAMAGE_H

#include "edit/edit.h"

typedef struct damage {
    int32_t amount;
    const char *element; /* or NULL; it lasts to the end of the edit */
} damage;

static inline const char *damage_cause(const damage *damage)
{
    return damage->element ? damage->element : "damage";
}

bool is_weak_to(const cm_material *material, const char *element);
bool destroys_layer(const cm_map *map, const damage *damage, const cm_layer *layer);

static inline bool destroys_door(const damage *damage, const cm_aperture *door)
{
    return door->hp && damage->amount >= door->hp;
}

/* These two work on layer `index` of a copy of column x, z, which the caller stores. */
cm_status damage_layer(edit *edit, const damage *damage, int32_t x, int32_t z, column *column,
                       size_t index);
/* Cuts out the heights between two faces. */
cm_status dig_layer(edit *edit, const cm_layer *heights, const char *cause, int32_t x, int32_t z,
                    column *column, size_t index);
cm_status damage_door(edit *edit, const damage *damage, const cm_aperture *door);

#endif
