/* The records of units, corpses and objects. */
#ifndef MAP_TOKEN_H
#define MAP_TOKEN_H

#include "map/detection.h"
#include "map/map.h"

/* Two structs, so that each can grow. */
typedef struct token {
    cm_token token;
    cm_walker walker;
} token;

extern const form token_form;
extern const char *const token_kind_names[], *const detection_names[];

/* Its footprint. */
cm_region token_extent(const void *value);
/* The tick at which its first status ends. */
int64_t token_due(const void *value);
cm_status check_token(const cm_map *map, const void *value, cm_error *error);

#endif
