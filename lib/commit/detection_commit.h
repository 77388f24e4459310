/* The commit by which a game says who knows of a token. */
#ifndef COMMIT_DETECTION_COMMIT_H
#define COMMIT_DETECTION_COMMIT_H

#include "commit/token_commits.h"

typedef struct set_detection_arguments {
    const char *unit;
    int detection; /* a cm_detection, or DETECTION_UNSET to end a hold and no more */
    const char *by;
    bool hold;
    uint64_t given;
} set_detection_arguments;

#endif
