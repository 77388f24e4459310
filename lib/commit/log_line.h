/* One line of a log: colmap-log(5). */
#ifndef COMMIT_LOG_LINE_H
#define COMMIT_LOG_LINE_H

#include "commit/commit.h"

#define LOG_KEY "colmap_log"

enum {
    LOG_VERSION = 1
};

typedef struct log_line {
    int32_t version; /* 0 on all but the first line */
    int mark;        /* a cm_log_mark, or 0 */
    uint64_t hash;
    bool no_collapse, no_span;
    const node *commit, *inverse; /* NULL unless it is a commit's line */
} log_line;

extern const form log_line_form;

cm_status read_log_line(const reader *reader, const node *given, log_line *line);
/* Fails if no reader could take the commit back out of a log. Written in full, it may nest deeper
 * than it was typed. */
cm_status check_loggable(const commit *commit, cm_error *error);

#endif
