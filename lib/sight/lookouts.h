/* One body on each of many surfaces, as figures in groups. Each surface is there once, whether it
 * is a place that was asked for or only somewhere to lean from one. */
#ifndef SIGHT_LOOKOUTS_H
#define SIGHT_LOOKOUTS_H

#include "base/keymap.h"
#include "sight/figure.h"

#define NO_LOOKOUT KEYMAP_ABSENT

enum {
    GROUP_SIDE = 4, /* columns; the places of a group are in one square of a grid this fine */
    GROUP_STEP = 1  /* metres; a lookout that is so far above the next starts another group */
};

typedef struct lookout {
    cm_surface at;
    bool is_place;
    uint32_t square; /* its own, or that of a place that leans to it */
    double y;
    cm_surface leans[4]; /* of a place, if it peeks; as from find_leans */
    size_t beside[4];    /* their numbers, or NO_LOOKOUT */
} lookout;

/* Lookouts that are near one another, and the places among them, which come first. */
typedef struct lookout_group {
    figure_group all, places;
} lookout_group;

/* Start from {0}, add the places, and then arrange them. */
typedef struct lookouts {
    VEC(lookout) list;
    keymap numbers;  /* by surface */
    figure *figures; /* by number */
    VEC(lookout_group) groups;
    arena arena;
} lookouts;

/* These give false when memory runs out. `at` must have passed check_surface. */
bool lookouts_add(lookouts *lookouts, const cm_map *map, cm_surface at);
/* Adds the leans if it peeks, numbers all afresh, and makes figures by moving `body` to each. */
bool lookouts_arrange(lookouts *lookouts, const cm_map *map, placed_subject *body, bool peeks);
void lookouts_free(lookouts *lookouts);

static inline size_t lookout_on(const lookouts *lookouts, cm_surface at)
{
    return at.layer < 0 ? NO_LOOKOUT : keymap_get(&lookouts->numbers, surface_key(at));
}

#endif
