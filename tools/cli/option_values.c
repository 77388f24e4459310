/* The values of options. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Reads a whole number and the spaces round it. Returns what follows, or NULL. */
static const char *scan_integer(const char *text, int64_t min, int64_t max, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || errno != 0 || *value < min || *value > max)
        return NULL;
    return end + strspn(end, " ");
}

int64_t cli_integer(const char *option, const char *text, int64_t min, int64_t max)
{
    int64_t value;
    const char *rest = scan_integer(text, min, max, &value);
    if (!rest || *rest)
        cli_fail("%s: expected a whole number from %" PRId64 " to %" PRId64 ", not '%s'", option,
                 min, max, text);
    return value;
}

double cli_real(const char *option, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || end[strspn(end, " ")] || strpbrk(text, "xX") || !isfinite(value))
        cli_fail("%s: expected a number such as 2.5, not '%s'", option, text);
    return value;
}

static double scaled_length(const char *option, const char *text, double cell, double inch)
{
    double metres;
    cm_error error;
    if (cm_length_parse(text, cell, inch, &metres, &error) != CM_OK)
        cli_fail("%s: %s", option, error.message);
    return metres;
}

double cli_length(const char *option, const char *text, const cm_map *map)
{
    return scaled_length(option, text, cm_map_rules(map)->cell, cm_map_rules(map)->inch);
}

double cli_length_by_cell(const char *option, const char *text, double cell)
{
    return scaled_length(option, text, cell, 0);
}

static bool match_integers(const char *text, const char *pattern, int32_t *values)
{
    while (*pattern) {
        size_t capitals = strspn(pattern, CAPITALS);
        if (capitals > 0) {
            int64_t value;
            text = scan_integer(text, INT32_MIN, INT32_MAX, &value);
            if (!text)
                return false;
            *values++ = (int32_t)value;
            pattern += capitals;
        } else if (tolower((unsigned char)*text++) != *pattern++) {
            return false;
        }
    }
    return *text == '\0';
}

void cli_integers(const char *option, const char *text, const char *pattern, int32_t *values)
{
    if (!match_integers(text, pattern, values))
        cli_fail("%s: expected %s in whole numbers, not '%s'", option, pattern, text);
}

cm_region cli_region(const char *option, const char *text)
{
    int32_t values[4] = {0};
    cli_integers(option, text, "X,Z,W,H", values);
    if (values[2] < 1 || values[3] < 1)
        cli_fail("%s: in X,Z,W,H the width and height must be 1 or more, not '%s'", option, text);
    return (cm_region){values[0], values[1], values[2], values[3]};
}

int cli_choice(const char *option, const char *text, const char *const *names)
{
    char list[512] = "";
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(text, names[i]) == 0)
            return i;
        const char *joint = names[i + 1] ? ", " : " or ";
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? joint : "", names[i]);
    }
    cli_fail("%s: expected %s, not '%s'", option, list, text);
}

void cli_at_most_one(const char *names, int given)
{
    if (given > 1)
        cli_fail("give only one of %s", names);
}

int32_t cli_jobs(const char *text)
{
    if (text)
        return (int32_t)cli_integer("--jobs", text, 1, CM_MAX_JOBS);
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    if (processors > CM_MAX_JOBS)
        return CM_MAX_JOBS;
    return processors > 1 ? (int32_t)processors : 1;
}

bool cli_section(const char *text, int32_t *x, int32_t *z)
{
    if (!text[0] || !strchr("xXzZ", text[0]) || text[1] != '=')
        cli_fail("--section takes z=N or x=N, not '%s'", text);
    bool is_x = strchr("xX", text[0]);
    *(is_x ? x : z) = (int32_t)cli_integer("--section", text + 2, 0, CM_MAX_SIDE);
    return is_x;
}
