#include "history/log_reader.h"
#include "base/words.h"

#include <inttypes.h>

/* Start from {.log, .start}, and end with cursor_close. */
typedef struct log_cursor {
    const log_text *log;
    size_t start; /* of the line last read */
    log_line line;
    document *document; /* owns the line's nodes */
    arena arena;
} log_cursor;

static cm_status cursor_close(log_cursor *cursor, cm_status status)
{
    document_close(cursor->document);
    cursor->document = NULL;
    arena_free(&cursor->arena);
    return status;
}

static size_t line_number(const log_text *log, size_t offset)
{
    size_t number = 1;
    for (size_t i = 0; i < offset; i++)
        number += log->text[i] == '\n';
    return number;
}

static cm_status blame_line(const log_cursor *cursor, cm_status status, cm_error *error)
{
    if (status == CM_INVALID || status == CM_LIMIT)
        error_prefix(error, "%s:%zu: %s", cursor->log->name,
                     line_number(cursor->log, cursor->start),
                     status == CM_INVALID ? "the log is damaged: " : "");
    return status;
}

/* Moves to the start of the line before, passing over blank ones, and gives its end. */
static size_t move_back(log_cursor *cursor)
{
    const char *text = cursor->log->text;
    size_t end = cursor->start;
    while (end && text[end - 1] && strchr(" \t\r\n", text[end - 1]))
        end--;
    for (cursor->start = end; cursor->start && text[cursor->start - 1] != '\n';)
        cursor->start--;
    return end;
}

static cm_status read_back(log_cursor *cursor, cm_error *error)
{
    const char *text = cursor->log->text;
    size_t end = move_back(cursor);
    const node *root;
    cursor_close(cursor, CM_OK);
    TRY(document_open(text + cursor->start, end - cursor->start, "line", &cursor->document, error));
    TRY(blame_line(cursor, document_only(cursor->document, &root, error), error));
    return blame_line(cursor,
                      read_log_line(&(reader){cursor->log->name, &cursor->arena, .error = error},
                                    root, &cursor->line),
                      error);
}

static cm_status read_line_before(const log_text *log, size_t end, log_line *line, cm_error *error)
{
    log_cursor cursor = {.log = log, .start = end};
    cm_status status = read_back(&cursor, error);
    *line = cursor.line;
    line->commit = line->result = line->inverse = NULL;
    return cursor_close(&cursor, status);
}

static cm_status check_first_line(const log_text *log, cm_error *error)
{
    const char *newline = memchr(log->text, '\n', log->size);
    log_line line;
    cm_status status =
        read_line_before(log, newline ? (size_t)(newline - log->text) : log->size, &line, error);
    if (status == CM_INVALID || (status == CM_OK && !line.version))
        return fail(error, CM_INVALID,
                    "%s is not a log: a log is plain text, and opens with {\"" LOG_KEY
                    "\":%d,\"hash\":...}",
                    log->name, LOG_VERSION);
    return status;
}

static cm_status fail_wrong_map(const log_text *log, uint64_t last, uint64_t hash, cm_error *error)
{
    return fail(
        error, CM_INVALID,
        "%s is the log of another map, or of another state of this one: it ends at hash %016" PRIx64
        ", and the map's is %016" PRIx64,
        log->name, last, hash);
}

cm_status log_check_end(const log_text *log, uint64_t hash, log_line *last, cm_error *error)
{
    TRY(check_first_line(log, error));
    TRY(read_line_before(log, log->size, last, error));
    return last->hash == hash ? CM_OK : fail_wrong_map(log, last->hash, hash, error);
}

/* Whether the first line, from `text` on, has `key` in quotes among its first few bytes. */
static bool opens_with_key(const char *text, size_t size, const char *key)
{
    char opening[64] = "";
    if (size)
        memcpy(opening, text, MIN(size, sizeof opening - 1));
    char *found = strpbrk(opening, "{\n");
    return found && *found == '{' && (found = strpbrk(found, "\"\n")) && *found == '"' &&
           strncmp(found + 1, key, strlen(key)) == 0;
}

bool cm_text_is_log(const char *text, size_t size)
{
    return opens_with_key(text, size, LOG_KEY "\"");
}

/* ---- Runs whose maps were not saved ---- */

/* The tail that is only a torn line: a last one that has no end and cannot be read. */
static cm_status torn_tail(const log_text *log, log_tail *tail, cm_error *error)
{
    static const char opening[] = "{\"" LOG_KEY "\":";
    log_cursor cursor = {.log = log, .start = log->size};
    *tail = (log_tail){.start = log->size, .torn = log->size};
    if (!log->size || log->text[log->size - 1] == '\n')
        return CM_OK;
    cm_status status = cursor_close(&cursor, read_back(&cursor, error));
    /* One line of anything else is some other file, or a log that has lost its line ends. */
    bool torn_opening = memcmp(log->text, opening, MIN(log->size, sizeof opening - 1)) == 0 &&
                        !cursor.start && !memchr(log->text, '}', log->size);
    if (status == CM_INVALID && (cursor.start || torn_opening))
        tail->start = tail->torn = cursor.start;
    return status == CM_INVALID ? CM_OK : status;
}

/* Goes back over one run, to its `begin`, and adds it to the tail unless it was saved or has no
 * marks. The last run may have been killed. One before it was not, unless its map was saved after
 * all. */
static cm_status widen_tail(log_cursor *cursor, log_tail *tail, bool *widened, cm_error *error)
{
    size_t commits = tail->commits;
    TRY(read_back(cursor, error));
    bool sent = cursor->line.mark == CM_LOG_SENT;
    if (sent)
        TRY(read_back(cursor, error));
    for (; cursor->line.commit; commits++)
        TRY(read_back(cursor, error));
    *widened = cursor->line.mark == CM_LOG_BEGIN && (sent || tail->start == tail->torn);
    if (*widened)
        *tail = (log_tail){cursor->start, tail->torn, commits, sent};
    return CM_OK;
}

/* Looks without parsing, so that a log which has none is not read twice. */
static bool has_marks(const log_text *log, size_t end)
{
    log_cursor cursor = {.log = log, .start = end};
    while (cursor.start) {
        size_t stop = move_back(&cursor);
        if (opens_with_key(log->text + cursor.start, stop - cursor.start, "mark\""))
            return true;
    }
    return false;
}

/* With no saved map before them, piped runs are all that the log is for, and they stand. */
static cm_status find_unsaved(log_cursor *cursor, log_tail *tail, cm_error *error)
{
    log_tail killed = *tail;
    for (bool widened = true; widened;) {
        TRY(widen_tail(cursor, tail, &widened, error));
        killed = tail->sent ? killed : *tail;
    }
    if (cursor->line.version)
        *tail = killed;
    return CM_OK;
}

cm_status log_find_tail(const log_text *log, log_tail *tail, cm_error *error)
{
    TRY(torn_tail(log, tail, error));
    /* A mark after commits is begun only once their map is written. */
    if (opens_with_key(log->text + tail->torn, log->size - tail->torn, "m") ||
        (FAST_PATH(FAST_EARLY_OUTS) && !has_marks(log, tail->torn)))
        return CM_OK;
    log_cursor cursor = {.log = log, .start = tail->torn};
    cm_status status = cursor_close(&cursor, find_unsaved(&cursor, tail, error));
    return status == CM_NO_MEMORY ? status : CM_OK; /* replay names any damage when it gets there */
}

void log_report_tail(const log_text *log, const log_tail *tail, cm_notice_fn *notice, void *context)
{
    if (tail->torn < log->size)
        notify(notice, context, "%s:%zu: the last line is torn, and is left out", log->name,
               line_number(log, tail->torn));
    if (tail->commits)
        notify(notice, context, "%s:%zu: %s; leaving out its %zu commit%s", log->name,
               line_number(log, tail->start),
               tail->sent ? "a run sent its map to a pipe, and did not save it"
                          : "a run stopped before it saved the map",
               tail->commits, tail->commits == 1 ? "" : "s");
}

/* Widens the tail until what is before it ends at `hash`. */
static cm_status find_state(log_cursor *cursor, uint64_t hash, log_tail *tail, cm_error *error)
{
    log_line last;
    TRY(check_first_line(cursor->log, error));
    TRY(read_line_before(cursor->log, tail->torn, &last, error));
    for (bool widened, there = last.hash == hash; !there; there = cursor->line.hash == hash) {
        TRY(widen_tail(cursor, tail, &widened, error));
        if (!widened)
            return fail_wrong_map(cursor->log, last.hash, hash, error);
    }
    return CM_OK;
}

cm_status cm_log_recover(const char *text, size_t size, const char *name, const cm_map *map,
                         size_t *kept, cm_notice_fn *notice, void *context, cm_error *error)
{
    log_text log = {text, name ? name : "log", size};
    log_tail tail;
    TRY(torn_tail(&log, &tail, error));
    log_cursor cursor = {.log = &log, .start = tail.torn};
    cm_status status =
        tail.torn ? cursor_close(&cursor, find_state(&cursor, cm_map_hash(map), &tail, error))
                  : CM_OK;
    if (status != CM_OK && tail.torn < size)
        error_prefix(error, "%s:%zu: the last line is torn, and without it ", log.name,
                     line_number(&log, tail.torn));
    TRY(status);
    log_report_tail(&log, &tail, notice, context);
    *kept = tail.start;
    return CM_OK;
}

/* ---- Undo and redo ---- */

static bool is_kind(const log_line *line, const commit_kind *kind)
{
    const node *name = node_find(line->commit, "kind");
    return name && same_word(name->text, kind->name);
}

/* An undo reverses a commit or a redo, and a redo reverses an undo. Each of the wanted kind that
 * is met on the way has used one of those up, and a new commit leaves nothing to redo. */
static cm_status find_reversible(log_cursor *cursor, const commit_kind *wanted, bool *found,
                                 cm_error *error)
{
    size_t used = 0;
    while (!*found) {
        TRY(read_back(cursor, error));
        if (cursor->line.version)
            break;
        if (cursor->line.mark)
            continue;
        if (is_kind(&cursor->line, wanted))
            used++;
        else if (wanted == &redo_kind && !is_kind(&cursor->line, &undo_kind))
            break;
        else if (used)
            used--;
        else
            *found = true;
    }
    return CM_OK;
}

static cm_status reverse(const log_cursor *cursor, edit *edit)
{
    restore_arguments restore;
    log_line before;
    TRY(read_line_before(cursor->log, cursor->start, &before, edit->error));
    cm_status status = cursor->line.inverse
                           ? read_form(&(reader){"line", &edit->scratch, .error = edit->error},
                                       cursor->line.inverse, &restore_form, &restore)
                           : fail(edit->error, CM_INVALID, "this commit has no 'inverse'");
    const char *commit_file = edit->reader.name;
    edit->reader.name = "line";
    if (status == CM_OK)
        status = restore_kind.apply(edit, &restore);
    edit->reader.name = commit_file;
    if (status == CM_REFUSED || (status == CM_OK && cm_map_hash(edit->map) != before.hash))
        status = fail(edit->error, CM_INVALID,
                      "its 'inverse' does not lead to the hash of the line before");
    return blame_line(cursor, status, edit->error);
}

cm_status log_undo_or_redo(const log_text *log, const commit_kind *wanted, size_t *end, edit *edit,
                           bool *found)
{
    log_cursor cursor = {.log = log, .start = *end};
    *found = false;
    cm_status status = *end ? find_reversible(&cursor, wanted, found, edit->error) : CM_OK;
    if (status == CM_OK && *found)
        status = reverse(&cursor, edit);
    *end = cursor.start;
    return cursor_close(&cursor, status);
}
