/* The hitboxes of units, cached by tile, so that a flight tests only those near it. */
#ifndef SIGHT_HITBOXES_H
#define SIGHT_HITBOXES_H

#include "sight/flight_contacts.h"

enum {
    HITBOX_TILE_SHIFT = 5, /* a tile is 32 columns across */
    HITBOX_TILES = 32      /* of the cache, which repeats across the map */
};

/* Start from {0}. */
typedef struct hitbox_cache {
    struct hitbox_tile *tiles; /* NULL until a unit is sought */
    uint32_t
        empty[HITBOX_TILES]; /* a bit for each tile that is known to be, if none share a slot */
    uint64_t terrain_seen, occupancy_seen;
} hitbox_cache;

/* As wide as the body, or as its footprint if that is more than one column. It has no label. */
hitbox hitbox_of(const cm_map *map, const cm_walker *walker, body_box body);
static inline bool hitbox_holds(const hitbox *box, cm_point point)
{
    return MAX(fabs(point.x - box->centre.x), fabs(point.z - box->centre.z)) <= box->half &&
           point.y >= box->low && point.y <= box->high;
}

/* The label of a unit that `team` knows of, whose hitbox holds a point; or NULL. */
const char *unit_holding(const cm_map *map, const char *team, cm_point point);
/* The least distance between two, in metres. */
double hitbox_gap(const cm_map *map, const hitbox *a, const hitbox *b);

/* Meets the units that the probe's team knows of, along a part of its flight that is over the map.
 * Either label may be NULL. */
void meet_units(flight_probe *probe, hitbox_cache *cache, ray_span span,
                const char *const except[2]);
/* Also for when the team changes. */
void hitbox_cache_empty(hitbox_cache *cache);

#endif
