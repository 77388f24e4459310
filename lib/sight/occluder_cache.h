/* What a tracer has learnt of its map: the things in each column that bear on a ray. It learns a
 * chunk when a ray first comes near, and forgets it when the map changes there. */
#ifndef SIGHT_OCCLUDER_CACHE_H
#define SIGHT_OCCLUDER_CACHE_H

#include "sight/occluder_grid.h"

typedef struct cached_chunk {
    uint32_t start[CHUNK_COLUMNS + 1]; /* as in a chunk */
    occluder occluders[];
} cached_chunk;

typedef struct cached_page {
    cached_chunk *chunks[PAGE_CHUNKS * PAGE_CHUNKS]; /* NULL until learnt */
} cached_page;

typedef struct occluder_cache {
    const cm_map *map;
    const char *team;
    cached_page **pages; /* one for each page of the map; NULL until needed */
    cached_chunk *empty; /* shared by all chunks that hold nothing */
    occluder_grid grid;
} occluder_cache;

bool occluder_cache_init(occluder_cache *cache, const cm_map *map);
void occluder_cache_free(occluder_cache *cache);
void occluder_cache_drop(occluder_cache *cache, cm_region region);
/* The tile of a column on the map; NULL when memory runs out. */
const cached_chunk *occluder_cache_fill(occluder_cache *cache, int32_t x, int32_t z);
/* The flags of a layer, apart from OCCLUDER_LEVEL. */
unsigned material_effects(const cm_material *material);

static inline occluder_span cached_column(const cached_chunk *cached, int32_t x, int32_t z)
{
    const uint32_t *start = &cached->start[chunk_slot(x, z)];
    return (occluder_span){cached->occluders + start[0], cached->occluders + start[1]};
}

/* Off the map there are none. False when memory runs out. */
static inline bool occluders_at(occluder_cache *cache, int32_t x, int32_t z, occluder_span *found)
{
    const cached_chunk *cached = cache->empty;
    if (map_contains(cache->map, x, z)) {
        const cached_page *page = cache->pages[store_page_index(&cache->map->store, x, z)];
        cached = page ? page->chunks[page_slot(x, z)] : NULL;
        if (!cached && !(cached = occluder_cache_fill(cache, x, z)))
            return false;
    }
    *found = cached_column(cached, x, z);
    return true;
}

#endif
