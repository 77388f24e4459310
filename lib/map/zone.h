/* The records of zones. */
#ifndef MAP_ZONE_H
#define MAP_ZONE_H

#include "base/vec.h"
#include "base/words.h"
#include "map/map.h"

enum {
    MAX_ZONE_VERTICES = 4096
};

#define DARKNESS "DARKNESS" /* the type of a zone in which nothing is lit */

extern const form zone_form;
extern const char *const cover_names[];

/* The columns whose centres are within the polygon's bounds. */
cm_region zone_extent(const void *value);
int64_t zone_due(const void *value);
cm_status check_zone(const cm_map *map, const void *value, cm_error *error);

/* Why a zone cannot have the teams that it has; or NULL. */
const char *check_zone_teams(const cm_zone *zone);

typedef VEC(cm_vertex) zone_outline;

/* Gives an empty outline the staircase round the columns of a map whose centres are within `radius`
 * metres of a point. If there are none, it stays empty. False when memory runs out. */
bool outline_disc(const cm_map *map, cm_vertex centre, double radius, zone_outline *outline);

/* Visits the columns of a region that a zone covers, in runs along each row. What lies between its
 * edges is passed in one step. */
typedef struct zone_runs {
    const cm_zone *zone;
    cm_region region;
    int32_t z, x, end; /* the run is from x up to, but not including, end */
} zone_runs;

zone_runs zone_runs_start(const cm_zone *zone, cm_region region);
bool zone_runs_next(zone_runs *run);

static inline bool zone_alters_steps(const cm_zone *zone)
{
    return zone->cost != 1 || zone->hazard || zone->no_stop;
}

/* Whether its cost, hazard, `no_stop` and cover are anything to a team, which may be NULL. */
static inline bool zone_bears_on(const cm_zone *zone, const char *team)
{
    for (size_t i = 0; i < zone->teams.count; i++)
        if (same_text(zone->teams.items[i], team))
            return true;
    return !zone->teams.count;
}

/* Whether a zone applies to someone who stands in column x, z with feet at height `y`. */
static inline bool zone_holds(const cm_zone *zone, int32_t x, int32_t z, double y)
{
    return y >= zone->bottom - SLACK && y < zone->top && cm_zone_covers(zone, x, z);
}

#endif
