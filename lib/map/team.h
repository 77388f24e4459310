/* The records of teams, and of where each last saw a token. A map has them only under the rule
 * `detection: sight`. */
#ifndef MAP_TEAM_H
#define MAP_TEAM_H

#include "map/token.h"

/* One that has had a token since the rule came on. Numbers run from 0 and never change. */
typedef struct team_record {
    int32_t number;
    const char *name;
    bool viewer; /* the map is not the world, but this team's map of it */
} team_record;

typedef struct last_seen {
    cm_last_seen seen;
    int32_t by;           /* a team's number */
    LIST_OF(token) whole; /* an object or a corpse as it was; empty for a unit */
} last_seen;

extern const form team_form, last_seen_form;

static inline bool detects_by_sight(const cm_map *map)
{
    return map->rules->detection == CM_DETECT_BY_SIGHT;
}

/* Whether it is a team's own map, and not the world. */
static inline bool is_team_map(const cm_map *map)
{
    return detects_by_sight(map) && cm_map_viewer(map);
}

/* Whether commits keep its teams' knowledge up to date. */
static inline bool is_watched(const cm_map *map)
{
    return detects_by_sight(map) && !cm_map_viewer(map);
}

static inline const team_record *team_numbered(const cm_map *map, size_t number)
{
    return map_record(map, RECORD_TEAM, number);
}

/* NULL if there is none. */
const team_record *team_named(const cm_map *map, const char *name);
/* Under that rule, refuses a team that has no record. NULL and NO_TEAM pass. */
cm_status check_team_exists(const cm_map *map, const char *name, cm_error *error);
cm_status check_team(const cm_map *map, const void *value, cm_error *error);
/* For the records that name a team by its number. */
cm_status check_team_number(const cm_map *map, int32_t number, cm_error *error);

record_key last_seen_key(const void *value);
cm_region last_seen_extent(const void *value);
cm_status check_last_seen(const cm_map *map, const void *value, cm_error *error);

#endif
