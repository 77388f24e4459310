/* How doors and links fit among the solids round them. */
#ifndef MAP_FIXTURE_FIT_H
#define MAP_FIXTURE_FIT_H

#include "map/piece_crossing.h"

#define LEAST_DOOR 1.0 /* metres */

typedef struct height_range {
    double low, high;
} height_range;

/* The height of the solid top that a door at `y` stands on in a column; NAN if there is none. */
double sill_at(const cm_map *map, stack stack, double y);
/* The tallest part of `within` that no solid of a column fills at its centre. */
height_range tallest_opening(const cm_map *map, stack stack, height_range within);
/* The least of its height that must be open for a door to have room. */
static inline double least_door_room(double height)
{
    return MIN(LEAST_DOOR, height / 2);
}

/* Whether a column's layers leave that much. */
bool has_room_for_door(const cm_map *map, stack stack, double y, double height);

/* Whether a piece may be in an aperture and leave it room. */
static inline bool is_glazing(const piece *piece)
{
    return piece->material->opacity < INFINITY && !piece->material->porous;
}

/* Of a door that fills columns: whether any solid or panel touches it, in those or beside them. */
bool door_is_attached(const cm_map *map, const cm_aperture *door);

/* Whether no solid lies on the surface at one end of a link. */
bool link_end_is_open(const cm_map *map, cm_position end);
/* Whether no solid or panel is across its way: up from the lower end, then level to the higher. */
bool link_way_is_open(const cm_map *map, const cm_link *link);
/* A door across that way, between the ends, that is shut to a walker; or NULL. */
const cm_aperture *closed_door_across(const cm_map *map, const cm_link *link,
                                      const cm_walker *walker, door_keys keys);
/* Whether a door that is secret from a team is across it. */
bool link_is_secret_from(const cm_map *map, const cm_link *link, const char *team);

#endif
