/* Arbitrary-precision floats: exact sums and products of doubles, for the few signs that rounding
 * leaves open. */
#ifndef SIGHT_EXACT_ARITHMETIC_H
#define SIGHT_EXACT_ARITHMETIC_H

#include "base/base.h"

enum {
    BIGFLOAT_LIMBS = 224 /* enough for sums of products of three differences of finite doubles */
};

/* sign * (limbs[0] + limbs[1] * 2^32 + ...) * 2^(32 * scale). Neither end limb is 0. */
typedef struct bigfloat {
    int sign, scale, count;
    uint32_t limbs[BIGFLOAT_LIMBS];
} bigfloat;

/* A result may be one of the operands. */
void bigfloat_set(bigfloat *result, double value);
void bigfloat_set_difference(bigfloat *result, double a, double b);
/* a + sign * b, where `sign` is 1 or -1. */
void bigfloat_add(bigfloat *result, const bigfloat *a, int sign, const bigfloat *b);
void bigfloat_add_double(bigfloat *sum, double value);
void bigfloat_multiply(bigfloat *result, const bigfloat *a, const bigfloat *b);
/* The sign of |a * b| - |c * d|. */
int bigfloat_compare_products(const bigfloat *a, const bigfloat *b, const bigfloat *c,
                              const bigfloat *d);
/* To within a few roundings. */
double bigfloat_ratio(const bigfloat *a, const bigfloat *b);
double bigfloat_value(const bigfloat *a);

#endif
