/* Units, laid over a graph of the terrain alone. Units only take steps away or make them dearer, so
 * it is enough to mark the columns near them: a search lists the steps from those anew, and bounds
 * that were worked out without units stay admissible. */
#ifndef ROUTE_OCCUPANCY_H
#define ROUTE_OCCUPANCY_H

#include "route/step.h"

enum {
    OCCUPANCY_SIDE = 512 /* columns; the marks repeat across a larger map */
};

/* Start from {0}. */
typedef struct occupancy {
    uint64_t marks[OCCUPANCY_SIDE][OCCUPANCY_SIDE / 64]; /* also where units have lately been */
    int32_t rows;                                        /* that may have marks */
    size_t credit; /* changes that may be followed, before marking afresh */
} occupancy;

/* Allows for the units that are now in a region where the map has changed in any way. */
void occupancy_follow(occupancy *occupancy, const mover *mover, cm_region changed);
/* Marks afresh, unless there is credit left. Call it after following. */
void occupancy_refresh(occupancy *occupancy, const mover *mover);

/* False only if no unit bears on the steps from a column. */
static inline bool is_near_unit(const occupancy *occupancy, uint32_t x, uint32_t z)
{
    return occupancy->marks[z % OCCUPANCY_SIDE][x % OCCUPANCY_SIDE / 64] >> x % 64 & 1;
}

#endif
