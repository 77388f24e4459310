/* The commits that set up and end a match: materials, spawns, rules and the outcome. Fill their
 * arguments with form_init first. set_material's are a cm_material, whose type may be INT_UNSET. */
#ifndef COMMIT_SCENARIO_COMMITS_H
#define COMMIT_SCENARIO_COMMITS_H

#include "commit/commit.h"

typedef struct set_spawn_arguments {
    place at;
    int32_t number; /* INT_UNSET for the spawn with this label, or else a new one */
    const char *label, *team;
} set_spawn_arguments;

#endif
