/* Walls up the secret doors in a team's copy of a map. */
#ifndef COMMIT_SECRET_DOORS_H
#define COMMIT_SECRET_DOORS_H

#include "map/map.h"

/* Each becomes part of the wall that it is in, as if it had never been carved. The links
 * through it go. */
cm_status conceal_doors(cm_map *known, const char *team, cm_error *error);

#endif
