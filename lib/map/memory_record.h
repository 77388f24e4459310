/* What a team has seen of one chunk, as a map keeps it: see colmap(5).
 *
 * A team knows facts. A fact of the terrain that is still true takes one bit, in a mark that points
 * into the map. One that is no longer true is a copy, as is any door, zone or other record. */
#ifndef MAP_MEMORY_RECORD_H
#define MAP_MEMORY_RECORD_H

#include "map/clock.h"
#include "map/piece_record.h"

/* The sides of layers, and pieces, are seen in bands of this height, numbered from 0. */
#define BAND_HEIGHT 0.5

typedef enum fact_kind {
    FACT_TOP,
    FACT_TOP_IN_PART, /* seen only beside a piece that parts its column, or under a door */
    FACT_UNDERSIDE,
    FACT_SIDE,
    FACT_PIECE,
    FACT_DOOR,
    FACT_LOCK, /* of a door */
    FACT_ZONE,
    FACT_LINK, /* one end */
    FACT_SPAWN,
    FACT_IMPROVEMENT,
    FACT_FLAME,
    FACT_LIGHT,
    FACT_KINDS,
    MARKED_KINDS = FACT_DOOR /* those before it can be marks */
} fact_kind;

/* A bit for each chunk_slot, in halves that JSON can carry. */
typedef struct column_set {
    int64_t north, south;
} column_set;

/* A face of the layer or piece with that index, in each of some columns. */
typedef struct memory_mark {
    fact_kind kind;
    int32_t index;
    int32_t first_band, last_band;
    column_set columns;
} memory_mark;

/* A band of a layer, or one face as both its bottom and its top. */
typedef struct layer_part {
    float bottom[4], top[4];
    int32_t type, integrity;
} layer_part;

/* Its value holds only what can be seen. */
typedef struct fact {
    column_set columns; /* of which it holds */
    fact_kind kind;
    int32_t band; /* of a link, 0 for its `from` and 1 for its `to` */
    double y;     /* of the surface that a link's end, a spawn, an improvement or a flame is on */
    union {
        layer_part layer;
        stored_piece piece;
        cm_aperture door;
        cm_zone zone;
        cm_link link;
        cm_spawn spawn;
        cm_improvement improvement;
        flame flame;
        cm_light light;
    };
} fact;

typedef LIST_OF(memory_mark) mark_list;

typedef struct memory_record {
    int32_t x, z; /* the chunk's NW column */
    int32_t by;   /* a team's number */
    /* In a team's map, all is known. `marks` then has only the tops that were seen in
     * part, and `in_sight` has all that is seen now. Neither has bands. */
    mark_list marks, in_sight;
    LIST_OF(fact) copies[FACT_KINDS];
} memory_record;

extern const form memory_form, fact_forms[FACT_KINDS];

static inline uint64_t column_bits(column_set set)
{
    return (uint64_t)set.south << 32 | (uint64_t)set.north;
}

static inline column_set column_set_of(uint64_t bits)
{
    return (column_set){(int64_t)(bits & UINT32_MAX), (int64_t)(bits >> 32)};
}

static inline uint64_t column_bit(int32_t x, int32_t z)
{
    return UINT64_C(1) << chunk_slot(x, z);
}

static inline cm_region chunk_square(int32_t x, int32_t z)
{
    return (cm_region){x & -CHUNK_SIDE, z & -CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE};
}

/* Those of a chunk's square that are in a region. */
static inline uint64_t columns_in(cm_region square, cm_region region)
{
    region = region_overlap(region, square);
    if (region_is_empty(region))
        return 0;
    uint64_t west_side = UINT64_C(0x0101010101010101) >> CHUNK_SIDE * (CHUNK_SIDE - region.height);
    return west_side * ((UINT64_C(1) << region.width) - 1) << chunk_slot(region.x, region.z);
}

/* By page, then by chunk, then by team. */
static inline record_key memory_key_at(int32_t x, int32_t z, int32_t team)
{
    int64_t page = column_key(x >> PAGE_SHIFT, z >> PAGE_SHIFT);
    return numbered((page * PAGE_CHUNKS * PAGE_CHUNKS + (int64_t)page_slot(x, z)) * CM_MAX_TEAMS +
                    team);
}

record_key memory_key(const void *value);
cm_status check_memory(const cm_map *map, const void *value, cm_error *error);

/* ---- In a team's map ---- */

enum {
    UNSEEN_MATERIAL = CM_FIRST_OWN_MATERIAL /* covers each top that the team has not seen */
};

/* Whether a face of a column's layer, or its piece, with that index is seen now. */
bool is_in_sight(const cm_map *copy, fact_kind kind, cm_surface at);
bool is_seen_only_in_part(const cm_map *copy, cm_surface at);

#endif
