/* How a template meets the ground: its height, the levelling, and the apron round it.
 *
 * The apron is the least earthwork that keeps walkable ground walkable. Each corner has a
 * `max_offset`, the farthest in metres that it may be from the level: 0 under the template, growing
 * by the steepest walkable rise along each side of a column. These are shortest distances, found by
 * relaxation with a queue (Bellman-Ford). Only corners beyond their offset move, and only they pass
 * it on, so the work ends where the bank meets the land. Cliffs are left as cliffs. */
#ifndef STAMP_SEAT_H
#define STAMP_SEAT_H

#include "stamp/stamper.h"

/* What the heights of a column's placed layers are measured from. */
void seat_datum(const stamper *stamper, int32_t x, int32_t z, float datum[4]);
/* The index of the topmost layer of natural ground, or -1. */
int ground_index(const cm_map *map, stack layers);
/* The index of a road or floor on that ground, or of a built bottom layer, that the template is to
 * stand on; or -1. */
int paving_index(const stamper *stamper, stack layers);
/* Moves the ground's top to where the seat wants it. False, with no change, if that would disturb
 * anything buried in it. */
bool grade_ground(const stamper *stamper, const stamp_column *target, column *column);

#endif
