/* Names that people type, and other short texts. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/base.h"

/* Equal but for the case of an ASCII letter, which is one bit, whatever the locale. */
static inline bool same_letter(char a, char b)
{
    const int case_bit = 'a' - 'A', lower = a | case_bit;
    return lower == (b | case_bit) && (a == b || (lower >= 'a' && lower <= 'z'));
}

static inline bool same_word(const char *a, const char *b)
{
    for (; same_letter(*a, *b); a++, b++)
        if (!*a)
            return true;
    return false;
}

/* Whether a name can stand for a place. It may hold spaces, but not at its ends. */
bool is_label(const char *text);
/* Equal, where either may be NULL. */
bool same_text(const char *a, const char *b);
/* Adds what fits to the end of a string that has `size` bytes of room. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
/* For sorting an array of strings. */
int compare_texts(const void *a, const void *b);

/* The length of the byte order mark that a text starts with, or 0. */
size_t byte_order_mark(const char *text, size_t size);
/* Decodes one character and gives its length in bytes: 0 at the end, or if it is not UTF-8. */
size_t utf8_next(const char *text, uint32_t *code);
bool is_utf8(const char *text);
/* True of characters that a terminal or a line-based reader would act on. */
bool is_control(uint32_t code);

/* Finds the likeliest meaning of a mistyped word. Start from {.typed = word}. */
typedef struct guess {
    const char *typed, *best;
    size_t distance;
    char hint[128];
} guess;

void guess_offer(guess *guess, const char *candidate);
/* " (did you mean 'brick'?)", or "" if nothing offered was near. */
const char *guess_hint(guess *guess);

#endif
