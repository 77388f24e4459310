/* Zones of control: a walker with `stops_near_enemies` takes no step from next to an enemy, except
 * its first. As units do, that only takes steps away, and only in the columns round a unit. */
#ifndef ROUTE_ENGAGEMENT_H
#define ROUTE_ENGAGEMENT_H

#include "route/mover.h"

/* Of the enemies next to a surface that the mover's team knows of, the first by label; or NULL. The
 * mover must have gathered round there. */
const token *enemy_next_to(const mover *mover, cm_surface at);

/* The same, if it ends the move there. */
static inline const token *halting_enemy(const mover *mover, cm_surface at)
{
    return mover->walker.stops_near_enemies && mover->units.count &&
                   surface_key(at) != surface_key(mover->start)
               ? enemy_next_to(mover, at)
               : NULL;
}

#endif
