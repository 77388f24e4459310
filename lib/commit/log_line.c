#include "commit/log_line.h"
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
static const char *const mark_names[] = {"none", "begin", "saved", NULL};
static const field line_fields[] = {
    FIELD_AS(LOG_KEY, log_line, version, FIELD_INT, .min = 1, .max = INT32_MAX),
    FIELD(log_line, mark, FIELD_ENUM, .names = mark_names),
    FIELD(log_line, hash, FIELD_CUSTOM, REQUIRED, .custom = &hash_field),
    FIELD(log_line, no_collapse, FIELD_BOOL),
    FIELD(log_line, no_span, FIELD_BOOL),
    FIELD(log_line, commit, FIELD_NODE),
    FIELD(log_line, inverse, FIELD_NODE),
};
const form log_line_form = {FORM("a line of a log", log_line, line_fields), .check = check_line};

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

/* A sink that follows the nesting of JSON. */
typedef struct gauge {
    int depth, deepest;
    bool quoted, escaped;
} gauge;

static int gauge_nesting(void *context, const void *bytes, size_t size)
{
    gauge *gauge = context;
    for (const char *at = bytes, *end = at + size; at < end; at++) {
        if (!gauge->quoted)
            gauge->depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        gauge->deepest = MAX(gauge->deepest, gauge->depth);
        gauge->quoted ^= *at == '"' && !gauge->escaped;
        gauge->escaped = *at == '\\' && !gauge->escaped;
    }
    return 0;
}

cm_status check_loggable(const commit *commit, cm_error *error)
{
    gauge gauge = {.depth = 1};
    writer writer;
    writer_start(&writer, (cm_sink){gauge_nesting, &gauge}, false);
    commit_field.write(&writer, commit);
    TRY(out_finish(&writer.out, error));
    if (gauge.deepest > MAX_DEPTH)
        return fail(error, CM_LIMIT, "its line of the log would nest past the limit of %d levels",
                    MAX_DEPTH);
    return CM_OK;
}
