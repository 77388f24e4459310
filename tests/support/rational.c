#include "rational.h"

#include "base/base.h"
#include "check.h"

static mpq_t pool[1 << 20];
static size_t used, ready;

static mpq_ptr fresh(void)
{
    CHECK(used < COUNT_OF(pool));
    if (used == ready)
        mpq_init(pool[ready++]);
    return pool[used++];
}

static rational worked(void (*operation)(mpq_ptr, rational, rational), rational a, rational b)
{
    mpq_ptr result = fresh();
    operation(result, a, b);
    return result;
}

rational exactly(double finite)
{
    mpq_ptr result = fresh();
    mpq_set_d(result, finite);
    return result;
}

rational plus(rational a, rational b)
{
    return worked(mpq_add, a, b);
}

rational minus(rational a, rational b)
{
    return worked(mpq_sub, a, b);
}

rational times(rational a, rational b)
{
    return worked(mpq_mul, a, b);
}

rational over(rational a, rational b)
{
    return worked(mpq_div, a, b);
}

void rational_forget(void)
{
    used = 0;
}

size_t rational_mark(void)
{
    return used;
}

rational rational_forget_since(size_t mark, rational kept)
{
    used = mark;
    if (!kept)
        return NULL;
    mpq_ptr copy = fresh();
    mpq_set(copy, kept);
    return copy;
}

/* ---- Lines and spans ---- */

line line_plus(line a, line b)
{
    return (line){plus(a.start, b.start), plus(a.end, b.end)};
}

line line_minus(line a, line b)
{
    return (line){minus(a.start, b.start), minus(a.end, b.end)};
}

line line_times(line a, rational factor)
{
    return (line){times(a.start, factor), times(a.end, factor)};
}

line constant(double value)
{
    rational same = exactly(value);
    return (line){same, same};
}

rational line_at(line a, rational t)
{
    return plus(a.start, times(minus(a.end, a.start), t));
}

bool keep(span *span, int sign, line a)
{
    bool at_start = sign * mpq_sgn(a.start) >= 0, at_end = sign * mpq_sgn(a.end) >= 0;
    if (at_start == at_end)
        return at_start;
    rational root = over(a.start, minus(a.start, a.end));
    if (at_start)
        span->to = lesser(span->to, root);
    else
        span->from = greater(span->from, root);
    return mpq_cmp(span->from, span->to) <= 0;
}

bool keep_between(span *span, line a, double low, double high)
{
    return keep(span, 1, line_minus(a, constant(low))) &&
           keep(span, -1, line_minus(a, constant(high)));
}

bool is_zero(line a)
{
    return !mpq_sgn(a.start) && !mpq_sgn(a.end);
}

bool has_length(span span)
{
    return mpq_cmp(span.from, span.to) < 0;
}

rational middle(span span)
{
    return times(plus(span.from, span.to), exactly(0.5));
}
