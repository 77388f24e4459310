/* How the doors and links near a step's columns fitted before it first touched them. What it has
 * done to them is worked out when it ends (world/settle_fixtures.h). Start from {0}. */
#ifndef EDIT_TRACKING_H
#define EDIT_TRACKING_H

#include "base/keymap.h"
#include "base/vec.h"
#include "map/fit.h"

typedef struct tracked_link {
    const char *name; /* NULL once it has been declared anew */
    bool way_open, from_open, to_open;
} tracked_link;

typedef struct tracked_door {
    const char *name; /* likewise */
    bool attached;
    size_t first_doorway;
} tracked_door;

/* One of a door's columns. Its sill is NAN where there is none. */
typedef struct doorway {
    double sill_before, sill_now;
    double open_before; /* metres of the door's height */
} doorway;

typedef struct fittings {
    VEC(tracked_link) links;
    VEC(tracked_door) doors;
    VEC(doorway) doorways;
    keymap places; /* in all three lists */
} fittings;

/* Call these before a column near one is stored. They give false, or NULL, without memory. */
bool track_link(fittings *fittings, const cm_map *map, const cm_link *link);
bool track_door(fittings *fittings, const cm_map *map, const cm_aperture *door);
doorway *track_doorway(fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                       int32_t z);
/* As it was watched or, if the step has not touched it, as it is. */
doorway doorway_of(const fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                   int32_t z);
/* For one that is declared anew: what is in its way now is its author's word. */
void untrack_link(fittings *fittings, const char *name);
void untrack_door(fittings *fittings, const char *name);
/* Leaves them empty. */
void fittings_free(fittings *fittings);

#endif
