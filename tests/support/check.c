#include "check.h"

#include "allocation.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf end_of_test;
static bool in_tests;
static char context[512], failure[8192];

void check_context(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(context, sizeof context, format, values);
    va_end(values);
}

void check_fail(check_place place, const char *format, ...)
{
    size_t used = (size_t)snprintf(failure, sizeof failure, "%s:%d: %s%s", place.file, place.line,
                                   context, *context ? ": " : "");
    va_list values;
    va_start(values, format);
    vsnprintf(failure + used, sizeof failure - used, format, values);
    va_end(values);
    if (in_tests)
        longjmp(end_of_test, 1);
    fprintf(stderr, "%s\n", failure);
    abort();
}

void check_int(check_place place, const char *code, int64_t actual, int64_t expected)
{
    if (actual != expected)
        check_fail(place, "%s is %" PRId64 ", not %" PRId64, code, actual, expected);
}

void check_near(check_place place, const char *code, double actual, double expected,
                double tolerance)
{
    if (!(actual == expected || fabs(actual - expected) <= tolerance))
        check_fail(place, "%s is %.17g, not within %g of %.17g", code, actual, tolerance, expected);
}

void check_text(check_place place, const char *code, const char *actual, const char *expected)
{
    if (!actual || strcmp(actual, expected) != 0)
        check_fail(place, "%s is\n%s\nnot\n%s", code, actual ? actual : "NULL", expected);
}

void check_fails(check_place place, const char *code, cm_status actual, const cm_error *error,
                 cm_status expected, const char *words)
{
    if (actual == CM_OK)
        check_fail(place, "%s succeeded", code);
    if (actual != expected || error->status != expected || !strstr(error->message, words))
        check_fail(place, "%s gave status %d and \"%s\", not %d and \"%s\"", code, (int)actual,
                   error->message, (int)expected, words);
}

static bool passes(const check_test *test)
{
    context[0] = '\0';
    if (setjmp(end_of_test) != 0)
        return false;
    test->run();
    return true;
}

static void print_comment(const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("# %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

int check_run(const check_test *tests)
{
    int count = 0, failures = 0;
    while (tests[count].name)
        count++;
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash loses no result */
    printf("1..%d\n", count);
    in_tests = true;
    for (int i = 0; i < count; i++) {
        bool passed = passes(&tests[i]);
        allocation_restore();
        printf("%s %d %s\n", passed ? "ok" : "not ok", i + 1, tests[i].name);
        if (!passed)
            print_comment(failure);
        failures += !passed;
    }
    return failures > 0;
}
