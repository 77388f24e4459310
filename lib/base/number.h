/* Numbers as text, the same in every locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct number_text {
    char text[32];
} number_text;

/* The fewest digits that read back as the same double, or the same float. */
number_text real_text(double value);
number_text float_text(float value);
/* With exactly `decimals` places, 0 to 9. */
number_text fixed_text(double value, int decimals);

/* For "%s" in messages; the text lasts to the end of the statement. */
#define REAL(value) (real_text(value).text)
#define FLOAT(value) (float_text(value).text)

/* Reads a finite decimal number at `*cursor`, and steps over it and the spaces round it. */
bool scan_real(const char **cursor, double *value);
/* The same for a whole number that fits 32 bits. */
bool scan_int(const char **cursor, int32_t *value);
/* True if all of `text` is one finite number. */
bool parse_real(const char *text, double *value);

/* For sorting. */
int compare_uint64(const void *a, const void *b);

#endif
