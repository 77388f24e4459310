/* Mends the functions of libm that MinGW-w64 rounds otherwise than IEEE 754 says. */
#ifndef SYSTEM_ROUNDING_H
#define SYSTEM_ROUNDING_H

#ifdef __MINGW32__
#include <math.h>

/* Its own takes the double just below one half to 1. */
static inline double mended_round(double value)
{
    return fabs(value) < 0.5 ? copysign(0, value) : round(value);
}
#define round(value) mended_round(value)

/* Its own rounds twice, by way of the x87. An optimised build uses this instruction anyway. */
#if defined __SSE2__ && !defined __OPTIMIZE__
#include <emmintrin.h>

static inline double mended_sqrt(double value)
{
    return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(value)));
}
#define sqrt(value) mended_sqrt(value)
#endif
#endif

#endif
