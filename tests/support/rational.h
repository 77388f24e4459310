/* Exact numbers that can be used as values, and lines made of them. All last until rational_forget.
 */
#ifndef TESTS_RATIONAL_H
#define TESTS_RATIONAL_H

#include <gmp.h>
#include <stdbool.h>

typedef mpq_srcptr rational;

rational exactly(double finite);
rational plus(rational a, rational b);
rational minus(rational a, rational b);
rational times(rational a, rational b);
rational over(rational a, rational b);
void rational_forget(void);
/* Forgets those made since a mark, but gives back the value of one, which may be NULL. */
size_t rational_mark(void);
rational rational_forget_since(size_t mark, rational kept);

static inline rational lesser(rational a, rational b)
{
    return mpq_cmp(a, b) < 0 ? a : b;
}

static inline rational greater(rational a, rational b)
{
    return mpq_cmp(a, b) > 0 ? a : b;
}

/* A closed part of a segment, which runs from 0 to 1. */
typedef struct span {
    rational from, to;
} span;

/* Something that changes evenly along a segment: its values at the two ends. */
typedef struct line {
    rational start, end;
} line;

line line_plus(line a, line b);
line line_minus(line a, line b);
line line_times(line a, rational factor);
line constant(double value);
rational line_at(line a, rational t);
/* Keeps the part of a span where `sign` times the line is not negative. False if there is none. */
bool keep(span *span, int sign, line a);
bool keep_between(span *span, line a, double low, double high);
bool is_zero(line a);
bool has_length(span span);
rational middle(span span);

#endif
