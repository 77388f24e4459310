/* The entries of a commit's report: making them, and writing them as JSON. */
#ifndef EDIT_EFFECTS_H
#define EDIT_EFFECTS_H

#include "map/token.h"

/* An effect on something, where it is now. `cause` may be NULL. */
cm_effect layer_effect(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer,
                       cm_effect_kind kind, const char *cause);
cm_effect door_effect(const cm_aperture *door, cm_effect_kind kind, const char *cause);
cm_effect token_effect(const token *token, cm_effect_kind kind, const char *cause);

#endif
