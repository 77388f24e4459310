/* A pull parser that gives the same events for JSON and YAML. A text is a run of segments, each of
 * which is one JSON value, or else YAML, which libyaml reads. */
#ifndef TEXT_EVENT_PARSER_H
#define TEXT_EVENT_PARSER_H

#include "base/vec.h"
#include "text/json_parser.h"

#include <yaml.h>

typedef enum parse_event_kind {
    PARSED_ALL,
    PARSED_SCALAR,
    PARSED_ALIAS,
    PARSED_LIST,
    PARSED_MAPPING,
    PARSED_CLOSE /* of either */
} parse_event_kind;

/* What it points to lasts until the next. */
typedef struct parse_event {
    parse_event_kind kind;
    uint32_t line, column; /* from 1 */
    const char *anchor;    /* that it has or, for an alias, names; or NULL */
    const char *text;      /* a scalar's, with no NUL after it */
    size_t size;
    bool quoted, block; /* as in a node */
} parse_event;

typedef struct event_parser {
    const char *name;
    text_mark segment, rest; /* where the segment in hand starts, and where what is left does */
    const char *segment_end, *end;
    enum {
        BETWEEN_SEGMENTS,
        IN_JSON,
        IN_YAML
    } state;
    json_parser json;
    VEC(char) unescaped;
    yaml_parser_t libyaml;
    yaml_event_t yaml;
    parse_event event;
} event_parser;

void event_parser_start(event_parser *parser, const char *text, size_t size, const char *name);
/* Moves `event` on. */
cm_status event_parser_next(event_parser *parser, cm_error *error);
void event_parser_stop(event_parser *parser);

#endif
