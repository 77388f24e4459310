/* Crags with doors, panels and units, to shoot across. */
#ifndef TESTS_BATTLEGROUND_H
#define TESTS_BATTLEGROUND_H

#include "crags.h"

cm_map *battleground(dice *d);
/* Units of one column, s0 and on, wherever the map lets them stand. Some are hidden. */
void add_soldiers(dice *d, cm_map *map, int count);
/* A copy without those that are hidden from `team`; without any, if that is NULL. */
cm_map *without_units(const cm_map *map, const char *team);
/* The `model` turned by `way`, with panels and units that one seed puts in the turned places. */
cm_map *turned_ground(uint64_t seed, const cm_map *model, int way);

#endif
