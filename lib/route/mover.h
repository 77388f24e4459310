/* A walker on a map: its settings, and the records near where it is looking. */
#ifndef ROUTE_MOVER_H
#define ROUTE_MOVER_H

#include "base/vec.h"
#include "map/body.h"

typedef VEC(const void *) record_list;

typedef struct record_cache record_cache;
typedef struct foothold_cache foothold_cache;

/* The texts and lists that it points to are its maker's. */
typedef struct mover {
    const cm_map *map;
    cm_walker walker; /* its size is never 0 */
    double cell;
    double costs[256]; /* for each material; 0 if it cannot be stood on */
    /* Any of these may be NULL. */
    const char *unit;    /* its own label: that unit is not in its way */
    const char *team;    /* for `passes_team` */
    const char *require; /* an improvement's id or flag */
    const char *as_team; /* units that are hidden from it are not there */
    bool alone;          /* no units are */
    bool topmost;
    pose own;                            /* where its unit rests; all zero if it has none */
    record_list zones, apertures, units; /* near the region last looked at */
    record_list links; /* that it may use, near where mover_look_round last looked */
    record_cache *tiles;
    foothold_cache *footholds;
} mover;

/* Sets up a mover with no options. Free it even after a failure. */
cm_status mover_init(mover *mover, const cm_map *map, const cm_walker *walker, cm_error *error);
/* Names the unit that moves, which may be NULL. */
void mover_set_unit(mover *mover, const char *label);
/* Reads the map's materials and scale, and the place of the unit, again. */
void mover_refresh(mover *mover);
void mover_free(mover *mover);
/* Gathers the records that matter in a region. Steps can be judged only within it, and only until
 * the map changes. False when memory runs out. */
bool mover_look(mover *mover, cm_region region);
/* The same for one step each way from column x, z, and for the links there. It keeps the records of
 * the districts of ground that it has lately seen, so is quicker when asked often. */
bool mover_look_round(mover *mover, int32_t x, int32_t z);
bool mover_uses_link(const mover *mover, const cm_link *link);

static inline bool mover_rests_on(const mover *mover, cm_surface at)
{
    cm_region own = mover->own.box.region;
    return region_holds(own, at.x, at.z) &&
           mover->own.layers[(at.z - own.z) * own.width + at.x - own.x] == at.layer;
}

#endif
