/* Random commits of every kind that changes a map by itself: all but undo, redo and restore. */
#ifndef TESTS_RANDOM_COMMIT_H
#define TESTS_RANDOM_COMMIT_H

#include "random.h"

#include <colmap.h>

/* One line of YAML, always well formed, which `map` may well refuse. Heights are whole numbers of
 * 1/steps metres. The text lasts until the next call. */
const char *random_commit_text(dice *d, const cm_map *map, int32_t steps);
/* The same, of those that set and remove panels and the doors in them. */
const char *random_panel_text(dice *d, const cm_map *map, int32_t steps);

typedef struct fog_author {
    cm_region within;   /* the columns that it names */
    const char *prefix; /* of the names that it gives, and of the tokens that it touches */
    const char *teams;  /* such as "<red|blue>" */
} fog_author;

/* The same, of all that teams can see or hear. None changes the rules or the clock. */
const char *random_fog_text(dice *d, const cm_map *map, const fog_author *fog);

#endif
