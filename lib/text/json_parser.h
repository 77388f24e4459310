/* A pull parser for the JSON of RFC 8259. JSON is nearly YAML, but libyaml refuses or changes some
 * of it. */
#ifndef TEXT_JSON_PARSER_H
#define TEXT_JSON_PARSER_H

#include "base/base.h"

enum {
    MAX_DEPTH = 64 /* of any document, and of templates within templates */
};

/* A position in a text. Lines and columns count from 0, and a column is a character. */
typedef struct text_mark {
    const char *at;
    uint32_t line, column;
} text_mark;

typedef struct json_token {
    text_mark start; /* its first character tells what it is */
    size_t size;     /* bytes, quotes included */
    bool escaped;    /* a string with a backslash in it */
} json_token;

/* Start from {.next, .end}. */
typedef struct json_parser {
    text_mark next;
    const char *end;
    enum {
        JSON_WANTS_VALUE,
        JSON_HAS_OPENED,
        JSON_HAS_KEY,
        JSON_HAS_VALUE
    } state;
    int depth;
    char closers[MAX_DEPTH];
} json_parser;

/* Steps over spaces, tabs and line ends. */
void skip_white_space(text_mark *mark, const char *end);
/* Reads a bracket, key or scalar. False if the text is not JSON, or nests too deep. */
bool json_next(json_parser *parser, json_token *token);

static inline bool json_is_done(const json_parser *parser)
{
    return !parser->depth && parser->state == JSON_HAS_VALUE;
}

/* Writes a string's text, which is shorter than its token. False for half a surrogate pair. */
bool json_unescape(const json_token *string, char *text, size_t *size);

#endif
