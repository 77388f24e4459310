/* Finds records by place, by time and by label, in time that follows what is found. */
#ifndef MAP_INDEX_H
#define MAP_INDEX_H

#include "map/map.h"

/* Keeps the indices in step with a change to a table. Either record may be NULL. */
bool index_replace(tables *tables, record_kind kind, const void *old, const void *record);

/* Visits the records of one kind whose extents meet a region, in an order that depends only on the
 * records. No record of that kind may change meanwhile.
 *     nearby n = nearby_start(map, kind, region);  while ((record = nearby_next(&n))) ... */
typedef struct nearby {
    const table *table;
    cm_region region;
    size_t rank;
} nearby;

nearby nearby_start(const cm_map *map, record_kind kind, cm_region region);
const void *nearby_next(nearby *nearby);

/* The record of a kind whose `due` is least, ties by key; NULL if none is ever due. */
const void *map_first_due(const cm_map *map, record_kind kind);
/* The one whose `due` is greatest, yet less than `limit`. */
const void *map_last_due_before(const cm_map *map, record_kind kind, int64_t limit);

/* The first with that label; NULL if there is none. */
const cm_spawn *spawn_labelled(const cm_map *map, const char *label);

/* Moves `*at` on, if need be, to a column that keeps a piece of a named panel: by z, then x. False
 * if there is none.  for (cm_column at = {0}; next_panel_column(map, name, &at); at.x++) ... */
bool next_panel_column(const cm_map *map, const char *name, cm_column *at);
/* The names of panels, each as often as it has columns, and together; NULL past the last. */
const char *panel_name_at(const cm_map *map, size_t index);
/* The first by name; NULL if there is none. */
const cm_aperture *breach_in_panel(const cm_map *map, const char *name);

/* Whole metres that no radius of a light with a place is over. */
double widest_placed_light(const cm_map *map);
/* These give NULL past the last. */
const cm_light *carried_light(const cm_map *map, size_t index);
const cm_light *light_carried_by(const cm_map *map, const char *label, size_t index);

#endif
