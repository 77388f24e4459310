/* Finds the commits within a commit, by the forms of their arguments. */
#ifndef COMMIT_WALK_H
#define COMMIT_WALK_H

#include "commit/commit.h"

typedef cm_status commit_visitor(void *context, const commit *commit);

/* Visits `root`, then all that are nested in it, in the order written. Stops at a failure. */
cm_status visit_commits(const commit *root, commit_visitor *visit, void *context);

#endif
