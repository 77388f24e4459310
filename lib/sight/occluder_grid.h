/* A uniform grid over the occluder cache, which the broad phase and packets read: 24 bytes for each
 * column, so that most rays never leave the processor's cache. Heights are quantised to 16-bit
 * levels. Zeros say nothing, and stand for what is not cached. */
#ifndef SIGHT_OCCLUDER_GRID_H
#define SIGHT_OCCLUDER_GRID_H

#include "sight/occluder.h"
#include "sight/simd.h"

enum {
    SKY_LEVEL = 32767,    /* the highest level, which is above the map's vertical bounds */
    GRID_BORDER = 4,      /* columns round the map that can be read */
    GRID_MAX_SIDE = 4096, /* no longer map has a grid */
    STRATA = 8
};

/* A column from height 0 up as strata: air, glass, opaque solid, or with neither bit, unknown. */
typedef struct column_profile {
    /* Sixteen bits each, from the lowest of the first word: the levels in which seven strata end,
     * then a bit for each stratum that is clear, and a bit for each that is cover. */
    uint64_t words[2];
} column_profile;

/* Each array points at column 0,0. All are NULL for a map too large to have them. */
typedef struct occluder_grid {
    double scale;   /* levels in a metre */
    cm_point limit; /* the far corner of what it covers; zero if nothing */
    ptrdiff_t row;
    uint16_t *air;      /* how many levels down from the sky are empty, with one to spare */
    uint16_t *ground;   /* how many up from 0 are opaque solid, likewise */
    uint16_t *pairs[2]; /* the lesser `air` of a column and the next to the east; to the south */
    column_profile *profiles;
} occluder_grid;

bool occluder_grid_init(occluder_grid *grid, const cm_header *header);
void occluder_grid_free(occluder_grid *grid);
void occluder_grid_set(occluder_grid *grid, int32_t x, int32_t z, occluder_span column);
void occluder_grid_clear(occluder_grid *grid, cm_region region);

/* The strata from the lowest that does not end below `low` to the lowest that does not end below
 * `high`. All seven ends are compared at once. */
static inline unsigned profile_between(const column_profile *profile, int16_t low, int16_t high)
{
    short8 ends;
    memcpy(&ends, profile, sizeof ends);
    unsigned below = short8_mask(ends < low, ends < high);
    return ~(below & 0x7F) & (below >> 7 | 1) & 0xFF;
}

/* The strata that a ray may touch, if it keeps within two levels. */
static inline unsigned profile_near(const column_profile *profile, int64_t low, int64_t high)
{
    return profile_between(profile, (int16_t)low, (int16_t)(high + 1));
}

/* Those that it surely enters, if it gets down into the one level and up into the other. */
static inline unsigned profile_within(const column_profile *profile, int64_t low, int64_t high)
{
    return profile_between(profile, (int16_t)(low + 1), (int16_t)high);
}

/* The effects that entering some strata settles. */
static inline unsigned profile_surely(const column_profile *profile, unsigned strata)
{
    unsigned clear = (uint8_t)(profile->words[1] >> 48), cover = (uint8_t)(profile->words[1] >> 56);
    return ((strata & cover) != 0) * (unsigned)GIVES_COVER |
           ((strata & cover & ~clear) != 0) * settled_by(STOPS_RAY);
}

/* The effects that they may have. */
static inline unsigned profile_possibly(const column_profile *profile, unsigned strata)
{
    unsigned clear = (uint8_t)(profile->words[1] >> 48), cover = (uint8_t)(profile->words[1] >> 56);
    return ((strata & (cover | ~clear)) != 0) * (unsigned)GIVES_COVER |
           ((strata & ~clear) != 0) * settled_by(STOPS_RAY);
}

#endif
