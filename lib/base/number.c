#include "base/number.h"
#include "base/base.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A game may have set a locale with a decimal comma. This thread alone leaves it, briefly. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    locale_t c = uselocale(previous);
    if (c != previous)
        freelocale(c);
}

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
    number_text number;
    locale_t previous = enter_c_locale();
    for (int digits = 1; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (reads_back(strtod(number.text, NULL), value, as_float))
            break;
    }
    leave_c_locale(previous);
    return number;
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

NEVER_INLINE static bool scan_slowly(const char **cursor, double *value)
{
    char *stop;
    locale_t previous = enter_c_locale();
    *value = strtod(skip_spaces(*cursor), &stop) + 0.0; /* -0 is 0 */
    leave_c_locale(previous);
    *cursor = skip_spaces(stop);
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
