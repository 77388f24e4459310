/* Four numbers at once, in the compiler's vectors. What those lack is SSE2 where there is that. */
#ifndef SIGHT_QUAD_H
#define SIGHT_QUAD_H

#include "base/base.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float quad __attribute__((vector_size(16)));
typedef int32_t whole_quad __attribute__((vector_size(16)));
typedef int64_t long_pair __attribute__((vector_size(16)));
typedef double double_pair __attribute__((vector_size(16)));
typedef int16_t octet __attribute__((vector_size(16)));

static inline quad quad_all(float value)
{
    return (quad){value, value, value, value};
}

static inline quad quad_of_shorts(const int16_t values[4])
{
#ifdef __SSE2__
    __m128i shorts = _mm_loadl_epi64((const void *)values);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16));
#else
    return (quad){values[0], values[1], values[2], values[3]};
#endif
}

static inline quad quad_min(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (quad){MIN(a[0], b[0]), MIN(a[1], b[1]), MIN(a[2], b[2]), MIN(a[3], b[3])};
#endif
}

static inline quad quad_max(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return (quad){MAX(a[0], b[0]), MAX(a[1], b[1]), MAX(a[2], b[2]), MAX(a[3], b[3])};
#endif
}

/* The greatest of `a`, the greatest of `b`, and the same two again. */
static inline quad quad_greatest(quad a, quad b)
{
    quad pairs = quad_max((quad){a[0], b[0], a[1], b[1]}, (quad){a[2], b[2], a[3], b[3]});
    return quad_max(pairs, (quad){pairs[2], pairs[3], pairs[0], pairs[1]});
}

/* Rounds toward 0, after keeping each from `least` to `most`. */
static inline whole_quad quad_whole(quad value, float least, float most)
{
    return __builtin_convertvector(quad_min(quad_max(value, quad_all(least)), quad_all(most)),
                                   whole_quad);
}

/* The four, which must fit, twice over. */
static inline octet octet_twice(whole_quad value)
{
#ifdef __SSE2__
    return (octet)_mm_packs_epi32((__m128i)value, (__m128i)value);
#else
    octet twice;
    for (int i = 0; i < 8; i++)
        twice[i] = (int16_t)value[i & 3];
    return twice;
#endif
}

/* Eight bytes from memory, twice over. */
static inline octet octet_repeating(const void *half)
{
    int64_t bits;
    memcpy(&bits, half, sizeof bits);
    return (octet)(long_pair){bits, bits};
}

/* Four of each, rounded toward 0 after keeping them within `most` of it. */
static inline octet octet_of_pair(double_pair pair, int16_t most)
{
#ifdef __SSE2__
    __m128i both =
        _mm_cvttpd_epi32(_mm_min_pd(_mm_max_pd(pair, _mm_set1_pd(-most)), _mm_set1_pd(most)));
    return (octet)_mm_shuffle_epi32(_mm_shufflelo_epi16(both, 0xA0), 0x50);
#else
    octet kept;
    for (int i = 0; i < 8; i++)
        kept[i] = (int16_t)MIN(MAX(pair[i / 4], -most), most);
    return kept;
#endif
}

/* A bit for each result of two comparisons, the first's lowest. */
static inline unsigned octets_bits(octet first, octet second)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16((__m128i)first, (__m128i)second));
#else
    unsigned bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= (unsigned)((first[i] & 1) | (second[i] & 256)) << i;
    return bits;
#endif
}

static inline octet octet_max(octet a, octet b)
{
#ifdef __SSE2__
    return (octet)_mm_max_epi16((__m128i)a, (__m128i)b);
#else
    return (a & (a > b)) | (b & (a <= b));
#endif
}

#endif
