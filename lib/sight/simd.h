/* SIMD in the compiler's portable vectors. What those lack is in SSE2, or else in plain C. */
#ifndef SIGHT_SIMD_H
#define SIGHT_SIMD_H

#include "base/base.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));
typedef int64_t long2 __attribute__((vector_size(16)));
typedef double double2 __attribute__((vector_size(16)));
typedef int16_t short8 __attribute__((vector_size(16)));

static inline float4 float4_splat(float value)
{
    return (float4){value, value, value, value};
}

static inline float4 float4_from_shorts(const int16_t values[4])
{
#ifdef __SSE2__
    __m128i shorts = _mm_loadl_epi64((const void *)values);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16));
#else
    return (float4){values[0], values[1], values[2], values[3]};
#endif
}

static inline float4 float4_min(float4 a, float4 b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (float4){MIN(a[0], b[0]), MIN(a[1], b[1]), MIN(a[2], b[2]), MIN(a[3], b[3])};
#endif
}

static inline float4 float4_max(float4 a, float4 b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return (float4){MAX(a[0], b[0]), MAX(a[1], b[1]), MAX(a[2], b[2]), MAX(a[3], b[3])};
#endif
}

static inline float4 float4_abs(float4 value)
{
    return (float4)((int4)value & INT32_MAX);
}

/* A bit for each result of a comparison. */
static inline unsigned int4_mask(int4 results)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((__m128)results);
#else
    return (unsigned)((results[0] & 1) | (results[1] & 2) | (results[2] & 4) | (results[3] & 8));
#endif
}

/* The greatest of `a`, the greatest of `b`, and the same two again. */
static inline float4 float4_greatest(float4 a, float4 b)
{
    float4 pairs = float4_max((float4){a[0], b[0], a[1], b[1]}, (float4){a[2], b[2], a[3], b[3]});
    return float4_max(pairs, (float4){pairs[2], pairs[3], pairs[0], pairs[1]});
}

/* Rounds toward 0, after keeping each from `least` to `most`. */
static inline int4 float4_truncate(float4 value, float least, float most)
{
    return __builtin_convertvector(
        float4_min(float4_max(value, float4_splat(least)), float4_splat(most)), int4);
}

/* The four, which must fit, twice over. */
static inline short8 short8_pack(int4 value)
{
#ifdef __SSE2__
    return (short8)_mm_packs_epi32((__m128i)value, (__m128i)value);
#else
    short8 twice;
    for (int i = 0; i < 8; i++)
        twice[i] = (int16_t)value[i & 3];
    return twice;
#endif
}

/* Eight bytes from memory, twice over. */
static inline short8 short8_load_half(const void *half)
{
    int64_t bits;
    memcpy(&bits, half, sizeof bits);
    return (short8)(long2){bits, bits};
}

/* Four of each, rounded toward 0 after keeping them within `most` of it. */
static inline short8 short8_from_double2(double2 pair, int16_t most)
{
#ifdef __SSE2__
    __m128i both =
        _mm_cvttpd_epi32(_mm_min_pd(_mm_max_pd(pair, _mm_set1_pd(-most)), _mm_set1_pd(most)));
    return (short8)_mm_shuffle_epi32(_mm_shufflelo_epi16(both, 0xA0), 0x50);
#else
    short8 kept;
    for (int i = 0; i < 8; i++)
        kept[i] = (int16_t)MIN(MAX(pair[i / 4], -most), most);
    return kept;
#endif
}

/* A bit for each result of two comparisons, the first's lowest. */
static inline unsigned short8_mask(short8 first, short8 second)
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

static inline short8 short8_max(short8 a, short8 b)
{
#ifdef __SSE2__
    return (short8)_mm_max_epi16((__m128i)a, (__m128i)b);
#else
    return (a & (a > b)) | (b & (a <= b));
#endif
}

#endif
