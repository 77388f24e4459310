#include "base/words.h"

#include <stdarg.h>
#include <string.h>

enum {
    LONGEST_GUESS = 63
};

bool is_label(const char *text)
{
    return *text && *text != ' ' && text[strlen(text) - 1] != ' ' && !strpbrk(text, ",=:@");
}

bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void text_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

size_t utf8_next(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return *code != 0;
    if (*code < 0xC0 || *code > 0xF4)
        return 0;
    size_t length = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3Fu);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

bool is_utf8(const char *text)
{
    uint32_t code;
    size_t length = 1;
    for (; *text && length; text += length)
        length = (unsigned char)*text < 0x80 ? 1 : utf8_next(text, &code);
    return length > 0;
}

bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

/* Letters to add, drop, change or swap to turn `a` into `b`. Both are LONGEST_GUESS at most. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t change = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            size_t add_or_drop = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(change, add_or_drop);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(guess *guess, const char *candidate)
{
    size_t typed_length = strlen(guess->typed), length = strlen(candidate);
    if (typed_length > LONGEST_GUESS || length > LONGEST_GUESS)
        return;
    size_t distance = edit_distance(guess->typed, typed_length, candidate, length);
    bool near = distance <= (MAX(typed_length, length) + 1) / 3;
    if (near && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_hint(guess *guess)
{
    if (!guess->best)
        return "";
    (void)snprintf(guess->hint, sizeof guess->hint, " (did you mean '%s'?)", guess->best);
    return guess->hint;
}

size_t byte_order_mark(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
