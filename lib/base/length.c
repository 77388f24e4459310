#include "base/length.h"
#include "base/number.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

/* The first of each unit is its name. */
static const struct {
    const char *word;
    length_unit unit;
} spellings[] = {
    {"", LENGTH_BARE},         {"m", LENGTH_METRES},      {"ft", LENGTH_FEET},
    {"in", LENGTH_INCHES},     {"tiles", LENGTH_TILES},   {"metre", LENGTH_METRES},
    {"metres", LENGTH_METRES}, {"meter", LENGTH_METRES},  {"meters", LENGTH_METRES},
    {"foot", LENGTH_FEET},     {"feet", LENGTH_FEET},     {"\"", LENGTH_INCHES},
    {"inch", LENGTH_INCHES},   {"inches", LENGTH_INCHES}, {"tile", LENGTH_TILES},
    {"square", LENGTH_TILES},  {"squares", LENGTH_TILES},
};

bool scan_length(const char **cursor, typed_length *length)
{
    length->unit = LENGTH_BARE;
    if (!scan_real(cursor, &length->amount))
        return false;
    const char *typed = *cursor;
    size_t longest = 0;
    for (size_t i = 0; *typed && i < COUNT_OF(spellings); i++) {
        size_t size = 0;
        while (typed[size] && same_letter(typed[size], spellings[i].word[size]))
            size++;
        if (!spellings[i].word[size] && size > longest) {
            longest = size;
            length->unit = spellings[i].unit;
        }
    }
    *cursor += longest + strspn(typed + longest, " ");
    return true;
}

bool parse_length(const char *text, typed_length *length)
{
    return scan_length(&text, length) && !*text;
}

const char *length_unit_name(length_unit unit)
{
    return spellings[unit].word;
}

number_text length_text(double metres)
{
    if (metres == INFINITY)
        return (number_text){"unlimited"};
    number_text spelt = real_text(metres);
    memcpy(spelt.text + strlen(spelt.text), "m", sizeof "m");
    return spelt;
}

cm_status length_in_metres(typed_length length, length_scale scale, double *metres, cm_error *error)
{
    if (length.unit == LENGTH_INCHES && scale.inch == 0)
        return fail(error, CM_INVALID,
                    "%sin: the map has no scale for inches (set_rules declares its inch)",
                    REAL(length.amount));
    if (length.unit == LENGTH_TILES && scale.cell == 0)
        return fail(error, CM_INVALID, "%stiles needs the map's 'cell', which is not known here",
                    REAL(length.amount));
    /* One division, so that a whole number of feet is the double nearest to its decimal. */
    *metres = length.unit == LENGTH_FEET     ? length.amount * 3048 / 10000
              : length.unit == LENGTH_INCHES ? length.amount * scale.inch
              : length.unit == LENGTH_TILES  ? length.amount * scale.cell
                                             : length.amount;
    return isfinite(*metres) ? CM_OK
                             : fail(error, CM_INVALID, "%s%s is too long", REAL(length.amount),
                                    length_unit_name(length.unit));
}

cm_status cm_length_parse(const char *text, double cell, double inch, double *metres,
                          cm_error *error)
{
    typed_length typed;
    if (!parse_length(text, &typed))
        return fail(error, CM_INVALID, "expected a number such as 2.5, " WITH_A_UNIT ", not '%s'",
                    text);
    return length_in_metres(typed, (length_scale){.cell = cell, .inch = inch}, metres, error);
}

typed_length length_like(const char *example, length_scale scale, double metres)
{
    typed_length typed;
    double one = 1;
    if (!parse_length(example, &typed) || (typed.unit != LENGTH_FEET && typed.unit != LENGTH_TILES))
        typed.unit = LENGTH_METRES;
    (void)length_in_metres((typed_length){1, typed.unit}, scale, &one, NULL);
    return (typed_length){metres / one, typed.unit};
}
