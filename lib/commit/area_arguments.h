/* The keys of apply_damage that give it an area: a sphere, a cone or a beam. */
#ifndef COMMIT_AREA_ARGUMENTS_H
#define COMMIT_AREA_ARGUMENTS_H

#include "commit/layer_commits.h"
#include "commit/lookup.h"
#include "world/damage.h"

/* Its length is NAN if it is not given. */
typedef struct area_size {
    double length, across;
} area_size;

typedef struct area_arguments {
    point_or_place at;
    double radius;
    point_or_place from, to;
    area_size cone, beam;
    int32_t unit_amount; /* or -1 */
    int falloff;         /* 1 for linear */
    bool shielded;
} area_arguments;

extern const form area_arguments_form;

static inline int count_areas(const area_arguments *given)
{
    return (given->at.kind != GIVEN_NEITHER || !isnan(given->radius)) + !isnan(given->cone.length) +
           !isnan(given->beam.length);
}

cm_status damage_area(edit *edit, const area_arguments *given, const damage *damage,
                      const struct layer_filter *where);

#endif
