/* The records of units, corpses and objects. */
#ifndef MAP_TOKEN_H
#define MAP_TOKEN_H

#include "base/words.h"
#include "map/map.h"

/* Two structs, so that each can grow. */
typedef struct token {
    cm_token token;
    cm_walker walker;
} token;

extern const form token_form;
extern const char *const token_kind_names[], *const detection_names[];

/* The team of one who has none, and so knows of no hidden token. */
#define NO_TEAM ""
/* All that a refusal says of a hidden token that the commit did not name. */
#define UNSEEN_OBSTACLE "something unseen is in the way"

/* A NULL team knows everything. */
static inline bool is_hidden_from(const cm_token *token, const char *team)
{
    return team && token->detection == CM_DETECTION_HIDDEN && !same_text(token->team, team);
}

/* Its footprint. */
cm_region token_extent(const void *value);
/* The tick at which its first status ends. */
int64_t token_due(const void *value);
cm_status check_token(const cm_map *map, const void *value, cm_error *error);

#endif
