/* A uniform grid over the occluder cache, which the broad phase and packets read: 24 bytes for each
 * column, so that most rays never leave the processor's cache, and 12 more for rays in media.
 * Heights are quantised to 16-bit levels. Zeros say nothing, and stand for what is not cached, so
 * memory is touched only where rays have been. */
#ifndef SIGHT_OCCLUDER_GRID_H
#define SIGHT_OCCLUDER_GRID_H

#include "base/simd.h"
#include "sight/piece_occluder.h"

enum {
    SKY_LEVEL = 32767,       /* the highest level, which is above the map's vertical bounds */
    GRID_BORDER = 4,         /* columns round the map that can be read */
    GRID_MAX_SIDE = 1 << 14, /* no longer map has a grid */
    STRATA = 8,
    MAY_DIM = 1 /* a flag in the lowest bit of a count of levels */
};

/* Where a column has pieces. */
enum {
    WEST_SIDE = 1,
    NORTH_SIDE = 2,
    ELSEWHERE = 4 /* or they overlap, or dim: its sides' profiles are then of no use */
};

/* A column from height 0 up as strata: air, glass, opaque solid, or with neither bit, unknown.
 * What only dims a ray is air here. */
typedef struct column_profile {
    /* Sixteen bits each, from the lowest of the first word: the levels in which seven strata end,
     * then a bit for each stratum that is clear, and a bit for each that is cover. */
    uint64_t words[2];
} column_profile;

/* The upper half numbers a column's list of media. The lower is like `air`, for the levels that
 * hold nothing but those. It has MAY_DIM if anything else dims. */
typedef uint32_t column_media;

/* Each array points at column 0,0. All are NULL for a map too large or too empty to have them. */
typedef struct occluder_grid {
    double scale;   /* levels in a metre */
    cm_point limit; /* the far corner of what it covers; zero if nothing */
    ptrdiff_t row;
    uint16_t *air;    /* how many levels down from the sky are empty, with one to spare */
    uint16_t *ground; /* how many up from 0 are opaque solid, likewise */
    /* The lesser `air` of a column and the next to the east; to the south. It has MAY_DIM if
     * anything in them dims. */
    uint16_t *pairs[2];
    column_profile *profiles;
    column_media *media;
    column_media *media_pairs[2]; /* like `pairs`, with UNLISTED_MEDIA where two lists differ */
    media_table media_lists;
    /* Pieces count in `air` and `media`, and not in `profiles`. These are NULL until there are any.
     */
    uint8_t *piece_places;            /* WEST_SIDE and the rest */
    column_profile *side_profiles[2]; /* of the pieces along all of its west side; its north side */
    const piece_occluder **pieces;    /* the first of a column that has any */
} occluder_grid;

/* These three give false when memory runs out. */
bool occluder_grid_init(occluder_grid *grid, const cm_map *map, bool wanted);
bool occluder_grid_set(occluder_grid *grid, int32_t x, int32_t z, occluder_span column);
/* Those of a chunk whose columns are set. */
bool occluder_grid_add_pieces(occluder_grid *grid, cm_region square, const chunk_pieces *pieces);
/* It must follow the setting of a region's columns. */
void occluder_grid_pair_up(occluder_grid *grid, cm_region region);
void occluder_grid_free(occluder_grid *grid);
void occluder_grid_clear(occluder_grid *grid, cm_region region);

/* Whether the map has grown into needing a grid, or the lists of media have run out of numbers. */
bool occluder_grid_is_outgrown(const occluder_grid *grid, const cm_map *map);

static inline uint32_t list_number(column_media media)
{
    return media >> 16;
}

static inline uint16_t air_of(column_media media)
{
    return (uint16_t)media;
}

/* The strata from the lowest that does not end below `low` to the lowest that does not end below
 * `high`. All seven ends are compared at once. */
static inline unsigned profile_between(const column_profile *profile, int16_t low, int16_t high)
{
    short8 ends;
    memcpy(&ends, profile, sizeof ends);
    unsigned below = short8_mask(short8_greater(short8_splat(low), ends),
                                 short8_greater(short8_splat(high), ends));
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
