/* Checks for the library's tests, which report in TAP.
 *
 *     int main(void)
 *     {
 *         return RUN_TESTS(TEST(a_clone_has_the_same_hash), TEST(a_crop_drops_spawns));
 *     }
 *
 * A check that fails ends its test, even from within a helper, and the next test runs. Outside
 * any test, as in a fuzz target, it aborts. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <colmap.h>

#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define CHECK_INT(actual, expected) check_int(HERE, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_NEAR(actual, expected, tolerance) \
    check_near(HERE, #actual, actual, expected, tolerance)
#define CHECK_TEXT(actual, expected) check_text(HERE, #actual, actual, expected)
/* These two need a `cm_error error` in scope, which `call` fills. */
#define CHECK_OK(call) ((call) == CM_OK ? (void)0 : FAIL("%s: %s", #call, error.message))
#define CHECK_FAILS(call, status, words) check_fails(HERE, #call, call, &error, status, words)
#define FAIL(...) check_fail(HERE, __VA_ARGS__)

#define TEST(function) ((check_test){#function, function})
#define RUN_TESTS(...) check_run((const check_test[]){__VA_ARGS__, {0}})

typedef struct check_test {
    const char *name;
    void (*run)(void);
} check_test;

/* Runs a table that ends with {0}, and gives the exit code. */
int check_run(const check_test *tests);
/* Says which case of a loop is being checked, in the report of a later failure in this test. */
void check_context(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct check_place {
    const char *file;
    int line;
} check_place;

#define HERE ((check_place){__FILE__, __LINE__})

_Noreturn void check_fail(check_place place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void check_int(check_place place, const char *code, int64_t actual, int64_t expected);
void check_near(check_place place, const char *code, double actual, double expected,
                double tolerance);
void check_text(check_place place, const char *code, const char *actual, const char *expected);
void check_fails(check_place place, const char *code, cm_status actual, const cm_error *error,
                 cm_status expected, const char *words);

#endif
