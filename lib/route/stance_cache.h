/* Where a mover keeps summaries of stances: an array that only grows until it is emptied, and a
 * direct-mapped table of indices into it. route/stance_summary.h fills it. It knows of the terrain
 * alone, so it outlasts moves and a change of unit, and loses only what is near an edit. */
#ifndef ROUTE_STANCE_CACHE_H
#define ROUTE_STANCE_CACHE_H

#include "base/vec.h"
#include "map/map.h"

enum {
    MOST_LEVELS = 6,
    NO_CROSSING = -1
};

typedef enum stance_status {
    STANCE_FITS,
    STANCE_FAILS,
    STANCE_UNSURE /* a side can be crossed to several floors, or the cache is full */
} stance_status;

/* All that a step needs to know of a square of surfaces, with no units there. Each figure is the
 * worst in the square. Unless it fits, only `at`, `level`, `status` and `blamed` are set. */
typedef struct stance_summary {
    cm_surface at; /* of its NW column */
    uint8_t status, level;
    bool hazard, no_stop;
    union {
        double half_length[8]; /* in each direction */
        cm_surface blamed;     /* that would not bear the walker; or its layer is -1 */
    };
    double climb[4]; /* across each side; INFINITY if a column cannot cross it */
    double multiplier;
    double low, high;  /* of the body */
    int16_t across[4]; /* the layer that its NW surface crosses each side to; or NO_CROSSING */
    bool mixed;        /* its surfaces differ in the index of their layers */
} stance_summary;

/* The squares of level 0 are single surfaces, and those of level `top` are whole footprints. */
typedef struct stance_cache {
    int top;
    int32_t sizes[MOST_LEVELS];
    int32_t most_layer;            /* of any summary */
    size_t room;                   /* the summaries that listing the steps from one place may add */
    uint64_t revision;             /* of the terrain */
    VEC(stance_summary) summaries; /* the first is of no place, and unused slots name it */
    uint32_t *slots[MOST_LEVELS]; /* in one allocation; as many a level as there can be summaries */
    uint32_t mask, shift;         /* that cut a hash down to a slot */
} stance_cache;

/* Makes a cache if `*cache` is NULL, drops what the map's changes have outdated, and makes room.
 * Summaries stay where they are until the next call. False when memory runs out. */
bool stance_cache_update(stance_cache **cache, const cm_map *map, int32_t size);
void stance_cache_empty(stance_cache *cache);
void stance_cache_free(stance_cache *cache);

static inline bool stance_cache_has_room(const stance_cache *cache)
{
    return cache->summaries.capacity - cache->summaries.count >= cache->room;
}

/* The same as stance_cache_update, which it calls only if there is anything to do. */
static inline bool stance_cache_open(stance_cache **cache, const cm_map *map, int32_t size)
{
    return (*cache && (*cache)->revision == map->terrain_changes.revision &&
            stance_cache_has_room(*cache)) ||
           stance_cache_update(cache, map, size);
}

/* Fibonacci hashing spreads the rows and floors, and each row stays in one piece. */
static inline uint32_t *stance_slot(const stance_cache *cache, int level, cm_surface at)
{
    uint32_t row =
        ((uint32_t)at.z * 0x9E3779B1U + (uint32_t)at.layer * 0x6A09E667U) >> cache->shift;
    return &cache->slots[level][(row + (uint32_t)at.x) & cache->mask];
}

/* NULL if it is not there. */
static inline const stance_summary *stance_cache_find(const stance_cache *cache, int level,
                                                      cm_surface at)
{
    const stance_summary *found = &cache->summaries.items[*stance_slot(cache, level, at)];
    return found->at.x == at.x && found->at.z == at.z && found->at.layer == at.layer ? found : NULL;
}

/* A summary with only its place and level set; NULL if the cache is full. */
static inline stance_summary *stance_cache_add(stance_cache *cache, int level, cm_surface at)
{
    if (cache->summaries.count == cache->summaries.capacity)
        return NULL;
    *stance_slot(cache, level, at) = (uint32_t)cache->summaries.count;
    cache->most_layer = MAX(cache->most_layer, MIN(at.layer, CM_MAX_LAYERS));
    stance_summary *made = &cache->summaries.items[cache->summaries.count++];
    made->at = at;
    made->level = (uint8_t)level;
    return made;
}

#endif
