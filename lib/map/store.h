/* Where columns live, as a sparse copy-on-write grid: 8 by 8 in a chunk, 32 by 32 chunks in a page,
 * and a table of pages. Empty chunks and pages take no memory. Clones share both, and copy one
 * before changing it. */
#ifndef MAP_STORE_H
#define MAP_STORE_H

#include "map/layer.h"
#include "map/slab.h"

#include <stdatomic.h>

enum {
    CHUNK_SHIFT = 3,
    CHUNK_SIDE = 1 << CHUNK_SHIFT,
    CHUNK_COLUMNS = CHUNK_SIDE * CHUNK_SIDE,
    PAGE_SHIFT = 8,
    PAGE_SIDE = 1 << PAGE_SHIFT,         /* columns */
    PAGE_CHUNKS = PAGE_SIDE / CHUNK_SIDE /* along a side */
};

typedef struct chunk {
    _Atomic uint64_t hash; /* the sum of its columns' hashes; 0 until someone asks */
    _Atomic uint32_t references;
    uint16_t capacity : 15, in_slab : 1;
    uint16_t start[CHUNK_COLUMNS + 1]; /* column i is layers[start[i]] up to layers[start[i + 1]] */
    cm_layer layers[];
} chunk;

typedef struct page {
    _Atomic uint64_t hash; /* the sum of its chunks' hashes; 0 until someone asks */
    _Atomic uint32_t references;
    uint32_t chunk_count;
    _Atomic float highest; /* 0 until someone asks; negated if it may since have been lowered */
    chunk *chunks[PAGE_CHUNKS * PAGE_CHUNKS];
} page;

typedef struct store {
    int32_t width, height; /* columns */
    size_t pages_across, page_count;
    page **pages;
    _Atomic uint64_t hash; /* the sum of its pages' hashes; 0 until someone asks */
    uint64_t layer_count;
    uint64_t bytes; /* in use, shared or not */
    slab *slab;
} store;

/* The position of a column within its chunk. */
static inline unsigned chunk_slot(int32_t x, int32_t z)
{
    return (unsigned)((z & (CHUNK_SIDE - 1)) << CHUNK_SHIFT | (x & (CHUNK_SIDE - 1)));
}

static inline stack chunk_column(const chunk *chunk, unsigned slot)
{
    size_t first = chunk->start[slot];
    return (stack){chunk->layers + first, chunk->start[slot + 1] - first};
}

static inline size_t page_slot(int32_t x, int32_t z)
{
    return (size_t)((z & (PAGE_SIDE - 1)) >> CHUNK_SHIFT) * PAGE_CHUNKS +
           (size_t)((x & (PAGE_SIDE - 1)) >> CHUNK_SHIFT);
}

static inline size_t store_page_index(const store *store, int32_t x, int32_t z)
{
    return (size_t)(z >> PAGE_SHIFT) * store->pages_across + (size_t)(x >> PAGE_SHIFT);
}

static inline bool store_contains(const store *store, int32_t x, int32_t z)
{
    return (uint32_t)x < (uint32_t)store->width && (uint32_t)z < (uint32_t)store->height;
}

/* The chunk that holds column x, z; NULL if it is empty or off the map. */
static inline const chunk *store_chunk(const store *store, int32_t x, int32_t z)
{
    if (!store_contains(store, x, z))
        return NULL;
    const page *page = store->pages[store_page_index(store, x, z)];
    return page ? page->chunks[page_slot(x, z)] : NULL;
}

/* Empty if off the map. */
static inline stack store_column(const store *store, int32_t x, int32_t z)
{
    const chunk *chunk = store_chunk(store, x, z);
    return chunk ? chunk_column(chunk, chunk_slot(x, z)) : (stack){NULL, 0};
}

/* Those that give a bool give false, with the columns unchanged, when memory runs out. */
bool store_init(store *store, int32_t width, int32_t height);
bool store_clone(store *clone, const store *store);
void store_free(store *store);

/* Replaces a column. Room once taken stays until store_tidy, so that a change can be taken back
 * without allocating. `layers` must not point into the store. */
bool store_put(store *store, int32_t x, int32_t z, stack layers);
/* Zeroes `reserved` in the layers of a column that was put. */
void store_clear_tags(store *store, int32_t x, int32_t z);
/* Frees the chunk and page of a column that was put, if they are empty. */
void store_tidy(store *store, int32_t x, int32_t z);

/* A chunk with room for `layer_count` layers, for the caller to fill, `start` included. */
chunk *chunk_new(store *store, size_t layer_count);
void chunk_release(chunk *chunk);
/* Takes over a filled chunk, for the empty place that holds column x, z. Frees it on failure. */
bool store_adopt(store *store, int32_t x, int32_t z, chunk *chunk);

uint64_t store_hash(const store *store);
/* The highest corner of any layer; 0 if there is none. Cheap after a small edit. */
float store_highest(const store *store);

/* Visits the columns of a region that have layers, by z and then x. The store may change
 * meanwhile.  for (store_cursor w = cursor_over(store, region); cursor_next(&w);) use w.x, w.z,
 * w.stack */
typedef struct store_cursor {
    const store *store;
    cm_region region;
    int32_t x, z;
    int32_t empty_rows; /* how far down this row has shown that there is nothing: 1, or a side */
    stack stack;
} store_cursor;

store_cursor cursor_over(const store *store, cm_region region);
bool cursor_next(store_cursor *cursor);
/* Visits whole chunks in the same order, stopping at the NW column of each. */
const chunk *cursor_next_chunk(store_cursor *cursor);

#endif
