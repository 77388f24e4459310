/* Vectors of 16 bytes. With GNU_EXTENSIONS they are the compiler's own, helped by SSE2 where there
 * is that. Otherwise they are structs, so only code that is for GNU_EXTENSIONS alone may use
 * operators, casts or subscripts on them. A comparison gives -1 in each lane where it holds. */
#ifndef BASE_SIMD_H
#define BASE_SIMD_H

#include "base/base.h"

#include <string.h>

#if GNU_EXTENSIONS && defined __SSE2__
#define USE_SSE2 1
#include <emmintrin.h>
#else
#define USE_SSE2 0
#endif

/* LANEWISE defines a function such as float4_add. `cast` turns the result for one pair into a lane.
 */
#if GNU_EXTENSIONS
#define VECTOR_OF(type) type __attribute__((vector_size(16)))
#define VECTOR(vector, ...) ((vector){__VA_ARGS__})
#define LANE(value, i) (value)[i]
#define LANEWISE(vector, name, operation, cast)              \
    static inline vector vector##_##name(vector a, vector b) \
    {                                                        \
        return a operation b;                                \
    }
#else
#define VECTOR_OF(type)                \
    struct {                           \
        type lanes[16 / sizeof(type)]; \
    }
#define VECTOR(vector, ...) ((vector){{__VA_ARGS__}})
#define LANE(value, i) (value).lanes[i]
#define LANEWISE(vector, name, operation, cast)                 \
    static inline vector vector##_##name(vector a, vector b)    \
    {                                                           \
        for (size_t i = 0; i < COUNT_OF(a.lanes); i++)          \
            a.lanes[i] = cast(a.lanes[i] operation b.lanes[i]); \
        return a;                                               \
    }
#endif

typedef VECTOR_OF(float) float4;
typedef VECTOR_OF(int32_t) int4;
typedef VECTOR_OF(int64_t) long2;
typedef VECTOR_OF(double) double2;
typedef VECTOR_OF(int16_t) short8;

LANEWISE(float4, add, +, (float))
LANEWISE(float4, subtract, -, (float))
LANEWISE(float4, multiply, *, (float))
LANEWISE(double2, add, +, (double))
LANEWISE(double2, multiply, *, (double))
LANEWISE(int4, or, |, (int32_t))
LANEWISE(int4, greater, >, (int32_t) -)
LANEWISE(short8, subtract, -, (int16_t))
LANEWISE(short8, multiply, *, (int16_t))
LANEWISE(short8, xor, ^, (int16_t))
LANEWISE(short8, greater, >, (int16_t) -)

static inline double2 double2_splat(double value)
{
    return VECTOR(double2, value, value);
}

/* ---- Floats ---- */

static inline float4 float4_splat(float value)
{
    return VECTOR(float4, value, value, value, value);
}

static inline float4 float4_scale(float4 value, float factor)
{
    return float4_multiply(value, float4_splat(factor));
}

static inline float4 float4_from_shorts(const int16_t values[4])
{
#if USE_SSE2
    __m128i shorts = _mm_loadl_epi64((const void *)values);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16));
#else
    return VECTOR(float4, values[0], values[1], values[2], values[3]);
#endif
}

static inline float4 float4_min(float4 a, float4 b)
{
#if USE_SSE2
    return _mm_min_ps(a, b);
#else
    for (int i = 0; i < 4; i++)
        LANE(a, i) = MIN(LANE(a, i), LANE(b, i));
    return a;
#endif
}

static inline float4 float4_max(float4 a, float4 b)
{
#if USE_SSE2
    return _mm_max_ps(a, b);
#else
    for (int i = 0; i < 4; i++)
        LANE(a, i) = MAX(LANE(a, i), LANE(b, i));
    return a;
#endif
}

/* Rounds toward 0. Each must fit. */
static inline int4 int4_from_float4(float4 value)
{
#if GNU_EXTENSIONS
    return __builtin_convertvector(value, int4);
#else
    int4 whole;
    for (int i = 0; i < 4; i++)
        LANE(whole, i) = (int32_t)LANE(value, i);
    return whole;
#endif
}

/* Rounds toward 0, after keeping each from `least` to `most`. */
static inline int4 float4_truncate(float4 value, float least, float most)
{
    return int4_from_float4(float4_min(float4_max(value, float4_splat(least)), float4_splat(most)));
}

/* A bit for each result of a comparison. */
static inline unsigned int4_mask(int4 results)
{
#if USE_SSE2
    return (unsigned)_mm_movemask_ps((__m128)results);
#else
    return (unsigned)((LANE(results, 0) & 1) | (LANE(results, 1) & 2) | (LANE(results, 2) & 4) |
                      (LANE(results, 3) & 8));
#endif
}

/* ---- Shorts ---- */

static inline short8 short8_splat(int16_t value)
{
    return VECTOR(short8, value, value, value, value, value, value, value, value);
}

/* The four, which must fit, twice over. */
static inline short8 short8_pack(int4 value)
{
#if USE_SSE2
    return (short8)_mm_packs_epi32((__m128i)value, (__m128i)value);
#else
    short8 twice;
    for (int i = 0; i < 8; i++)
        LANE(twice, i) = (int16_t)LANE(value, i & 3);
    return twice;
#endif
}

/* Eight bytes from memory, twice over. */
static inline short8 short8_load_half(const void *half)
{
    int64_t bits;
    short8 twice;
    memcpy(&bits, half, sizeof bits);
    long2 both = VECTOR(long2, bits, bits);
    memcpy(&twice, &both, sizeof twice);
    return twice;
}

/* Four of each, rounded toward 0 after keeping them within `most` of it. */
static inline short8 short8_from_double2(double2 pair, int16_t most)
{
#if USE_SSE2
    __m128i both =
        _mm_cvttpd_epi32(_mm_min_pd(_mm_max_pd(pair, _mm_set1_pd(-most)), _mm_set1_pd(most)));
    return (short8)_mm_shuffle_epi32(_mm_shufflelo_epi16(both, 0xA0), 0x50);
#else
    int16_t a = (int16_t)clamped(LANE(pair, 0), -most, most),
            b = (int16_t)clamped(LANE(pair, 1), -most, most);
    return VECTOR(short8, a, a, a, a, b, b, b, b);
#endif
}

/* A bit for each result of two comparisons, the first's lowest. */
static inline unsigned short8_mask(short8 first, short8 second)
{
#if USE_SSE2
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16((__m128i)first, (__m128i)second));
#else
    unsigned bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= (unsigned)((LANE(first, i) & 1) | (LANE(second, i) & 256)) << i;
    return bits;
#endif
}

static inline short8 short8_max(short8 a, short8 b)
{
#if USE_SSE2
    return (short8)_mm_max_epi16((__m128i)a, (__m128i)b);
#elif GNU_EXTENSIONS
    return (a & (a > b)) | (b & (a <= b));
#else
    for (int i = 0; i < 8; i++)
        LANE(a, i) = (int16_t)MAX(LANE(a, i), LANE(b, i));
    return a;
#endif
}

/* ---- For ray packets, which have no twin ---- */

#if GNU_EXTENSIONS
static inline float4 float4_from_int4(int4 value)
{
    return __builtin_convertvector(value, float4);
}

static inline float4 float4_abs(float4 value)
{
    return (float4)((int4)value & INT32_MAX);
}

/* The greatest of `a`, the greatest of `b`, and the same two again. */
static inline float4 float4_greatest(float4 a, float4 b)
{
    float4 pairs = float4_max((float4){a[0], b[0], a[1], b[1]}, (float4){a[2], b[2], a[3], b[3]});
    return float4_max(pairs, (float4){pairs[2], pairs[3], pairs[0], pairs[1]});
}
#endif

#endif
