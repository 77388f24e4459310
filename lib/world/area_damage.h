/* What an area's damage does to each thing in it, if that is not shielded, and so what shields. */
#ifndef WORLD_AREA_DAMAGE_H
#define WORLD_AREA_DAMAGE_H

#include "sight/subject.h"
#include "world/area.h"
#include "world/damage.h"

typedef struct area_damage {
    const cm_map *map;
    area area;
    cm_point from, to;      /* that it was aimed by; both are the centre of a sphere */
    placed_subject ends[2]; /* the given `from` and `to`; the first may be all zeros */
    cm_area given;
    bool spared[256]; /* by material */
} area_damage;

/* Checks a caller's area, and places it. The result borrows its texts, and is not to be copied. */
cm_status area_damage_init(area_damage *made, const cm_tracer *tracer, const cm_area *given,
                           cm_error *error);

/* What is left of an amount at a distance. */
static inline int32_t faded_amount(const area_damage *harm, int32_t amount, double distance)
{
    double length = harm->area.length;
    if (!harm->given.fades || distance <= 0)
        return amount;
    return distance < length ? (int32_t)round(amount * (1 - distance / length)) : 0;
}

/* Its amount is 0 for what is spared, or is outside the area. */
damage damage_to(const area_damage *harm, const flight_solid *solid);
/* Whether something is cover, and survives. Its context is an area_damage. */
solid_filter is_shield;

#endif
