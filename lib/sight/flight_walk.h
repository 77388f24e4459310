/* Takes a flight over the map in order, a row of columns at a time, by a fixed-point DDA. It skips
 * the rows in which the occluder grid has only air. */
#ifndef SIGHT_FLIGHT_WALK_H
#define SIGHT_FLIGHT_WALK_H

#include "sight/flight_contacts.h"

/* The part of a flight that is over the map or beside it. False if there is none. */
bool flight_over_map(const flight_probe *probe, ray_span *span);
/* Meets the columns along that part. Unless it is to go `through`, it ends with the row in which
 * something surely stops it. */
void meet_terrain(flight_probe *probe, ray_span span);

#endif
