/* What plans and pictures show of fog of war. On a map that is no team's map, all is in sight. */
#ifndef VIEW_AWARENESS_H
#define VIEW_AWARENESS_H

#include "map/memory_record.h"
#include "map/pieces.h"
#include "map/team.h"

/* What a layer of a stack is drawn as: a cap as what it covers. NULL for a supposed floor or NULL.
 */
const cm_layer *layer_shown(const cm_map *map, stack stack, const cm_layer *layer);
bool is_layer_remembered(const cm_map *map, cm_surface at);

/* A column as it is shown from above. Its layers keep their indices. */
typedef struct open_column {
    stack stack;
    bool is_wall; /* its top was not seen */
} open_column;

/* In a team's map, leaves out the cap, what begins above `below`, and what would hide a room: a
 * ceiling, or a remembered roof over a floor that is in sight. */
open_column column_opened(const cm_map *map, int32_t x, int32_t z, double below);
bool is_column_remembered(const cm_map *map, int32_t x, int32_t z, open_column column);

/* Of the piece in hand. */
bool is_piece_remembered(const pieces *near);
bool is_door_remembered(const cm_map *map, const cm_aperture *door);
/* An object or a corpse that is where it was last seen. */
bool is_token_remembered(const cm_map *map, const cm_token *token);
bool is_token_only_heard(const cm_map *map, const cm_token *token);
/* Where a light is, or its carrier's feet. False if the map lacks the carrier. */
bool find_light_place(const cm_map *map, const cm_light *light, cm_point *at);
/* Under the rule of sight, appends "seen by red and blue, heard by green"; in a team's
 * copy, only "heard", "glimpsed" or "remembered". Gives whether it did. */
bool say_who_knows(const cm_map *map, const cm_token *token, char *text, size_t size);

#endif
