/* Applies a whole commit to a map. One from a log is replayed: it must lead from one of the log's
 * hashes to the next, and where today's rules give another result, the logged one is used. */
#ifndef COMMIT_APPLY_H
#define COMMIT_APPLY_H

#include "commit/commit.h"

/* In an edit that the caller begins and ends. */
cm_status commit_apply_or_replay(struct edit *edit, const cm_commit *commit);
/* Round a commit from a log, these take its flags and check its hashes. Others pass. */
cm_status replay_begin(struct edit *edit, const cm_commit *commit);
cm_status replay_end(const struct edit *edit, const cm_commit *commit);

#endif
