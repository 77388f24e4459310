/* Tokens, the ends of links, and spawns keep to their layers each time that a column is stored, so
 * every part of a batch sees them where they are. What that does to a token is worked out when the
 * step ends (world/settle_tokens.h). Until then, one whose layer has gone hangs where it was. */
#ifndef EDIT_CARRY_H
#define EDIT_CARRY_H

#include "base/keymap.h"
#include "base/vec.h"
#include "map/token.h"

struct edit;

/* The surface under a token in one column. */
typedef struct foot {
    float start[4]; /* when the step began, or when the token was placed */
    float now[4];
    double level; /* the centre of `now`, before the collapse */
} foot;

/* A token in a column that the step has changed. */
typedef struct tracked_token {
    const char *label;
    cm_position at;    /* where it was last carried to */
    int32_t size;      /* 1 for a corpse or object; 0 once it has been placed anew */
    size_t first_foot; /* of size * size, row by row */
    bool was_at_rest;
} tracked_token;

typedef struct riders {
    VEC(tracked_token) list;
    VEC(foot) feet;
    keymap labels;           /* from a label's hash to a place in `list` */
    VEC(const void *) found; /* scratch */
} riders;

/* Moves what is on column x, z to the same layers of `next`, which is about to replace it, and
 * gives each of those a tag of its own. */
cm_status carry_records(struct edit *edit, int32_t x, int32_t z, column *next);
/* Stores a token that a commit has put somewhere: it has not fallen there. */
cm_status edit_place_token(struct edit *edit, const token *token);
/* NULL if the token has since been removed or placed anew. */
const token *current_token(const cm_map *map, const tracked_token *tracked);
/* Leaves them empty. */
void riders_free(riders *riders);

#endif
