#include "text/event_parser.h"
#include "base/words.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

void event_parser_start(event_parser *parser, const char *text, size_t size, const char *name)
{
    text = size ? text : "";
    *parser = (event_parser){.name = name, .rest.at = text, .end = text + size};
    parser->rest.at += byte_order_mark(text, size);
}

/* ---- Segments ---- */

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

/* Reads the value ahead once, to learn whether it is JSON. A scalar is so only if it is the whole
 * text: otherwise it may be the start of a YAML key. */
static bool start_json(event_parser *parser, text_mark first)
{
    json_parser lookahead = parser->json = (json_parser){.next = first, .end = parser->end};
    json_token token;
    while (!json_is_done(&lookahead))
        if (!json_next(&lookahead, &token))
            return false;
    bool is_scalar = token.start.at == first.at;
    if (!ends_line(lookahead.next, parser->end) ||
        (is_scalar && next_content(lookahead.next, parser->end).at < parser->end))
        return false;
    parser->rest = lookahead.next;
    parser->state = IN_JSON;
    return true;
}

/* YAML that opens with a brace may come a mapping to a line, as JSON Lines do. It ends before a
 * line that opens with another, unless a comma, colon or bracket asks for a value. */
static void find_end_of_braces(event_parser *parser)
{
    for (char last = ','; parser->rest.at < parser->end;) {
        const char *first = parser->rest.at, *next = next_line(first, parser->end), *stop = next;
        while (first < stop && is_blank(*first))
            first++;
        while (first < stop && is_blank(stop[-1]))
            stop--;
        if (first < stop && *first == '{' && !strchr(",:[", last))
            break;
        if (first < stop && *first != '#')
            last = stop[-1];
        parser->rest = (text_mark){next, parser->rest.line + 1, 0};
    }
}

static cm_status start_yaml(event_parser *parser, text_mark first, cm_error *error)
{
    bool braced = *first.at == '{', in_flow = braced || *first.at == '[';
    parser->segment = parser->rest = in_flow ? first : parser->rest;
    if (braced)
        find_end_of_braces(parser);
    else
        parser->rest.at = parser->end;
    for (parser->segment_end = parser->rest.at; in_flow && is_blank(parser->segment_end[-1]);)
        parser->segment_end--; /* libyaml refuses a line of tabs */
    if (!yaml_parser_initialize(&parser->libyaml))
        return fail_memory(error);
    yaml_parser_set_input_string(&parser->libyaml, (const unsigned char *)parser->segment.at,
                                 (size_t)(parser->segment_end - parser->segment.at));
    parser->state = IN_YAML;
    return CM_OK;
}

/* ---- JSON ---- */

static cm_status next_json(event_parser *parser, cm_error *error)
{
    json_token token;
    parse_event *event = &parser->event;
    bool scanned = json_next(&parser->json, &token);
    ASSERT(scanned); /* start_json has read it once */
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
    if (json_is_done(&parser->json))
        parser->state = BETWEEN_SEGMENTS;
    if (!token.escaped)
        return CM_OK;
    if (!vec_reserve(&parser->unescaped, token.size))
        return fail_memory(error);
    event->text = parser->unescaped.items;
    if (json_unescape(&token, parser->unescaped.items, &event->size))
        return CM_OK;
    return fail(error, CM_INVALID, "%s:%u:%u: invalid Unicode: this has half of a surrogate pair",
                parser->name, event->line, event->column);
}

/* ---- YAML ---- */

static uint32_t mark_column(const event_parser *parser, yaml_mark_t mark)
{
    return (uint32_t)((mark.line ? 0 : parser->segment.column) + mark.column + 1);
}

/* libyaml's words for these mistakes do not name them. Gives the last one up to a line, or "". */
static const char *likely_mistake(const event_parser *parser, size_t last_line)
{
    const char *mistake = "", *at = parser->segment.at, *end = parser->segment_end;
    for (size_t line = 0; line <= last_line && at < end; line++) {
        const char *next = next_line(at, end);
        for (; at < next && is_blank(*at); at++)
            if (*at == '\t' && line == last_line && !strchr("{[", *parser->segment.at))
                mistake = "; indent with spaces, not tabs";
        if (starts_with(at, next, "//"))
            mistake = "; a comment starts with #, not //";
        if (starts_with(at, next, "```"))
            mistake = "; take out the ``` lines";
        for (; at < next; at++)
            if (starts_with(at, next, ":" NO_BREAK_SPACE))
                mistake = "; a colon is followed by a no-break space";
    }
    return mistake;
}

static cm_status syntax_error(const event_parser *parser, cm_error *error)
{
    const yaml_parser_t *libyaml = &parser->libyaml;
    size_t line = parser->segment.line + 1,
           size = (size_t)(parser->segment_end - parser->segment.at);
    if (libyaml->error == YAML_MEMORY_ERROR || !libyaml->problem)
        return fail_memory(error);
    if (libyaml->error == YAML_READER_ERROR) {
        if (starts_with(parser->segment.at, parser->segment_end, "CMAP"))
            return fail(error, CM_INVALID,
                        "%s: this is a map file, where YAML or JSON was expected", parser->name);
        for (size_t i = 0; i < libyaml->problem_offset && i < size; i++)
            line += parser->segment.at[i] == '\n';
        return fail(error, CM_INVALID, "%s:%zu: this is not UTF-8 text: %s", parser->name, line,
                    libyaml->problem);
    }
    char context[128] = "";
    if (libyaml->context)
        (void)snprintf(context, sizeof context, " (%s that starts on line %zu)", libyaml->context,
                       line + libyaml->context_mark.line);
    /* Something left open to the very end is blamed where it opened. */
    yaml_mark_t mark = libyaml->problem_mark;
    if (libyaml->context && mark.index >= size)
        mark = libyaml->context_mark;
    return fail(error, CM_INVALID, "%s:%zu:%zu: malformed YAML or JSON: %s%s%s", parser->name,
                line + mark.line, (size_t)mark_column(parser, mark), libyaml->problem, context,
                likely_mistake(parser, libyaml->problem_mark.line));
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

static void end_yaml(event_parser *parser)
{
    yaml_event_delete(&parser->yaml);
    if (parser->state == IN_YAML)
        yaml_parser_delete(&parser->libyaml);
    parser->state = BETWEEN_SEGMENTS;
}

/* Leaves the event's kind at PARSED_ALL for those of streams and documents. */
static cm_status next_yaml(event_parser *parser, cm_error *error)
{
    yaml_event_t *yaml = &parser->yaml;
    parse_event *event = &parser->event;
    yaml_event_delete(yaml);
    if (!yaml_parser_parse(&parser->libyaml, yaml))
        return syntax_error(parser, error);
    event->line = (uint32_t)(parser->segment.line + yaml->start_mark.line + 1);
    event->column = mark_column(parser, yaml->start_mark);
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
        end_yaml(parser);
    }
    return CM_OK;
}

/* ---- Either ---- */

cm_status event_parser_next(event_parser *parser, cm_error *error)
{
    for (parser->event = (parse_event){.kind = PARSED_ALL}; parser->event.kind == PARSED_ALL;) {
        if (parser->state == BETWEEN_SEGMENTS) {
            text_mark first = next_content(parser->rest, parser->end);
            if (first.at == parser->end)
                break;
            if (!start_json(parser, first))
                TRY(start_yaml(parser, first, error));
        }
        TRY((parser->state == IN_JSON ? next_json : next_yaml)(parser, error));
    }
    return CM_OK;
}

void event_parser_stop(event_parser *parser)
{
    end_yaml(parser);
    cm_free(parser->unescaped.items);
}
