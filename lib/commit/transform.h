/* Translates, rotates and mirrors the columns and directions that a commit names, for stamping and
 * cropping. It finds them by the forms of the arguments, so a new kind needs no code here. */
#ifndef COMMIT_TRANSFORM_H
#define COMMIT_TRANSFORM_H

#include "commit/kinds.h"

/* Mirrored east for west, and then turned clockwise. */
typedef struct orientation {
    bool mirror;
    uint8_t turns;
} orientation;

/* Takes the columns of `from`, mirrored and turned, to those whose NW column is x, z. */
typedef struct transform {
    cm_region from;
    orientation orientation;
    int32_t x, z;
} transform;

/* Clockwise from north. A FIELD_ENUM with these names is turned and mirrored. */
extern const char *const compass_names[];

/* These also take what lies outside `from`. */
cm_vertex transform_vertex(const transform *transform, cm_vertex vertex);
cm_region transform_region(const transform *transform, cm_region region);

/* Moves the columns that a freshly read commit names, in place. Heights and slopes stay as they
 * are. With `within`, regions are clipped to it and nested commits that miss it are dropped; the
 * answer is false if nothing is left. */
bool transform_commit(const transform *transform, const cm_region *within, commit *commit);

#endif
