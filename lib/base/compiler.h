/* What gcc and clang have beyond C11, each with a twin in plain C11 for other compilers. Build with
 * -DCM_PORTABLE to take the twins under any compiler. Vector types are in base/simd.h. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdint.h>

#if (defined __GNUC__ || defined __clang__) && !defined CM_PORTABLE
#define GNU_EXTENSIONS 1
#else
#define GNU_EXTENSIONS 0
#endif

#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "libcolmap needs a little-endian processor"
#endif

/* ---- Hints, which change no answer ---- */

#if GNU_EXTENSIONS
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define NEVER_INLINE __attribute__((noinline))
#define INLINE_CALLEES __attribute__((flatten))
#if defined __MINGW32__ && !defined __clang__ /* where `printf` means the formats of msvcrt.dll */
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif
#define LIKELY(condition) __builtin_expect(condition, 1)
#define PREFETCH(address) __builtin_prefetch(address)
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(times) PRAGMA(GCC unroll times)
#else
#define ALWAYS_INLINE static inline
#define NEVER_INLINE
#define INLINE_CALLEES
#define PRINTF_LIKE(string, first)
#define LIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#define UNROLL(times)
#endif

/* ---- Bits, in words of 32 or 64. Only the counts may be given a word of 0. ---- */

#if GNU_EXTENSIONS
#define count_bits(word) __builtin_popcount(word)
#define count_bits64(word) __builtin_popcountll(word)
#define lowest_bit(word) __builtin_ctz(word)
#define lowest_bit64(word) __builtin_ctzll(word)
#define leading_zeros(word) __builtin_clz(word)
#define leading_zeros64(word) __builtin_clzll(word)
#else
/* Sums of two bits, of four, of eight, and then of the eight bytes. */
static inline int count_bits64(uint64_t word)
{
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    return (int)(word * 0x0101010101010101U >> 56);
}

static inline int lowest_bit64(uint64_t word)
{
    return count_bits64(~word & (word - 1));
}

static inline int leading_zeros64(uint64_t word)
{
    for (int shift = 1; shift < 64; shift *= 2)
        word |= word >> shift;
    return count_bits64(~word);
}

#define count_bits(word) count_bits64((uint32_t)(word))
#define lowest_bit(word) lowest_bit64((uint32_t)(word))
#define leading_zeros(word) (leading_zeros64((uint32_t)(word)) - 32)
#endif

#endif
