/* Seeded randomness that is the same on every machine: a sequence of numbers, a hash for each point
 * of a lattice, and value noise. */
#ifndef GEN_RANDOM_H
#define GEN_RANDOM_H

#include "base/base.h"
#include "base/hash.h"

/* For stages that decide one thing after another. Start from {seed}. Draw once to an expression: C
 * does not fix the order of operands or arguments. */
typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *rng)
{
    return rng->state = hash_add(rng->state, 1);
}

/* From `least` to `most`, both included. */
static inline int32_t rng_between(rng *rng, int32_t least, int32_t most)
{
    ASSERT(least <= most);
    return least + (int32_t)(rng_next(rng) % (uint64_t)(most - least + 1));
}

static inline bool rng_chance(rng *rng, double chance)
{
    return hash_fraction(rng_next(rng)) < chance;
}

/* A random number for one point of a lattice. */
static inline uint64_t lattice_hash(uint64_t seed, int32_t x, int32_t z)
{
    return hash_add(seed, (uint32_t)x * UINT64_C(0x100000000) + (uint32_t)z);
}

/* From -1 to 1, with features about 1 apart. Its slope is at most 3 in any direction.
 * `seed` should be a hash, and x and z within a thousand million of 0. */
double noise_at(uint64_t seed, double x, double z);
/* Fractal noise (fBm) from -1 to 1: each octave is twice as fine and half as strong as the last. */
double noise_fractal(uint64_t seed, double x, double z, int octaves);

#endif
