#include "base/number.h"
#include "base/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A game may have set a locale with a decimal comma, so printf's point is never kept, and strtod is
 * never given one. */

#if defined __MINGW32__ && !defined _UCRT && !__USE_MINGW_ANSI_STDIO
#error "msvcrt.dll misrounds numbers and lacks C99's formats: leave __USE_MINGW_ANSI_STDIO on"
#endif

enum {
    DECIDING_DIGITS = 768 /* the most that a number halfway between two doubles has */
};

/* Spells `units` / 10^decimals. */
static number_text decimal_text(int64_t units, int decimals)
{
    number_text number;
    char reversed[24], *to = number.text;
    int count = 0;
    for (uint64_t rest = (uint64_t)llabs(units); rest || count <= decimals; rest /= 10)
        reversed[count++] = (char)('0' + rest % 10);
    if (units < 0)
        *to++ = '-';
    while (count--) {
        *to++ = reversed[count];
        if (count == decimals && count > 0)
            *to++ = '.';
    }
    *to = '\0';
    return number;
}

static bool reads_back(double read, double value, bool as_float)
{
    return as_float ? (float)read == (float)value : read == value;
}

/* As "%.*g" does in the C locale. */
static number_text general_text(double value, int digits)
{
    char local[64];
    number_text number;
    char *to = number.text;
    (void)snprintf(local, sizeof local, "%.*g", digits, value);
    for (const char *from = local; *from; from++)
        if (strchr("0123456789e+-", *from))
            *to++ = *from;
        else if (to > number.text && to[-1] != '.') /* a point may be several bytes */
            *to++ = '.';
    *to = '\0';
    return number;
}

static number_text shortest_text(double value, bool as_float)
{
    /* Nearly every height has few decimals, and this is many times faster than printf. */
    double scale = 1;
    for (int decimals = 0; decimals <= 9 && fabs(value) * scale < 1e15; decimals++) {
        double units = round(value * scale);
        if (reads_back(units / scale, value, as_float))
            return decimal_text((int64_t)units, decimals);
        scale *= 10;
    }
    if (!isfinite(value))
        return isnan(value) ? (number_text){"nan"}
               : value < 0  ? (number_text){"-inf"}
                            : (number_text){"inf"};
    for (int digits = 1;; digits++) {
        number_text number = general_text(value, digits);
        double read;
        if (digits == 17 || (parse_real(number.text, &read) && reads_back(read, value, as_float)))
            return number;
    }
}

number_text real_text(double value)
{
    return shortest_text(value, false);
}

number_text float_text(float value)
{
    return shortest_text(value, true);
}

number_text fixed_text(double value, int decimals)
{
    double scale = 1;
    ASSERT(decimals >= 0 && decimals <= 9);
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    if (!(fabs(value * scale) < 1e18))
        return real_text(value);
    return decimal_text((int64_t)round(value * scale), decimals);
}

static const char *skip_spaces(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Adds digits to the end of a whole number, which may wrap round. */
static const char *scan_digits(const char *text, uint64_t *units)
{
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*text - '0') <= 9; text++)
        *units = *units * 10 + digit;
    return text;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Adds any exponent at `text` to `*power`, and gives what follows it. */
static const char *scan_exponent(const char *text, int64_t *power)
{
    if (*text != 'e' && *text != 'E')
        return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    int64_t size = 0;
    if (!is_digit(*at))
        return text;
    for (; is_digit(*at); at++)
        size = MIN(size * 10 + (*at - '0'), INT64_MAX / 16);
    *power += text[1] == '-' ? -size : size;
    return at;
}

/* Respells the number as whole digits and a power of ten, for strtod to round. */
NEVER_INLINE static bool scan_slowly(const char **cursor, double *value)
{
    char whole[DECIDING_DIGITS + 16];
    const char *at = skip_spaces(*cursor);
    bool negative = *at == '-', past_point = false, has_more = false;
    size_t count = 0;
    int64_t power = 0;
    for (at += negative || *at == '+'; is_digit(*at) || (*at == '.' && !past_point); at++) {
        if (*at == '.') {
            past_point = true;
            continue;
        }
        power -= past_point;
        if (count == DECIDING_DIGITS) {
            has_more |= *at != '0';
            power++;
        } else if (count || *at != '0') {
            whole[count++] = *at;
        }
    }
    *cursor = skip_spaces(scan_exponent(at, &power));
    /* One more digit stands for all that were left out. */
    (void)snprintf(whole + count, sizeof whole - count, "%de%d", has_more,
                   (int)clamped((double)(power - 1), -9999, 9999));
    *value = strtod(whole, NULL) * (negative ? -1 : 1) + 0.0; /* -0 is 0 */
    return isfinite(*value);
}

bool scan_real(const char **cursor, double *value)
{
    static const double scales[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = *cursor;
    bool negative = false;
    if (*start < '0') {
        start = skip_spaces(start);
        negative = *start == '-';
        start += negative || *start == '+';
    }
    uint64_t units = 0;
    const char *end = scan_digits(start, &units);
    size_t digits = (size_t)(end - start), decimals = 0;
    if (*end == '.') {
        start = end + 1;
        end = scan_digits(start, &units);
        digits += decimals = (size_t)(end - start);
    }
    if (digits == 0)
        return false;
    if (digits >= COUNT_OF(scales) || *end == 'e' || *end == 'E')
        return scan_slowly(cursor, value);
    /* Both are exact, so the one division rounds correctly. */
    *value = (double)(negative ? -(int64_t)units : (int64_t)units) / scales[decimals];
    *cursor = skip_spaces(end);
    return true;
}

bool scan_int(const char **cursor, int32_t *value)
{
    double real;
    if (!scan_real(cursor, &real) || fabs(real) > INT32_MAX || real != (int32_t)real)
        return false;
    *value = (int32_t)real;
    return true;
}

bool parse_real(const char *text, double *value)
{
    return scan_real(&text, value) && !*text;
}

int compare_uint64(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}
