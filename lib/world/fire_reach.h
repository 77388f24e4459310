/* Which seats (map/fuel.h) a flame can light. */
#ifndef WORLD_FIRE_REACH_H
#define WORLD_FIRE_REACH_H

#include "map/fuel.h"

/* Whether their heights come within the reach of a flame. */
bool seats_are_near(const fire_seat *a, const fire_seat *b);
/* From one column to a neighbour, for a fire on top. */
bool reaches_on_top(const cm_map *map, const fire_seat *from, const fire_seat *to);
/* The same for a fire on all floors, and up within one column. */
bool reaches_on_floors(const cm_map *map, const fire_seat *from, const fire_seat *to);
/* Whether any face of a seat is open to the air. */
bool seat_is_exposed(const cm_map *map, const fire_seat *seat);

#endif
