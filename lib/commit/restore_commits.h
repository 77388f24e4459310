/* The commits that write a state verbatim, with no rules applied: restore, undo and redo. */
#ifndef COMMIT_RESTORE_COMMITS_H
#define COMMIT_RESTORE_COMMITS_H

#include "commit/commit.h"
#include "edit/edit.h"

typedef struct record_spec {
    record_kind kind;
    const void *value; /* to store */
    record_key key;    /* or to remove */
} record_spec;

typedef struct restore_arguments {
    int64_t seed, tick;      /* -1 to leave it */
    int32_t vertical_bounds; /* 0 to leave it */
    LIST_OF(record_spec) remove, records;
    LIST_OF(column_spec) columns;
    const char *packed;  /* a delta in base64, or NULL */
    bool keep_knowledge; /* the teams do not look again: what they know is part of it */
} restore_arguments;

extern const form restore_form;

/* Applies a delta of edit/delta.h as one whole substep. */
cm_status restore_delta(edit *edit, const uint8_t *delta, size_t size);

#endif
