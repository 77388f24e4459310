/* Where a door hangs, for those that show it. */
#ifndef MAP_DOOR_LEAF_H
#define MAP_DOOR_LEAF_H

#include "map/map.h"

#define DOOR_THICKNESS 0.08 /* metres */

/* An open door that nothing can break is kept just as an opening is, and so counts as none. */
static inline bool aperture_has_door(const cm_aperture *aperture)
{
    return !aperture->broken &&
           (aperture->closed || aperture->hp || aperture->locked || aperture->secret);
}

/* A shut door's leaf, from its hinge. That is the first point of its line. A door with a region
 * hangs down the middle of that, between its jambs, from the west or north. */
cm_line door_leaf(const cm_map *map, const cm_aperture *door);

/* Of one with a region: how many columns that has across its leaf. */
static inline int32_t doorway_depth(const cm_aperture *door, cm_line leaf)
{
    return leaf.from.z == leaf.to.z ? door->region.height : door->region.width;
}

#endif
