/* The commits that place and change tokens. Fill their arguments with form_init first. */
#ifndef COMMIT_TOKEN_COMMITS_H
#define COMMIT_TOKEN_COMMITS_H

#include "commit/commit.h"
#include "map/token.h"

enum {
    DETECTION_UNSET = -1
};

/* What is unset is the default or, for a unit that is relocated, stays as it was. */
typedef struct place_unit_arguments {
    const char *unit;
    place at;
    const char *team;
    double facing; /* or NAN */
    int32_t hp;    /* or INT_UNSET */
    int detection; /* a cm_detection, or DETECTION_UNSET */
    const char *data;
    bool relocate;
    walker_patch settings, walker; /* written inline, and under `walker`; the first wins */
} place_unit_arguments;

typedef struct drop_object_arguments {
    const char *object;
    place at;
    const char *team, *data;
} drop_object_arguments;

#endif
