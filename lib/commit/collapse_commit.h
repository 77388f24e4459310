/* The commit that drops all that nothing holds. */
#ifndef COMMIT_COLLAPSE_COMMIT_H
#define COMMIT_COLLAPSE_COMMIT_H

#include "commit/commit.h"

extern const commit_kind collapse_kind;

#endif
