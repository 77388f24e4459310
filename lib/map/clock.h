/* The records of time: the tick, timed events, what is burning, and the end of the match. */
#ifndef MAP_CLOCK_H
#define MAP_CLOCK_H

#include "map/map.h"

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
/* False once its column's fuel (map/fuel.h) is no longer the material that it was lit on. */
bool flame_is_fed(const cm_map *map, const flame *flame);
/* Whether one who stands there is in a flame. The layer counts from the bottom. */
bool surface_is_burning(const cm_map *map, cm_surface at);

#endif
