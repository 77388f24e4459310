/* The map's columns in a few bytes each, rounded to levels, so that most rays never leave the
 * processor's cache. Zeros say nothing, and stand for what has not been learnt. */
#ifndef SIGHT_SKETCH_H
#define SIGHT_SKETCH_H

#include "map/map.h"
#include "sight/quad.h"
#include "sight/thing.h"

enum {
    SKETCH_SKY = 32767, /* the highest level, which is above the map's vertical bounds */
    SKETCH_BORDER = 4,  /* columns round the map that can be read */
    SKETCH_SIDE = 4096, /* no longer map is sketched */
    STRATA = 8
};

/* A column from height 0 up as strata: air, glass, opaque solid, or with neither bit, unknown. */
typedef struct profile {
    /* Sixteen bits each, from the lowest of the first word: the levels in which seven strata end,
     * then a bit for each stratum that is clear, and a bit for each that is cover. */
    uint64_t words[2];
} profile;

/* Each array points at column 0,0. All are NULL for a map too large to have them. */
typedef struct sketch {
    double scale;    /* levels in a metre */
    cm_point beyond; /* what it shows; zero if nothing */
    ptrdiff_t row;
    uint16_t *air;      /* how many levels down from the sky are empty, with one to spare */
    uint16_t *ground;   /* how many up from 0 are opaque solid, likewise */
    uint16_t *pairs[2]; /* the lesser `air` of a column and the next to the east; to the south */
    profile *profiles;
} sketch;

bool sketch_init(sketch *sketch, const cm_header *header);
void sketch_free(sketch *sketch);
void sketch_draw(sketch *sketch, int32_t x, int32_t z, things column);
void sketch_erase(sketch *sketch, cm_region region);

/* The strata from the lowest that does not end below `low` to the lowest that does not end below
 * `high`. All seven ends are compared at once. */
static inline unsigned profile_between(const profile *profile, int16_t low, int16_t high)
{
    octet ends;
    memcpy(&ends, profile, sizeof ends);
    unsigned below = octets_bits(ends < low, ends < high);
    return ~(below & 0x7F) & (below >> 7 | 1) & 0xFF;
}

/* The strata that a ray may touch, if it keeps within two levels. */
static inline unsigned profile_near(const profile *profile, int64_t low, int64_t high)
{
    return profile_between(profile, (int16_t)low, (int16_t)(high + 1));
}

/* Those that it surely enters, if it gets down into the one level and up into the other. */
static inline unsigned profile_within(const profile *profile, int64_t low, int64_t high)
{
    return profile_between(profile, (int16_t)(low + 1), (int16_t)high);
}

/* The effects that entering some strata settles. */
static inline unsigned profile_surely(const profile *profile, unsigned strata)
{
    unsigned clear = (uint8_t)(profile->words[1] >> 48), cover = (uint8_t)(profile->words[1] >> 56);
    return ((strata & cover) != 0) * (unsigned)THING_COVERS |
           ((strata & cover & ~clear) != 0) * settled_by(THING_STOPS);
}

/* The effects that they may have. */
static inline unsigned profile_possibly(const profile *profile, unsigned strata)
{
    unsigned clear = (uint8_t)(profile->words[1] >> 48), cover = (uint8_t)(profile->words[1] >> 56);
    return ((strata & (cover | ~clear)) != 0) * (unsigned)THING_COVERS |
           ((strata & ~clear) != 0) * settled_by(THING_STOPS);
}

#endif
