/* The occluders of each column, cached a chunk at a time. A chunk is filled when a ray first comes
 * near it, and dropped when its terrain changes, or a unit in it that meets rays. Any other unit's
 * step drops only a chunk with such a unit in the noted region. */
#ifndef SIGHT_OCCLUDER_CACHE_H
#define SIGHT_OCCLUDER_CACHE_H

#include "sight/occluder_grid.h"

typedef struct cached_chunk {
    cm_region units;                   /* holds its columns that have a unit's box */
    bool has_boxes;                    /* doors, units or zones */
    chunk_pieces *pieces;              /* or NULL */
    uint32_t start[CHUNK_COLUMNS + 1]; /* as in a chunk */
    occluder occluders[];
} cached_chunk;

typedef struct cached_page {
    cached_chunk *chunks[PAGE_CHUNKS * PAGE_CHUNKS]; /* NULL until filled */
} cached_page;

typedef struct occluder_cache {
    occluder_grid grid;
    const cm_map *map;
    char *team;    /* units that are hidden from it are not there; NULL knows them all */
    bool by_holds; /* only those that the game holds unseen are not there */
    uint64_t terrain_seen, occupancy_seen; /* the revisions that it agrees with */
    uint64_t revision;                     /* their sum, as map_revision gives it */
    uint64_t next_regrid; /* the first revision at which the grid may be replaced */
    cached_page **pages;  /* one for each page of the map; NULL until needed */
    cached_chunk *empty;  /* shared by all chunks that hold nothing */
} occluder_cache;

/* False when memory runs out. It is to be freed either way. */
bool occluder_cache_init(occluder_cache *cache, const cm_map *map, bool with_grid);
void occluder_cache_free(occluder_cache *cache);
/* Takes over `team`, which is from malloc, or NULL. */
void occluder_cache_set_team(occluder_cache *cache, char *team);
void occluder_cache_drop_changes(occluder_cache *cache);
/* Fills the chunk of a column on the map; NULL when memory runs out. */
const cached_chunk *occluder_cache_fill(occluder_cache *cache, int32_t x, int32_t z);

static inline bool occluder_cache_is_current(const occluder_cache *cache)
{
    return cache->revision == map_revision(cache->map);
}

/* Each public function calls it before it traces. */
static inline void occluder_cache_update(occluder_cache *cache)
{
    if (!occluder_cache_is_current(cache))
        occluder_cache_drop_changes(cache);
}

static inline occluder_span cached_column(const cached_chunk *cached, int32_t x, int32_t z)
{
    const uint32_t *start = &cached->start[chunk_slot(x, z)];
    return (occluder_span){cached->occluders + start[0], cached->occluders + start[1]};
}

/* The first of a column, or NULL. */
static inline const piece_occluder *cached_pieces(const cached_chunk *cached, int32_t x, int32_t z)
{
    return cached->pieces ? cached->pieces->first[chunk_slot(x, z)] : NULL;
}

/* Of a column on the map; NULL if it is not filled. */
static inline const cached_chunk *chunk_if_cached(const occluder_cache *cache, int32_t x, int32_t z)
{
    const cached_page *page = cache->pages[store_page_index(&cache->map->store, x, z)];
    return page ? page->chunks[page_slot(x, z)] : NULL;
}

/* The chunk of a column; off the map it is empty. NULL when memory runs out. */
static inline const cached_chunk *cached_chunk_at(occluder_cache *cache, int32_t x, int32_t z)
{
    if (!map_contains(cache->map, x, z))
        return cache->empty;
    const cached_chunk *cached = chunk_if_cached(cache, x, z);
    return cached ? cached : occluder_cache_fill(cache, x, z);
}

/* False when memory runs out. */
static inline bool occluders_at(occluder_cache *cache, int32_t x, int32_t z, occluder_span *found)
{
    const cached_chunk *cached = cached_chunk_at(cache, x, z);
    if (cached)
        *found = cached_column(cached, x, z);
    return cached != NULL;
}

#endif
