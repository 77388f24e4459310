/* Numbers as text, against the C library in the C locale. */
#include "base/number.h"
#include "check.h"
#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double any_double(dice *d)
{
    uint64_t bits = dice_bits(d);
    double value;
    bits = bits << 32 | dice_bits(d);
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1e300;
}

static void check_reading(const char *text)
{
    char *stop;
    double expected = strtod(text, &stop), value;
    check_context("%.100s", text);
    CHECK(scan_real(&text, &value) == (bool)isfinite(expected));
    CHECK(value == expected && (value != 0 || !signbit(value)));
    CHECK(text == stop);
}

static void odd_spellings_are_read_as_strtod_reads_them(void)
{
    static const char spellings[][32] = {"1e",
                                         "1e+",
                                         "1.e2",
                                         ".5E-3",
                                         "-0e5",
                                         "+1e3,2",
                                         "1.5e2.5",
                                         "1e400",
                                         "1e-400",
                                         "4.9e-324",
                                         "2.4e-324",
                                         "0e99999999999999999999",
                                         "1e99999999999999999999",
                                         "1e-99999999999999999999",
                                         "9007199254740993",
                                         "2.2250738585072011e-308",
                                         "1.7976931348623158e308",
                                         "0000000000000000.1.2"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        check_reading(spellings[i]);
}

static void a_last_digit_far_away_breaks_a_tie(void)
{
    char text[2100];
    double value;
    (void)snprintf(text, sizeof text, "9007199254740993.%02000d", 0);
    CHECK(parse_real(text, &value) && value == 0x1p53);
    (void)snprintf(text, sizeof text, "9007199254740993.%02000d", 1);
    CHECK(parse_real(text, &value) && value == 0x1p53 + 2);
    (void)snprintf(text, sizeof text, "0.%02000de2001", 25);
    CHECK(parse_real(text, &value) && value == 250);
    (void)snprintf(text, sizeof text, "25%02000de-2001", 0);
    CHECK(parse_real(text, &value) && value == 2.5);
}

static void any_number_is_read_as_strtod_reads_it(void)
{
    dice d = {1};
    for (int i = 0; i < 20000; i++) {
        char text[1300];
        double value = any_double(&d);
        /* Where long double is the wider, this is just halfway to the next double. */
        long double tie = ((long double)value + nextafter(value, 0)) / 2;
        (void)snprintf(text, sizeof text, "%.*Le", dice_int(&d, 0, i % 4 ? 20 : 900), tie);
        check_reading(text);
    }
}

static void a_number_is_written_as_printf_writes_it(void)
{
    dice d = {2};
    for (int i = 0; i < 5000; i++) {
        char expected[32];
        double value = any_double(&d);
        if (fabs(value) > 1e-10 && fabs(value) < 1e15)
            continue;
        for (int digits = 1; digits == 1 || strtod(expected, NULL) != value; digits++)
            (void)snprintf(expected, sizeof expected, "%.*g", digits, value);
        CHECK_TEXT(REAL(value), expected);
    }
    CHECK_TEXT(REAL(0.1 + 0.2), "0.30000000000000004");
    CHECK_TEXT(REAL(-1.5e20), "-1.5e+20");
    CHECK_TEXT(FLOAT(1.1e-20F), "1.1e-20");
    CHECK_TEXT(REAL(-INFINITY), "-inf");
    CHECK_TEXT(REAL(-NAN), "nan");
}

int main(void)
{
    return RUN_TESTS(
        TEST(odd_spellings_are_read_as_strtod_reads_them), TEST(a_last_digit_far_away_breaks_a_tie),
        TEST(any_number_is_read_as_strtod_reads_it), TEST(a_number_is_written_as_printf_writes_it));
}
