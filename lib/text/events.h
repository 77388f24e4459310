/* Parsing events from a text of several pieces: JSON values one after another, and YAML, which
 * libyaml reads. */
#ifndef TEXT_EVENTS_H
#define TEXT_EVENTS_H

#include "base/vec.h"
#include "text/json_reader.h"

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

typedef struct events {
    const char *name;
    text_mark piece, rest; /* where the piece in hand starts, and where what is left does */
    const char *piece_end, *end;
    enum {
        BETWEEN_PIECES,
        IN_JSON,
        IN_YAML
    } state;
    json_reader json;
    VEC(char) unescaped;
    yaml_parser_t parser;
    yaml_event_t yaml;
    parse_event event;
} events;

void events_start(events *events, const char *text, size_t size, const char *name);
/* Moves `event` on. */
cm_status events_next(events *events, cm_error *error);
void events_stop(events *events);

#endif
