/* Translates, rotates and mirrors the columns that a commit names, for stamping and cropping. It
 * finds them by the forms of the arguments, so a new kind needs no code here. */
#ifndef COMMIT_MOVE_H
#define COMMIT_MOVE_H

#include "commit/kinds.h"

/* Mirrored east for west, and then turned clockwise. */
typedef struct bearing {
    bool mirror;
    uint8_t turns;
} bearing;

/* Takes the columns of `from`, mirrored and turned, to those whose NW column is x, z. */
typedef struct motion {
    cm_region from;
    bearing bearing;
    int32_t x, z;
} motion;

/* These also take what lies outside `from`. */
cm_vertex move_vertex(const motion *motion, cm_vertex vertex);
cm_region move_region(const motion *motion, cm_region region);

/* Moves the columns that a freshly read commit names, in place. Heights and slopes stay as they
 * are. With `within`, regions are clipped to it and nested commits that miss it are dropped; the
 * answer is false if nothing is left. */
bool move_commit(const motion *motion, const cm_region *within, commit *commit);

#endif
