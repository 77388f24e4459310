/* How far generation has come. */
#ifndef GEN_PROGRESS_H
#define GEN_PROGRESS_H

#include "gen/land.h"

typedef struct land_progress {
    cm_progress_fn *callback; /* may be NULL */
    void *context;
    const char *stage;
    int step, steps;
    double done; /* of this step; it never goes back */
} land_progress;

#endif
