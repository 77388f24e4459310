/* Legal routes to offer in place of a refused one. */
#ifndef GATE_PROPOSE_H
#define GATE_PROPOSE_H

#include "gate/verdict.h"

/* Adds proposals to a refusal. */
cm_status propose(const cm_map *map, const cm_move *move, ruling *ruling, cm_error *error);

#endif
