/* Looks: grades of sight and cover, from the rays between an eye and 32 points in each column of a
 * body. A viewer who peeks also looks from the columns beside it, and keeps the best. */
#ifndef SIGHT_LOOK_H
#define SIGHT_LOOK_H

#include "sight/figure.h"

extern const char *const sight_names[]; /* by cm_sight; it ends with NULL */

/* All that give a bool give false when memory runs out, unless they say otherwise. */

/* Readies a shaft for the looks from one group at another. Each group is of one unit, or of none.
 * `blocker` is as for shaft_gather. */
bool aim_shaft(cm_tracer *tracer, shaft *shaft, const figure_group *viewers,
               const figure_group *targets, int32_t *blocker);
/* One look of those. If it is no better than `to_beat`, which may be NULL, its grades may be any
 * that are no better. */
bool look_through(cm_tracer *tracer, shaft *shaft, const figure *viewer, const figure *target,
                  const cm_grades *to_beat, cm_grades *grades);

/* The grade of sight alone, with no peeking. */
bool sight_between(cm_tracer *tracer, const placed_subject *from, const placed_subject *to,
                   cm_sight *sight);

/* ---- Peeking ---- */

/* Where the terrain lets a walker on `from` lean, by side. A layer of -1 is nowhere. */
void find_leans(const cm_map *map, const cm_walker *walker, cm_surface from, cm_surface leans[4]);
/* Whether a viewer's head can pass to such a place, and no unit is there but the one labelled
 * `target`, which may be NULL. */
bool can_lean(cm_tracer *tracer, const figure *viewer, const figure *leaning, const char *target,
              bool *can);

/* Nor may it lean into its target, wherever that is supposed to be. */
static inline bool leans_into(const figure *leaning, const figure *target)
{
    return target->faces && boxes_overlap(leaning->box, target->box);
}

/* No look is better than such a one. */
static inline bool is_unobstructed(const cm_grades *look)
{
    return look->visible >= 1 && look->covered <= 0;
}

static inline bool is_better_look(const cm_grades *a, const cm_grades *b)
{
    if (a->sight != b->sight)
        return a->sight < b->sight;
    return a->covered != b->covered ? a->covered < b->covered : a->visible > b->visible;
}

#endif
