/* Reads a log backwards from its end, so that going on with one costs what is undone, not its
 * length. It also recovers from a crash, by leaving out a torn line and the runs whose maps were
 * not saved. */
#ifndef HISTORY_LOG_READER_H
#define HISTORY_LOG_READER_H

#include "commit/restore_commits.h"
#include "history/log_line.h"

typedef struct log_text {
    const char *text, *name;
    size_t size;
} log_text;

/* Fails unless it is a whole log that ends at `hash`. */
cm_status log_check_end(const log_text *log, uint64_t hash, log_line *last, cm_error *error);

/* The lines at the end of a log that lead to no saved map. */
typedef struct log_tail {
    size_t start, torn; /* offsets of them all, and of a torn last line; the size for none */
    size_t commits;
    bool sent; /* the first of those runs wrote its map to a pipe, and was not killed */
} log_tail;

/* By the marks alone, as replay must. */
cm_status log_find_tail(const log_text *log, log_tail *tail, cm_error *error);
/* Says what is left out. `notice` may be NULL. */
void log_report_tail(const log_text *log, const log_tail *tail, cm_notice_fn *notice,
                     void *context);

/* Carries out the undo or redo (`wanted`) that the log's first `*end` bytes have next, and moves
 * `*end` back past it. Sets `*found` to whether there was one. */
cm_status log_undo_or_redo(const log_text *log, const commit_kind *wanted, size_t *end, edit *edit,
                           bool *found);

#endif
