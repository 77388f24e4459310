/* A commit is a kind and its arguments. A kind is one row in commit/kinds.c. */
#ifndef COMMIT_COMMIT_H
#define COMMIT_COMMIT_H

#include "text/notation.h"

struct edit;

typedef struct commit_kind {
    const char *name;
    const char *alias; /* another spelling, or NULL */
    const form *form;  /* of its arguments */
    cm_status (*apply)(struct edit *edit, const void *arguments);
    const char *summary, *example; /* for --help */
} commit_kind;

typedef struct commit {
    const commit_kind *kind;
    const void *arguments;
    uint32_t line, column; /* where it was written; 0 if a program made it */
} commit;

typedef LIST_OF(commit) commit_list;

struct cm_commit {
    arena arena;      /* owns all that the commit points to */
    const char *name; /* of the file that it came from */
    commit root;
    struct logged {
        bool known; /* it was read from a log, which says the rest */
        bool no_collapse, no_span;
        uint64_t before, after;                 /* the map's hashes */
        const struct restore_arguments *result; /* or NULL */
        bool is_version_1;
    } logged;
};

/* A FIELD_CUSTOM that holds a `commit`. */
extern const custom_field commit_field;

cm_status commit_kind_named(const char *name, const commit_kind **kind, cm_error *error);

/* An empty commit, whose root the caller sets. `name` may be NULL. */
cm_status commit_new(const char *name, cm_commit **commit, cm_error *error);
cm_status commit_from_node(const node *given, const char *name, cm_commit **commit,
                           cm_error *error);
/* Makes a commit of a deep copy of `arguments`, in the arena of `owner`. */
cm_status commit_make(cm_commit *owner, const commit_kind *kind, const void *arguments,
                      commit *made, cm_error *error);
/* Applies and settles a whole commit, in an edit that the caller begins and ends. */
cm_status commit_apply(struct edit *edit, const commit *commit);
/* The same for one that may be from a log. */
cm_status commit_apply_or_replay(struct edit *edit, const cm_commit *commit);
/* Puts a commit's place, its kind and `verdict` before the edit's error. */
void name_commit_in_error(const struct edit *edit, const commit *named, const char *verdict);
/* Does that if it failed, and passes `status` on. */
cm_status commit_blame(const struct edit *edit, const commit *failed, cm_status status);
/* Round a commit from a log, these take its flags and check its hashes. Others pass. */
cm_status replay_begin(struct edit *edit, const cm_commit *commit);
cm_status replay_end(const struct edit *edit, const cm_commit *commit);
/* Applies one part of the commit in progress. */
cm_status commit_run(struct edit *edit, const commit *commit);

typedef struct batch_arguments {
    commit_list commits;
} batch_arguments;

extern const commit_kind batch_kind;

#endif
