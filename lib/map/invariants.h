/* What must be true of every header, column and position. Breaches are CM_INVALID, and name the
 * place and the rule. */
#ifndef MAP_INVARIANTS_H
#define MAP_INVARIANTS_H

#include "map/map.h"

cm_status check_header(const cm_header *header, cm_error *error);
/* The message is worded to follow the layer's name: it starts with a comma or a colon. */
cm_status check_layer(const cm_map *map, stack stack, size_t index, cm_error *error);
cm_status check_column(const cm_map *map, int32_t x, int32_t z, stack stack, cm_error *error);
/* A chunk whose NW column is x, z. */
cm_status check_chunk(const cm_map *map, int32_t x, int32_t z, const chunk *chunk, cm_error *error);
cm_status check_on_map(const cm_map *map, int32_t x, int32_t z, cm_error *error);
/* That there is a surface just there. */
cm_status check_position(const cm_map *map, cm_position at, cm_error *error);

#endif
