/* The registry of kinds, and what needs it: reading and writing commits, help, and commits that are
 * nested in others. Kinds that hold or read commits call back into this file, a true recursion. */
#ifndef COMMIT_KINDS_H
#define COMMIT_KINDS_H

#include "commit/commit.h"

typedef struct batch_arguments {
    commit_list commits;
} batch_arguments;

extern const commit_kind batch_kind;
/* A FIELD_CUSTOM that holds a `commit`. */
extern const custom_field commit_field;

cm_status commit_from_node(const node *given, const char *name, cm_commit **commit,
                           cm_error *error);
/* cm_commit_parse, with a `scale` that is known, or NULL. */
cm_status commit_parse(const char *text, length_scale *scale, cm_commit **commit, cm_error *error);
/* The text holds one commit, which lasts as long as the reader's arena. */
cm_status read_commit_text(const reader *reader, const char *text, commit *commit);

typedef cm_status commit_visitor(void *context, const commit *commit);

/* Visits `root`, then all that are nested in it, in the order written. Stops at a failure. */
cm_status visit_commits(const commit *root, commit_visitor *visit, void *context);

#endif
