/* The records of apertures, links and improvements. */
#ifndef MAP_FIXTURES_H
#define MAP_FIXTURES_H

#include "map/clipped_line.h"
#include "map/map.h"

#define THINNEST_APERTURE 0.001 /* metres */

extern const form aperture_form, link_form, improvement_form;

cm_region aperture_extent(const void *value);
/* Of one that has a line: where its door is, in normal form. It may leave the map. */
clipped_line aperture_line(const cm_aperture *aperture);
/* The columns beside that, which are its `region`. Empty if it has no length on the map. */
cm_region aperture_columns(const cm_map *map, const cm_aperture *aperture);
/* The least region that holds both ends. */
cm_region link_extent(const void *value);
cm_status check_aperture(const cm_map *map, const void *value, cm_error *error);
cm_status check_link(const cm_map *map, const void *value, cm_error *error);

#endif
