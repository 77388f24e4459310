/* The enemies that a mover's team knows of, and how much of a route they would see. */
#ifndef GATE_EXPOSURE_H
#define GATE_EXPOSURE_H

#include "base/keymap.h"
#include "gate/verdict.h"
#include "route/constrained_search.h"
#include "sight/figure.h"

typedef struct watching_enemy {
    figure_group group; /* of itself alone */
    int32_t blocker;    /* as for shaft_gather */
} watching_enemy;

typedef struct exposure {
    cm_tracer *tracer; /* NULL if there are no enemies */
    cm_subject mover;
    VEC(watching_enemy) enemies; /* by label */
    keymap looked;               /* the number of each surface's row */
    VEC(bool) sees;              /* a row has an item for each enemy */
    VEC(size_t) seen_by;         /* how many of each row are true */
    shaft shaft;
    arena arena;
} exposure;

/* These give false when memory runs out. Free the exposure even then. `unit` may be NULL. */
bool exposure_init(exposure *exposure, const cm_map *map, const char *unit, const ruling *ruling);
/* Fills in `seen_by`, in an arena. */
bool exposure_of_route(exposure *exposure, arena *arena, cm_proposal *proposal);
/* Lists, in an arena, the waypoint at which each enemy first sees the mover. */
bool sightings_of_route(exposure *exposure, arena *arena, const cm_route *route,
                        cm_sightings *sightings);
void exposure_free(exposure *exposure);

/* The metres of a step that are seen, summed over the enemies. Its context is an exposure. */
step_penalty exposure_penalty;

#endif
