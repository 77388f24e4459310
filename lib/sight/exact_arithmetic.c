#include "sight/exact_arithmetic.h"

#include <math.h>
#include <string.h>

/* Copies a number from limbs that may have zeros at either end. */
static void trim(bigfloat *result, int sign, int scale, const uint32_t *limbs, int count)
{
    while (count > 0 && !limbs[count - 1])
        count--;
    while (count > 0 && !limbs[0])
        limbs++, scale++, count--;
    result->sign = count ? sign : 0;
    result->scale = count ? scale : 0;
    result->count = count;
    for (int i = 0; i < count; i++)
        result->limbs[i] = limbs[i];
}

void bigfloat_set(bigfloat *result, double value)
{
    ASSERT(isfinite(value));
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7FF);
    uint64_t digits = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased > 0) << 52;
    int place = MAX(biased, 1) - 1075 + 34 * 32, shift = place % 32; /* made positive */
    uint64_t upper = digits >> (32 - shift);
    uint32_t limbs[3] = {(uint32_t)(digits << shift), (uint32_t)upper, (uint32_t)(upper >> 32)};
    trim(result, value < 0 ? -1 : 1, place / 32 - 34, limbs, 3);
}

static uint32_t limb_at(const bigfloat *a, int place)
{
    return place >= a->scale && place < a->scale + a->count ? a->limbs[place - a->scale] : 0;
}

static int compare_sizes(const bigfloat *a, const bigfloat *b)
{
    if (!a->count || !b->count)
        return ORDER(a->count, b->count);
    int lowest = MIN(a->scale, b->scale);
    for (int place = MAX(a->scale + a->count, b->scale + b->count) - 1; place >= lowest; place--)
        if (limb_at(a, place) != limb_at(b, place))
            return ORDER(limb_at(a, place), limb_at(b, place));
    return 0;
}

void bigfloat_add(bigfloat *result, const bigfloat *a, int sign, const bigfloat *b)
{
    ASSERT(sign == 1 || sign == -1);
    bool first_leads = compare_sizes(a, b) >= 0;
    const bigfloat *large = first_leads ? a : b, *small = first_leads ? b : a;
    int64_t factor = a->sign * b->sign * sign, carry = 0;
    int scale = small->count ? MIN(a->scale, b->scale) : large->scale, count = 0;
    uint32_t limbs[BIGFLOAT_LIMBS];
    for (int place = scale; place <= large->scale + large->count; place++) {
        ASSERT(count < BIGFLOAT_LIMBS);
        carry += limb_at(large, place) + factor * limb_at(small, place);
        limbs[count++] = (uint32_t)carry;
        carry = (carry - (uint32_t)carry) / (INT64_C(1) << 32);
    }
    trim(result, first_leads ? a->sign : sign * b->sign, scale, limbs, count);
}

void bigfloat_add_double(bigfloat *sum, double value)
{
    bigfloat term;
    bigfloat_set(&term, value);
    bigfloat_add(sum, sum, 1, &term);
}

void bigfloat_set_difference(bigfloat *result, double a, double b)
{
    bigfloat_set(result, a);
    bigfloat_add_double(result, -b);
}

void bigfloat_multiply(bigfloat *result, const bigfloat *a, const bigfloat *b)
{
    ASSERT(a->count + b->count <= BIGFLOAT_LIMBS);
    uint32_t limbs[BIGFLOAT_LIMBS];
    memset(limbs, 0, (size_t)(a->count + b->count) * sizeof *limbs);
    for (int i = 0; i < a->count; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->count; j++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[j] + limbs[i + j];
            limbs[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        limbs[i + b->count] = (uint32_t)carry;
    }
    trim(result, a->sign * b->sign, a->scale + b->scale, limbs, a->count + b->count);
}

int bigfloat_compare_products(const bigfloat *a, const bigfloat *b, const bigfloat *c,
                              const bigfloat *d)
{
    bigfloat left, right;
    bigfloat_multiply(&left, a, b);
    bigfloat_multiply(&right, c, d);
    return compare_sizes(&left, &right);
}

/* The top three limbs, as a multiple of the place above them. */
static double leading(const bigfloat *a)
{
    double sum = 0;
    for (int i = MAX(a->count - 3, 0); i < a->count; i++)
        sum = (sum + a->limbs[i]) * 0x1p-32;
    return a->sign * sum;
}

double bigfloat_ratio(const bigfloat *a, const bigfloat *b)
{
    return ldexp(leading(a) / leading(b), 32 * (a->scale + a->count - b->scale - b->count));
}

double bigfloat_value(const bigfloat *a)
{
    return ldexp(leading(a), 32 * (a->scale + a->count));
}
