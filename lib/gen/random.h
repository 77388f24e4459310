/* Coherent noise: smooth, seeded, and the same on every machine. */
#ifndef GEN_RANDOM_H
#define GEN_RANDOM_H

#include "base/hash.h"

/* The seeded chance of one point of a lattice. */
static inline uint64_t lattice_hash(uint64_t seed, int32_t x, int32_t z)
{
    return hash_add(seed, (uint32_t)x * UINT64_C(0x100000000) + (uint32_t)z);
}

/* From -1 to 1, with features about 1 apart. Its slope is at most 3 in any direction.
 * `seed` should be a hash, and x and z within a thousand million of 0. */
double noise_at(uint64_t seed, double x, double z);
/* From -1 to 1: the sum of `octaves` noises, each twice as fine and half as strong as the last. */
double noise_fractal(uint64_t seed, double x, double z, int octaves);

#endif
