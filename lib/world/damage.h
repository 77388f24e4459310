/* Damage: what losing hit points does to a layer, a door or a unit. */
#ifndef WORLD_DAMAGE_H
#define WORLD_DAMAGE_H

#include "edit/carry.h"

typedef struct damage {
    int32_t amount;
    const char *element; /* or NULL; it lasts to the end of the edit */
} damage;

static inline const char *damage_cause(const damage *damage)
{
    return damage->element ? damage->element : "damage";
}

bool is_weak_to(const cm_material *material, const char *element);
int64_t integrity_lost(const cm_material *material, const damage *damage);
bool destroys_layer(const cm_map *map, const damage *damage, const cm_layer *layer);

/* Whether it destroys a layer or a piece. */
static inline bool destroys(const damage *damage, const cm_material *material, int32_t integrity)
{
    return material->hp && integrity_lost(material, damage) >= integrity;
}

static inline bool destroys_piece(const damage *damage, const piece *piece)
{
    return destroys(damage, piece->material, piece->integrity);
}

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

/* Takes hit points from a unit of the map, which becomes a corpse at 0. Other tokens are unharmed.
 * `cause` may be NULL, and must last to the end of the edit. */
cm_status damage_unit(edit *edit, const token *unit, int64_t amount, const char *cause);
/* The same for a copy, which the caller stores. */
cm_status damage_unit_copy(edit *edit, token *unit, int64_t amount, const char *cause);
cm_status kill_unit_copy(edit *edit, token *unit, const char *cause);

#endif
