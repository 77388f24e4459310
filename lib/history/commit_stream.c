/* Commits one after another, from JSON Lines, YAML or a log. */
#include "commit/kinds.h"
#include "history/log_reader.h"

struct cm_stream {
    document *document;
    log_text text;
    bool failed;
    cm_notice_fn *notice;
    void *notice_context;
    /* Of a log. */
    log_tail tail;
    int32_t version; /* 0 until its first line is read */
    uint64_t hash;   /* after the last commit read */
};

cm_status cm_stream_new(const char *text, size_t size, const char *name, cm_stream **stream,
                        cm_error *error)
{
    cm_stream made = {.text = {text, name ? name : "stream", size},
                      .tail = {.start = size, .torn = size}};
    *stream = NULL;
    if (cm_text_is_log(text, size))
        TRY(log_find_tail(&made.text, &made.tail, error));
    TRY(document_open(text, made.tail.start, made.text.name, &made.document, error));
    *stream = cm_malloc(sizeof made);
    if (!*stream) {
        document_close(made.document);
        return fail_memory(error);
    }
    **stream = made;
    return CM_OK;
}

void cm_stream_set_notice(cm_stream *stream, cm_notice_fn *notice, void *context)
{
    stream->notice = notice;
    stream->notice_context = context;
}

static cm_status read_logged(const cm_stream *stream, const log_line *line, cm_commit *commit,
                             cm_error *error)
{
    commit->logged = (struct logged){
        true,         line->no_collapse, line->no_span,
        stream->hash, line->hash,        .is_version_1 = stream->version == 1 && !line->result};
    if (!line->result)
        return CM_OK;
    restore_arguments *result = arena_zeroed(&commit->arena, 1, sizeof *result);
    commit->logged.result = result;
    return result ? read_form(&(reader){commit->name, &commit->arena, .error = error}, line->result,
                              &restore_form, result)
                  : fail_memory(error);
}

/* Leaves `*commit` NULL for a line that holds none. */
static cm_status take_log_line(cm_stream *stream, const node *given, cm_commit **commit,
                               cm_error *error)
{
    log_line line;
    arena arena = {0};
    cm_status status =
        read_log_line(&(reader){stream->text.name, &arena, .error = error}, given, &line);
    arena_free(&arena);
    TRY(status);
    if (line.commit) {
        TRY(commit_from_node(line.commit, stream->text.name, commit, error));
        status = commit_finish(read_logged(stream, &line, *commit, error), commit);
    }
    stream->hash = line.mark ? stream->hash : line.hash;
    stream->version = line.version ? line.version : stream->version;
    return status;
}

cm_status cm_stream_next(cm_stream *stream, cm_commit **commit, cm_error *error)
{
    const node *next;
    *commit = NULL;
    if (stream->failed)
        return fail(error, CM_INVALID, "%s: nothing can be read after malformed text",
                    stream->text.name);
    while (!*commit) {
        cm_status status = document_next(stream->document, &next, error);
        stream->failed = status != CM_OK;
        TRY(status);
        if (!next) {
            log_report_tail(&stream->text, &stream->tail, stream->notice, stream->notice_context);
            stream->notice = NULL;
            break;
        }
        TRY(stream->version || node_find(next, LOG_KEY)
                ? take_log_line(stream, next, commit, error)
                : commit_from_node(next, stream->text.name, commit, error));
    }
    return CM_OK;
}

void cm_stream_free(cm_stream *stream)
{
    if (stream)
        document_close(stream->document);
    cm_free(stream);
}

/* The word could also be spelt with an escape, or in UTF-16, so those count too. */
size_t cm_text_most_undos(const char *text, size_t size)
{
    size_t count = 0;
    uint32_t letters = 0;
    for (size_t i = 0; i < size; i++) {
        letters = letters << 8 | (uint8_t)text[i] | 0x20; /* in lower case */
        count += letters == ('u' << 24 | 'n' << 16 | 'd' << 8 | 'o') || text[i] == '\\' || !text[i];
    }
    return count;
}
