/* Figures: subjects cut down to what a look needs, so that thousands can be kept. Those that stand
 * near one another make a group, whose looks share a shaft. */
#ifndef SIGHT_FIGURE_H
#define SIGHT_FIGURE_H

#include "base/arena.h"
#include "sight/shaft.h"
#include "sight/subject.h"

/* It points into the map, so lasts until that changes. */
typedef struct figure {
    const char *unit; /* or NULL */
    cm_surface at;
    cm_cover least_cover; /* that zones give it */
    cm_point feet, eye;
    const float *const *faces; /* under each column, row by row; NULL for a point */
    body_box box;
    double height;
} figure;

typedef struct figure_group {
    const figure *figures;
    size_t count;
    shaft_end eyes, bodies;
} figure_group;

/* The result points into `placed`, and has no `least_cover`. */
static inline figure figure_of(const placed_subject *placed)
{
    figure made = {placed->subject.unit, placed->subject.at, .feet = placed->feet,
                   .eye = placed->eye};
    if (!placed->subject.is_point) {
        made.faces = placed->body.feet;
        made.box = placed->body.box;
        made.height = placed->walker.height;
    }
    return made;
}

/* The best grade of cover among the zones that it stands in, and that bear on its team. */
cm_cover cover_from_zones(const cm_map *map, const figure *figure, const char *allegiance);
/* Moves a subject with a body to `at`, and makes a whole figure of it that points into an arena.
 * False when memory runs out. */
bool stand_figure(const cm_map *map, placed_subject *placed, cm_surface at, arena *arena,
                  figure *figure);
/* Of one or more that have bodies. */
figure_group group_of(const figure *figures, size_t count);

#endif
