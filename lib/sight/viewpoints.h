/* One body on each of many surfaces, as figures in groups. Each surface is there once, whether it
 * is a place that was asked for or only somewhere to lean from one. */
#ifndef SIGHT_VIEWPOINTS_H
#define SIGHT_VIEWPOINTS_H

#include "base/keymap.h"
#include "sight/figure.h"

#define NO_VIEWPOINT KEYMAP_ABSENT

enum {
    GROUP_SIDE = 4, /* columns; the places of a group are in one square of a grid this fine */
    GROUP_STEP = 1  /* metres; a viewpoint that is so far above the next starts another group */
};

typedef struct viewpoint {
    cm_surface at;
    bool is_place;
    uint32_t square; /* its own, or that of a place that leans to it */
    double y;
    cm_surface leans[4]; /* of a place, if it peeks; as from find_leans */
    size_t beside[4];    /* their numbers, or NO_VIEWPOINT */
} viewpoint;

/* Viewpoints that are near one another, and the places among them, which come first. */
typedef struct viewpoint_group {
    figure_group all, places;
} viewpoint_group;

/* Start from {0}, add the places, and then arrange them. */
typedef struct viewpoints {
    VEC(viewpoint) list;
    keymap numbers;  /* by surface */
    figure *figures; /* by number */
    VEC(viewpoint_group) groups;
    arena arena;
} viewpoints;

/* These give false when memory runs out. `at` must have passed check_surface. */
bool viewpoints_add(viewpoints *viewpoints, const cm_map *map, cm_surface at);
/* Adds the leans if it peeks, numbers all afresh, and makes figures by moving `body` to each. */
bool viewpoints_arrange(viewpoints *viewpoints, const cm_map *map, placed_subject *body,
                        bool peeks);
void viewpoints_free(viewpoints *viewpoints);

static inline size_t viewpoint_on(const viewpoints *viewpoints, cm_surface at)
{
    return at.layer < 0 ? NO_VIEWPOINT : keymap_get(&viewpoints->numbers, surface_key(at));
}

#endif
