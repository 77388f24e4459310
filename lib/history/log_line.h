/* Reads and writes one line of a log: colmap-log(5). */
#ifndef HISTORY_LOG_LINE_H
#define HISTORY_LOG_LINE_H

#include "commit/commit.h"

#define LOG_KEY "colmap_log"

enum {
    LOG_VERSION = 2
};

typedef struct log_line {
    int32_t version; /* 0 on all but the first line */
    int mark;        /* a cm_log_mark, or 0 */
    uint64_t hash;
    bool no_collapse, no_span;
    const node *commit, *result, *inverse; /* NULL unless it is a commit's line, and was read */
} log_line;

/* What a commit's line is written from. */
typedef struct log_entry {
    const commit *commit;
    const cm_buffer *result, *inverse; /* deltas */
} log_entry;

cm_status read_log_line(const reader *reader, const node *given, log_line *line);
/* `entry` is NULL for a line without a commit. */
cm_status write_log_line(cm_sink sink, const log_line *line, const log_entry *entry,
                         cm_error *error);
/* Fails if its line could not be read back within the limits of depth and memory. Written in full,
 * a commit may be deeper and larger than it was typed. */
cm_status check_loggable(const log_entry *entry, uint64_t memory_limit, cm_error *error);

#endif
