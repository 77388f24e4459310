/* A run of seeded chances, for stages that decide one thing after another. Roll once to an
 * expression: C does not fix the order of operands or arguments. */
#ifndef GEN_DICE_H
#define GEN_DICE_H

#include "base/hash.h"

#include <stdbool.h>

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
    return least + (int32_t)(rng_next(rng) % (uint64_t)(most - least + 1));
}

static inline bool rng_chance(rng *rng, double chance)
{
    return hash_fraction(rng_next(rng)) < chance;
}

#endif
