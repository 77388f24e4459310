/* The records of time: the tick, timed events, what is burning, and the end of the match. */
#ifndef MAP_CLOCK_H
#define MAP_CLOCK_H

#include "map/fuel.h"

#define MAX_TICK 1e12

enum {
    ORDER_BITS = 22,
    MAX_ORDER = (1 << ORDER_BITS) - 1,
    MAX_BURN_TICKS = 1000
};

typedef struct clock_record {
    int64_t tick;
} clock_record;

typedef cm_event event;
typedef cm_flame flame;

extern const form clock_form, event_form, flame_form, outcome_form;

/* Its tick above ORDER_BITS bits of its order. */
int64_t event_due(const void *value);
/* Flames on top go by z and x. Those on all floors follow, by z, x and then level (map/fuel.h). */
record_key flame_key(const void *value);
/* Undoes that: a flame that has only its place. */
flame flame_with_key(record_key key);
/* The next in a region after `last`, which may be NULL or removed. NULL when there are no more. */
const flame *next_flame_in(const cm_map *map, cm_region region, const flame *last);
/* False once the fuel in its place is no longer the material that it was lit on. */
bool find_seat_of(const cm_map *map, const flame *flame, fire_seat *seat);

static inline bool flame_is_fed(const cm_map *map, const flame *flame)
{
    fire_seat seat;
    return find_seat_of(map, flame, &seat);
}

/* Whether one who stands there is in a flame. The layer counts from the bottom. */
bool surface_is_burning(const cm_map *map, cm_surface at);

#endif
