#include "text/json_parser.h"
#include "base/canonical_json.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

static const char escapes[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

void skip_white_space(text_mark *mark, const char *end)
{
    for (; mark->at < end; mark->at++) {
        if (*mark->at == ' ' || *mark->at == '\t')
            mark->column++;
        else if (*mark->at != '\n' && *mark->at != '\r')
            return;
        else if (*mark->at == '\n' || mark->at + 1 == end || mark->at[1] != '\n')
            *mark = (text_mark){mark->at, mark->line + 1, 0};
    }
}

/* ---- Tokens ---- */

/* The value of the \uXXXX at `at`; -1 if that is not one. */
static long code_unit(const char *at, const char *end)
{
    char digits[5] = "";
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Of an escape or a character past ASCII; 0 if it is malformed. */
static size_t sequence_size(const char *at, const char *end)
{
    char character[5] = "";
    uint32_t code;
    if (*at == '\\')
        return code_unit(at, end) >= 0                           ? 6
               : end - at > 1 && at[1] && strchr(escapes, at[1]) ? 2
                                                                 : 0;
    memcpy(character, at, MIN((size_t)(end - at), 4U));
    return utf8_next(character, &code);
}

static bool scan_string(json_parser *parser, json_token *token)
{
    const char *at = token->start.at + 1;
    size_t size = 1, uncounted = 0; /* bytes that start no character */
    for (; size && at < parser->end && *at != '"'; at += size) {
        unsigned char first = (unsigned char)*at;
        size = first < ' ' ? 0 : first == '\\' || first > 0x7F ? sequence_size(at, parser->end) : 1;
        token->escaped |= first == '\\';
        uncounted += first > 0x7F ? size - 1 : 0;
    }
    token->size = (size_t)(at + 1 - token->start.at);
    parser->next.column -= (uint32_t)uncounted;
    return size && at < parser->end;
}

static bool scan_value(json_parser *parser, json_token *token)
{
    static const char *const words[] = {"true", "false", "null"};
    const char *at = token->start.at;
    parser->state = JSON_HAS_VALUE;
    if (*at == '"')
        return scan_string(parser, token);
    if (*at == '{' || *at == '[') {
        if (parser->depth == MAX_DEPTH)
            return false;
        parser->closers[parser->depth++] = *at == '{' ? '}' : ']';
        parser->state = JSON_HAS_OPENED;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        token->size = strlen(words[i]);
        if ((size_t)(parser->end - at) >= token->size && memcmp(at, words[i], token->size) == 0)
            return true;
    }
    token->size = json_number_size(at, parser->end);
    return token->size > 0;
}

/* Moves on to the next character that is not white space; false at the end. */
static bool step_over(json_parser *parser, size_t size)
{
    parser->next.at += size;
    parser->next.column += (uint32_t)size;
    skip_white_space(&parser->next, parser->end);
    return parser->next.at < parser->end;
}

static bool scan_token(json_parser *parser, json_token *token)
{
    int closer = parser->depth ? parser->closers[parser->depth - 1] : 0;
    bool has_key = parser->state == JSON_HAS_KEY;
    bool closes = closer && !has_key && *parser->next.at == closer;
    if (!closes && (has_key || parser->state == JSON_HAS_VALUE) &&
        (*parser->next.at != (has_key ? ':' : ',') || !step_over(parser, 1)))
        return false;
    *token = (json_token){parser->next, 1, false};
    if (closes) {
        parser->depth--;
        parser->state = JSON_HAS_VALUE;
        return true;
    }
    if (closer != '}' || has_key)
        return scan_value(parser, token);
    parser->state = JSON_HAS_KEY;
    return *parser->next.at == '"' && scan_string(parser, token);
}

bool json_next(json_parser *parser, json_token *token)
{
    if (!step_over(parser, 0) || !scan_token(parser, token))
        return false;
    parser->next.at += token->size;
    parser->next.column += (uint32_t)token->size;
    return true;
}

/* ---- Strings ---- */

static char *put_utf8(char *to, long code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

bool json_unescape(const json_token *string, char *text, size_t *size)
{
    ASSERT(*string->start.at == '"' && string->size >= 2);
    const char *at = string->start.at + 1, *end = at + string->size - 2;
    char *to = text;
    while (at < end) {
        long code = code_unit(at, end);
        if (code < 0) {
            *to++ = (char)(*at == '\\' ? escaped[strchr(escapes, *++at) - escapes] : *at);
            at++;
            continue;
        }
        at += 6;
        if (code >> 10 == 0xD800 >> 10 && code_unit(at, end) / 0x400 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit(at, end) & 0x3FF));
            at += 6;
        } else if (code >> 11 == 0xD800 >> 11) {
            return false;
        }
        to = put_utf8(to, code);
    }
    *size = (size_t)(to - text);
    return true;
}
