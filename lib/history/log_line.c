#include "history/log_line.h"
#include "base/base64.h"
#include "commit/kinds.h"
#include "text/write.h"

#include <inttypes.h>
#include <stdlib.h>

static cm_status read_hash(const reader *reader, const node *given, void *value)
{
    if (strlen(given->text) != 16 || strspn(given->text, "0123456789abcdefABCDEF") != 16)
        return fail_at(reader, given, "a hash is 16 hexadecimal digits");
    *(uint64_t *)value = strtoull(given->text, NULL, 16);
    return CM_OK;
}

static void write_hash(writer *writer, const void *value)
{
    char text[17];
    (void)snprintf(text, sizeof text, "%016" PRIx64, *(const uint64_t *)value);
    write_string(writer, text);
}

static const char *check_line(const void *value)
{
    const log_line *line = value;
    return (line->version != 0) + (line->mark != 0) + (line->commit != NULL) == 1
               ? NULL
               : "a line of a log has one of 'commit', 'mark' and '" LOG_KEY "'";
}

static const custom_field hash_field = {read_hash, write_hash};
static const char *const mark_names[] = {"none", "begin", "saved", "sent", NULL};
static const field line_fields[] = {
    FIELD_AS(LOG_KEY, log_line, version, FIELD_INT, .min = 1, .max = INT32_MAX),
    FIELD(log_line, mark, FIELD_ENUM, .names = mark_names),
    FIELD(log_line, hash, FIELD_CUSTOM, REQUIRED, .custom = &hash_field),
    FIELD(log_line, no_collapse, FIELD_BOOL),
    FIELD(log_line, no_span, FIELD_BOOL),
    FIELD(log_line, commit, FIELD_NODE),
    FIELD(log_line, result, FIELD_NODE),
    FIELD(log_line, inverse, FIELD_NODE),
};
static const form log_line_form = {FORM("a line of a log", log_line, line_fields),
                                   .check = check_line};

cm_status read_log_line(const reader *reader, const node *given, log_line *line)
{
    /* The version comes first, since a later one may have keys that this one lacks. */
    const node *version = node_find(given, LOG_KEY);
    if (version)
        TRY(read_field(reader, version, &line_fields[0], &line->version));
    if (version && line->version > LOG_VERSION)
        return fail(reader->error, CM_UNSUPPORTED,
                    "%s: this is a log of version %d, and this release knows version %d",
                    reader->name, line->version, LOG_VERSION);
    return read_form(reader, given, &log_line_form, line);
}

static void write_delta(writer *writer, const char *key, const cm_buffer *delta)
{
    open_object(writer, key);
    write_key(writer, "packed");
    write_literal(writer, "\"");
    base64_write(&writer->out, delta->bytes, delta->size);
    out_char(&writer->out, '"');
    write_close(writer, '}');
}

cm_status write_log_line(cm_sink sink, const log_line *line, const log_entry *entry,
                         cm_error *error)
{
    writer writer;
    answer_start(&writer, sink);
    write_members(&writer, &log_line_form, line);
    if (entry) {
        write_key(&writer, "commit");
        commit_field.write(&writer, entry->commit);
        write_delta(&writer, "result", entry->result);
        write_delta(&writer, "inverse", entry->inverse);
    }
    return answer_finish(&writer, error);
}

/* A sink that measures JSON. */
typedef struct json_size {
    int depth, deepest;
    uint64_t nodes, bytes;
    bool quoted, escaped;
} json_size;

static int measure_json(void *context, const void *bytes, size_t size)
{
    json_size *measured = context;
    measured->bytes += size;
    for (const char *at = bytes, *end = at + size; at < end; at++) {
        bool opens = *at == '[' || *at == '{';
        if (!measured->quoted) {
            measured->depth += opens - (*at == ']' || *at == '}');
            measured->nodes += opens || *at == ',' || *at == ':';
        }
        measured->deepest = MAX(measured->deepest, measured->depth);
        measured->quoted ^= *at == '"' && !measured->escaped;
        measured->escaped = *at == '\\' && !measured->escaped;
    }
    return 0;
}

cm_status check_loggable(const log_entry *entry, uint64_t memory_limit, cm_error *error)
{
    enum {
        OWN_NODES = 24 /* of the line, round its commit */
    };
    json_size measured = {.depth = 1, .nodes = OWN_NODES};
    writer writer;
    writer_start(&writer, (cm_sink){measure_json, &measured}, false);
    commit_field.write(&writer, entry->commit);
    TRY(out_finish(&writer.out, error));
    if (measured.deepest > MAX_DEPTH)
        return fail(error, CM_LIMIT, "its line of the log would nest past the limit of %d levels",
                    MAX_DEPTH);
    measured.bytes += base64_length(entry->result->size) + base64_length(entry->inverse->size);
    return memory_check(document_most_memory(measured.nodes, measured.bytes), memory_limit,
                        "its line of the log", error);
}
