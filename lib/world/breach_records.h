/* What the breaches of zones and of panels share: their names, and how gaps become one. */
#ifndef WORLD_BREACH_RECORDS_H
#define WORLD_BREACH_RECORDS_H

#include "map/map.h"

enum {
    BREACH_NAME_SIZE = 256
};

bool is_breached(const char *name);
/* A free name: WALL_breached for a zone, or WALL_breach_N for an aperture. */
void choose_breach_name(const cm_map *map, record_kind kind, const char *wall,
                        char name[BREACH_NAME_SIZE]);
/* Gives a gap the columns and heights of one that it joins too, and the earlier of their names. */
void join_breach(cm_aperture *hole, const cm_aperture *other);
/* Whether `other` is a gap in the same wall, at heights that touch. */
bool is_breach_beside(const cm_aperture *hole, const cm_aperture *other);

#endif
