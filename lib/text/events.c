#include "text/events.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

void events_start(events *events, const char *text, size_t size, const char *name)
{
    text = size ? text : "";
    *events = (struct events){.name = name, .rest.at = text, .end = text + size};
    events->rest.at += byte_order_mark(text, size);
}

/* ---- Pieces ---- */

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

/* A line ends with LF, CRLF or CR, as it does for libyaml. */
static const char *next_line(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    if (end - at >= 2 && at[0] == '\r' && at[1] == '\n')
        at++;
    return at < end ? at + 1 : end;
}

static bool starts_with(const char *at, const char *end, const char *start)
{
    return (size_t)(end - at) >= strlen(start) && memcmp(at, start, strlen(start)) == 0;
}

/* Whether nothing but a comment is left of the line. */
static bool ends_line(text_mark mark, const char *end)
{
    text_mark next = mark;
    skip_white_space(&next, end);
    return next.at == end || next.line > mark.line || (*next.at == '#' && next.at > mark.at);
}

/* Steps over white space, comments and lines that only part documents. */
static text_mark next_content(text_mark mark, const char *end)
{
    for (;; mark = (text_mark){next_line(mark.at, end), mark.line + 1, 0}) {
        skip_white_space(&mark, end);
        bool parts = !mark.column && starts_with(mark.at, end, "---") &&
                     ends_line((text_mark){mark.at + 3, 0, 0}, end);
        if (!parts && !starts_with(mark.at, end, "#"))
            return mark;
    }
}

/* A scalar is JSON only if it is the whole text: otherwise it may be the start of a YAML key. */
static bool start_json(events *events, text_mark first)
{
    json_reader trial = events->json = (json_reader){.next = first, .end = events->end};
    json_token token;
    while (!json_is_done(&trial))
        if (!json_next(&trial, &token))
            return false;
    bool is_scalar = token.start.at == first.at;
    if (!ends_line(trial.next, events->end) ||
        (is_scalar && next_content(trial.next, events->end).at < events->end))
        return false;
    events->rest = trial.next;
    events->state = IN_JSON;
    return true;
}

/* YAML that opens with a brace may come a mapping to a line, as JSON Lines do. It ends before a
 * line that opens with another, unless a comma, colon or bracket asks for a value. */
static void find_end_of_braces(events *events)
{
    for (char last = ','; events->rest.at < events->end;) {
        const char *first = events->rest.at, *next = next_line(first, events->end), *stop = next;
        while (first < stop && is_blank(*first))
            first++;
        while (first < stop && is_blank(stop[-1]))
            stop--;
        if (first < stop && *first == '{' && !strchr(",:[", last))
            break;
        if (first < stop && *first != '#')
            last = stop[-1];
        events->rest = (text_mark){next, events->rest.line + 1, 0};
    }
}

static cm_status start_yaml(events *events, text_mark first, cm_error *error)
{
    bool braced = *first.at == '{', in_flow = braced || *first.at == '[';
    events->piece = events->rest = in_flow ? first : events->rest;
    if (braced)
        find_end_of_braces(events);
    else
        events->rest.at = events->end;
    for (events->piece_end = events->rest.at; in_flow && is_blank(events->piece_end[-1]);)
        events->piece_end--; /* libyaml refuses a line of tabs */
    if (!yaml_parser_initialize(&events->parser))
        return fail_memory(error);
    yaml_parser_set_input_string(&events->parser, (const unsigned char *)events->piece.at,
                                 (size_t)(events->piece_end - events->piece.at));
    events->state = IN_YAML;
    return CM_OK;
}

/* ---- JSON ---- */

static cm_status next_json(events *events, cm_error *error)
{
    json_token token;
    parse_event *event = &events->event;
    (void)json_next(&events->json, &token);
    char first = *token.start.at;
    bool quoted = first == '"';
    *event = (parse_event){first == '{'                   ? PARSED_MAPPING
                           : first == '['                 ? PARSED_LIST
                           : first == '}' || first == ']' ? PARSED_CLOSE
                                                          : PARSED_SCALAR,
                           token.start.line + 1,
                           token.start.column + 1,
                           .text = token.start.at + quoted,
                           .size = token.size - (quoted ? 2 : 0),
                           .quoted = quoted};
    if (json_is_done(&events->json))
        events->state = BETWEEN_PIECES;
    if (!token.escaped)
        return CM_OK;
    if (!vec_reserve(&events->unescaped, token.size))
        return fail_memory(error);
    event->text = events->unescaped.items;
    if (json_unescape(&token, events->unescaped.items, &event->size))
        return CM_OK;
    return fail(error, CM_INVALID, "%s:%u:%u: invalid Unicode: this has half of a surrogate pair",
                events->name, event->line, event->column);
}

/* ---- YAML ---- */

static uint32_t mark_column(const events *events, yaml_mark_t mark)
{
    return (uint32_t)((mark.line ? 0 : events->piece.column) + mark.column + 1);
}

/* libyaml's words for these slips do not name them. Gives the last one up to a line, or "". */
static const char *likely_slip(const events *events, size_t last_line)
{
    const char *slip = "", *at = events->piece.at, *end = events->piece_end;
    for (size_t line = 0; line <= last_line && at < end; line++) {
        const char *next = next_line(at, end);
        for (; at < next && is_blank(*at); at++)
            if (*at == '\t' && line == last_line && !strchr("{[", *events->piece.at))
                slip = "; indent with spaces, not tabs";
        if (starts_with(at, next, "//"))
            slip = "; a comment starts with #, not //";
        if (starts_with(at, next, "```"))
            slip = "; take out the ``` lines";
        for (; at < next; at++)
            if (starts_with(at, next, ":" NO_BREAK_SPACE))
                slip = "; a colon is followed by a no-break space";
    }
    return slip;
}

static cm_status syntax_error(const events *events, cm_error *error)
{
    const yaml_parser_t *parser = &events->parser;
    size_t line = events->piece.line + 1, size = (size_t)(events->piece_end - events->piece.at);
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return fail_memory(error);
    if (parser->error == YAML_READER_ERROR) {
        if (starts_with(events->piece.at, events->piece_end, "CMAP"))
            return fail(error, CM_INVALID,
                        "%s: this is a map file, where YAML or JSON was expected", events->name);
        for (size_t i = 0; i < parser->problem_offset && i < size; i++)
            line += events->piece.at[i] == '\n';
        return fail(error, CM_INVALID, "%s:%zu: this is not UTF-8 text: %s", events->name, line,
                    parser->problem);
    }
    char context[128] = "";
    if (parser->context)
        (void)snprintf(context, sizeof context, " (%s that starts on line %zu)", parser->context,
                       line + parser->context_mark.line);
    /* Something left open to the very end is blamed where it opened. */
    yaml_mark_t mark = parser->problem_mark;
    if (parser->context && mark.index >= size)
        mark = parser->context_mark;
    return fail(error, CM_INVALID, "%s:%zu:%zu: malformed YAML or JSON: %s%s%s", events->name,
                line + mark.line, (size_t)mark_column(events, mark), parser->problem, context,
                likely_slip(events, parser->problem_mark.line));
}

static void take_scalar(const yaml_event_t *yaml, parse_event *event)
{
    const char *tag = (const char *)yaml->data.scalar.tag;
    yaml_scalar_style_t style = yaml->data.scalar.style;
    bool typed = same_text(tag, YAML_INT_TAG) || same_text(tag, YAML_FLOAT_TAG) ||
                 same_text(tag, YAML_BOOL_TAG) || same_text(tag, YAML_NULL_TAG);
    event->kind = PARSED_SCALAR;
    event->anchor = (const char *)yaml->data.scalar.anchor;
    event->text = (const char *)yaml->data.scalar.value;
    event->size = yaml->data.scalar.length;
    event->quoted = (style != YAML_PLAIN_SCALAR_STYLE && !typed) || same_text(tag, YAML_STR_TAG) ||
                    same_text(tag, "!");
    event->block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
}

static void end_yaml(events *events)
{
    yaml_event_delete(&events->yaml);
    if (events->state == IN_YAML)
        yaml_parser_delete(&events->parser);
    events->state = BETWEEN_PIECES;
}

/* Leaves the event's kind at PARSED_ALL for those of streams and documents. */
static cm_status next_yaml(events *events, cm_error *error)
{
    yaml_event_t *yaml = &events->yaml;
    parse_event *event = &events->event;
    yaml_event_delete(yaml);
    if (!yaml_parser_parse(&events->parser, yaml))
        return syntax_error(events, error);
    event->line = (uint32_t)(events->piece.line + yaml->start_mark.line + 1);
    event->column = mark_column(events, yaml->start_mark);
    if (yaml->type == YAML_SCALAR_EVENT) {
        take_scalar(yaml, event);
    } else if (yaml->type == YAML_ALIAS_EVENT) {
        event->kind = PARSED_ALIAS;
        event->anchor = (const char *)yaml->data.alias.anchor;
    } else if (yaml->type == YAML_MAPPING_START_EVENT) {
        event->kind = PARSED_MAPPING;
        event->anchor = (const char *)yaml->data.mapping_start.anchor;
    } else if (yaml->type == YAML_SEQUENCE_START_EVENT) {
        event->kind = PARSED_LIST;
        event->anchor = (const char *)yaml->data.sequence_start.anchor;
    } else if (yaml->type == YAML_MAPPING_END_EVENT || yaml->type == YAML_SEQUENCE_END_EVENT) {
        event->kind = PARSED_CLOSE;
    } else if (yaml->type == YAML_STREAM_END_EVENT || yaml->type == YAML_NO_EVENT) {
        end_yaml(events);
    }
    return CM_OK;
}

/* ---- Either ---- */

cm_status events_next(events *events, cm_error *error)
{
    for (events->event = (parse_event){.kind = PARSED_ALL}; events->event.kind == PARSED_ALL;) {
        if (events->state == BETWEEN_PIECES) {
            text_mark first = next_content(events->rest, events->end);
            if (first.at == events->end)
                break;
            if (!start_json(events, first))
                TRY(start_yaml(events, first, error));
        }
        TRY((events->state == IN_JSON ? next_json : next_yaml)(events, error));
    }
    return CM_OK;
}

void events_stop(events *events)
{
    end_yaml(events);
    free(events->unescaped.items);
}
