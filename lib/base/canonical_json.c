/* Each past_ function steps over one part of a text, and gives NULL if it is not there. */
#include "base/canonical_json.h"
#include "base/hash.h"
#include "base/keymap.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 56,      /* leaves room for a dump or a log round it */
    LONGEST_KEY = 1000 /* bytes as written; YAML looks 1,024 characters ahead for a colon */
};

typedef struct checker {
    const char *start;
    keymap keys;      /* hashes of the keys so far, each mixed with the place of its object */
    cm_status status; /* why the last step gave NULL, if not for its syntax */
    cm_error *error;
} checker;

static const char *past_digits(const char *text, const char *end)
{
    const char *at = text;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at > text ? at : NULL;
}

static bool is_at(const char *text, const char *end, char one, char other)
{
    return text && text < end && (*text == one || *text == other);
}

size_t json_number_size(const char *text, const char *end)
{
    const char *at = text + is_at(text, end, '-', '-');
    at = is_at(at, end, '0', '0') ? at + 1 : past_digits(at, end);
    if (is_at(at, end, '.', '.'))
        at = past_digits(at + 1, end);
    if (is_at(at, end, 'e', 'E'))
        at = past_digits(at + 1 + is_at(at + 1, end, '+', '-'), end);
    return at ? (size_t)(at - text) : 0;
}

static const char *past_number(const char *text)
{
    size_t size = json_number_size(text, text + strspn(text, "0123456789+-.eE"));
    return size ? text + size : NULL;
}

bool is_json_number(const char *text)
{
    text = past_number(text);
    return text && !*text;
}

bool json_escapes(unsigned long code)
{
    return is_control((uint32_t)code) || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

/* `text` follows a backslash. */
static const char *past_escape(const char *text)
{
    char digits[5] = "";
    if (*text == '"' || *text == '\\' || *text == 'n')
        return text + 1;
    if (*text != 'u' || strspn(text + 1, "0123456789abcdef") < 4)
        return NULL;
    memcpy(digits, text + 1, 4);
    unsigned long code = strtoul(digits, NULL, 16);
    return code && code != '\n' && json_escapes(code) ? text + 5 : NULL;
}

static const char *past_string(const char *text)
{
    if (*text++ != '"')
        return NULL;
    while (text && *text != '"') {
        uint32_t code;
        size_t length = *text ? utf8_next(text, &code) : 0;
        if (!length || json_escapes(code))
            return NULL;
        text = code == '\\' ? past_escape(text + 1) : text + length;
    }
    return text ? text + 1 : NULL;
}

static const char *past_scalar(const char *text)
{
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strncmp(text, words[i], strlen(words[i])) == 0)
            return text + strlen(words[i]);
    return *text == '"' ? past_string(text) : past_number(text);
}

static const char *past_key(checker *checker, const char *object, const char *key)
{
    const char *end = past_string(key);
    if (!end || *end != ':')
        return NULL;
    int length = (int)MIN(end - key - 2, LONGEST_KEY + 1);
    uint64_t hash = hash_add(0, (uint64_t)(object - checker->start));
    for (int i = 1; i <= length; i++)
        hash = hash_add(hash, (unsigned char)key[i]);
    if (length > LONGEST_KEY)
        checker->status =
            fail(checker->error, CM_LIMIT, "has a key past the limit of %d bytes", LONGEST_KEY);
    else if (keymap_get(&checker->keys, hash) != KEYMAP_ABSENT)
        checker->status =
            fail(checker->error, CM_INVALID, "has the key '%.*s' twice", length, key + 1);
    else if (!keymap_put(&checker->keys, hash, 0))
        checker->status = fail_memory(checker->error);
    return checker->status == CM_OK ? end + 1 : NULL;
}

static const char *past_value(checker *checker, const char *text, int depth)
{
    const char *opening = text;
    if (*text != '[' && *text != '{')
        return past_scalar(text);
    if (depth == DEEPEST) {
        checker->status =
            fail(checker->error, CM_LIMIT, "is nested past the limit of %d levels", DEEPEST);
        return NULL;
    }
    char close = *text == '[' ? ']' : '}';
    if (text[1] == close)
        return text + 2;
    do {
        text = close == '}' ? past_key(checker, opening, text + 1) : text + 1;
        text = text ? past_value(checker, text, depth + 1) : NULL;
    } while (text && *text == ',');
    return text && *text == close ? text + 1 : NULL;
}

cm_status check_stored_json(const char *text, cm_error *error)
{
    checker checker = {.start = text, .error = error};
    const char *end = past_value(&checker, text, 0);
    keymap_free(&checker.keys);
    TRY(checker.status);
    if (!end || *end)
        return fail(error, CM_INVALID, "is not compact JSON");
    return strcmp(text, "null") == 0 ? fail(error, CM_INVALID, "must not be null") : CM_OK;
}
