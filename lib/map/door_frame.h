/* What keeps a door that has a line in its place. */
#ifndef MAP_DOOR_FRAME_H
#define MAP_DOOR_FRAME_H

#include "map/map.h"

typedef struct door_frame {
    bool sill;       /* a solid or a panel that it stands on */
    bool jamb;       /* one that it touches at an end */
    bool room;       /* some part of it is not walled up */
    size_t openings; /* grows with the apertures that it touches on the plan, but for breaches */
} door_frame;

door_frame frame_of_door(const cm_map *map, const cm_aperture *door);

#endif
