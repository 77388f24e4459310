#include "map/store.h"
#include "base/hash.h"

#include <string.h>

/* ---- Hashes. Sums do not depend on order, so an edit adjusts them by what it changed. Readers
 * that race to fill one in all store the same value. ---- */

static uint64_t known_hash(const _Atomic uint64_t *hash)
{
    return atomic_load_explicit((_Atomic uint64_t *)hash, memory_order_relaxed);
}

static uint64_t remember_hash(_Atomic uint64_t *hash, uint64_t value)
{
    atomic_store_explicit(hash, value, memory_order_relaxed);
    return value;
}

static uint64_t column_hash(int32_t x, int32_t z, stack stack)
{
    uint64_t hash = (uint64_t)x | (uint64_t)z << 16;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++) {
        uint32_t bottom[4], top[4];
        memcpy(bottom, layer->bottom, sizeof bottom);
        memcpy(top, layer->top, sizeof top);
        hash = hash_add(hash, (uint64_t)layer->type << 32 | (uint64_t)layer->integrity << 40);
        for (int corner = 0; corner < 4; corner++)
            hash = hash_add(hash, bottom[corner] | (uint64_t)top[corner] << 32);
    }
    return hash;
}

static uint64_t column_share(int32_t x, int32_t z, stack stack)
{
    return stack.count ? column_hash(x, z, stack) : 0;
}

static uint64_t chunk_hash(chunk *chunk, int32_t x, int32_t z)
{
    uint64_t sum = known_hash(&chunk->hash);
    if (sum)
        return sum;
    for (int slot = 0; slot < CHUNK_COLUMNS; slot++)
        sum += column_share(x + slot % CHUNK_SIDE, z + slot / CHUNK_SIDE,
                            chunk_column(chunk, (unsigned)slot));
    return remember_hash(&chunk->hash, sum);
}

static uint64_t page_hash(page *page, int32_t x, int32_t z)
{
    uint64_t sum = known_hash(&page->hash);
    if (sum)
        return sum;
    for (int slot = 0; slot < PAGE_CHUNKS * PAGE_CHUNKS; slot++)
        if (page->chunks[slot])
            sum += chunk_hash(page->chunks[slot], x + slot % PAGE_CHUNKS * CHUNK_SIDE,
                              z + slot / PAGE_CHUNKS * CHUNK_SIDE);
    return remember_hash(&page->hash, sum);
}

uint64_t store_hash(const store *store)
{
    uint64_t sum = known_hash(&store->hash);
    if (sum)
        return sum;
    for (size_t i = 0; i < store->page_count; i++)
        if (store->pages[i])
            sum += page_hash(store->pages[i], (int32_t)(i % store->pages_across) * PAGE_SIDE,
                             (int32_t)(i / store->pages_across) * PAGE_SIDE);
    return remember_hash((_Atomic uint64_t *)&store->hash, sum);
}

static void adjust_hashes(store *store, page *page, chunk *chunk, int32_t x, int32_t z,
                          stack layers)
{
    _Atomic uint64_t *sums[] = {&chunk->hash, &page->hash, &store->hash};
    if (!known_hash(sums[0]) && !known_hash(sums[1]) && !known_hash(sums[2]))
        return;
    uint64_t change =
        column_share(x, z, layers) - column_share(x, z, chunk_column(chunk, chunk_slot(x, z)));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (known_hash(sums[i]))
            remember_hash(sums[i], known_hash(sums[i]) + change);
}

/* ---- The highest corner, which each page caches as it does its hash ---- */

static float stack_highest(stack stack)
{
    return stack.count ? face_highest(stack.layers[stack.count - 1].top) : 0;
}

static float page_highest(page *page)
{
    float known = page->highest, highest = 0, bound = known < 0 ? -known : INFINITY;
    if (known > 0)
        return known;
    for (size_t i = 0; i < COUNT_OF(page->chunks) && highest < bound; i++)
        for (unsigned slot = 0; page->chunks[i] && slot < CHUNK_COLUMNS; slot++)
            highest = fmaxf(highest, stack_highest(chunk_column(page->chunks[i], slot)));
    page->highest = highest;
    return highest;
}

float store_highest(const store *store)
{
    float highest = 0;
    for (size_t i = 0; i < store->page_count; i++)
        if (store->pages[i])
            highest = fmaxf(highest, page_highest(store->pages[i]));
    return highest;
}

static void adjust_highest(page *page, stack before, stack after)
{
    float known = page->highest;
    if (known == 0)
        return;
    if (stack_highest(after) >= fabsf(known))
        page->highest = stack_highest(after);
    else if (stack_highest(before) == known)
        page->highest = -known;
}

/* ---- Sharing ---- */

static size_t chunk_bytes(size_t layer_count)
{
    return sizeof(chunk) + layer_count * sizeof(cm_layer);
}

static chunk *chunk_allocate(store *store, size_t layer_count, bool in_slab)
{
    size_t size = chunk_bytes(layer_count);
    chunk *made = in_slab ? slab_take(&store->slab, size) : cm_malloc(size);
    if (!made)
        return NULL;
    atomic_init(&made->hash, 0);
    atomic_init(&made->references, 1);
    made->capacity = layer_count & 0x7FFF;
    made->in_slab = in_slab;
    memset(made->start, 0, sizeof made->start);
    return made;
}

chunk *chunk_new(store *store, size_t layer_count)
{
    const uint64_t large_map = 4 << 20; /* bytes */
    return chunk_allocate(store, layer_count, FAST_PATH(FAST_SLABS) && store->bytes >= large_map);
}

void chunk_release(chunk *chunk)
{
    if (chunk && atomic_fetch_sub(&chunk->references, 1) == 1)
        (chunk->in_slab ? slab_give_back : cm_free)(chunk);
}

static void page_release(page *page)
{
    if (!page || atomic_fetch_sub(&page->references, 1) != 1)
        return;
    for (size_t i = 0; i < COUNT_OF(page->chunks); i++)
        chunk_release(page->chunks[i]);
    cm_free(page);
}

/* The page of column x, z, made or copied so that only this store has it. */
static page *own_page(store *store, int32_t x, int32_t z)
{
    page **slot = &store->pages[store_page_index(store, x, z)], *shared = *slot;
    if (shared && atomic_load(&shared->references) == 1)
        return shared;
    page *own = cm_calloc(1, sizeof *own);
    if (!own)
        return NULL;
    atomic_init(&own->references, 1);
    atomic_init(&own->hash, shared ? known_hash(&shared->hash) : 0);
    atomic_init(&own->highest, shared ? shared->highest : 0);
    for (size_t i = 0; shared && i < COUNT_OF(own->chunks); i++) {
        own->chunks[i] = shared->chunks[i];
        if (own->chunks[i]) {
            atomic_fetch_add(&own->chunks[i]->references, 1);
            own->chunk_count++;
        }
    }
    store->bytes += shared ? 0 : sizeof *own;
    page_release(shared);
    return *slot = own;
}

/* Likewise a chunk, with room for `needed` layers. */
static chunk *own_chunk(store *store, page *page, size_t slot, size_t needed)
{
    chunk *old = page->chunks[slot];
    size_t capacity = old ? old->capacity : 0;
    if (old && atomic_load(&old->references) == 1 && needed <= capacity)
        return old;
    chunk *own = chunk_allocate(store, needed <= capacity ? capacity : needed + needed / 8, false);
    if (!own)
        return NULL;
    if (old) {
        remember_hash(&own->hash, known_hash(&old->hash));
        memcpy(own->start, old->start, sizeof own->start);
        memcpy(own->layers, old->layers, old->start[CHUNK_COLUMNS] * sizeof(cm_layer));
        chunk_release(old);
    } else {
        page->chunk_count++;
        store->bytes += sizeof *own;
    }
    return page->chunks[slot] = own;
}

/* ---- The store ---- */

bool store_init(store *store, int32_t width, int32_t height)
{
    *store = (struct store){.width = width, .height = height};
    store->pages_across = ((size_t)width + PAGE_SIDE - 1) / PAGE_SIDE;
    size_t count = store->pages_across * (((size_t)height + PAGE_SIDE - 1) / PAGE_SIDE);
    store->pages = cm_calloc(count, sizeof(page *));
    store->page_count = store->pages ? count : 0;
    store->bytes = count * sizeof(page *);
    return store->pages;
}

bool store_clone(store *clone, const store *store)
{
    if (!store_init(clone, store->width, store->height))
        return false;
    for (size_t i = 0; i < store->page_count; i++)
        if (store->pages[i]) {
            clone->pages[i] = store->pages[i];
            atomic_fetch_add(&clone->pages[i]->references, 1);
        }
    clone->layer_count = store->layer_count;
    clone->bytes = store->bytes;
    remember_hash(&clone->hash, known_hash(&store->hash));
    return true;
}

void store_free(store *store)
{
    for (size_t i = 0; i < store->page_count; i++)
        page_release(store->pages[i]);
    cm_free(store->pages);
    slab_release(store->slab);
}

static void count_layers(store *store, size_t removed, size_t added)
{
    store->layer_count += (uint64_t)added - removed;
    store->bytes += ((uint64_t)added - removed) * sizeof(cm_layer);
}

bool store_put(store *store, int32_t x, int32_t z, stack layers)
{
    const chunk *present = store_chunk(store, x, z);
    size_t old_count = store_column(store, x, z).count;
    size_t total = present ? present->start[CHUNK_COLUMNS] : 0;
    ASSERT(store_contains(store, x, z) && layers.count <= CM_MAX_LAYERS);
    ASSERT(!present ||
           (uintptr_t)layers.layers - (uintptr_t)present->layers >= total * sizeof(cm_layer));
    if (!old_count && !layers.count)
        return true;
    page *page = own_page(store, x, z);
    chunk *chunk =
        page ? own_chunk(store, page, page_slot(x, z), total - old_count + layers.count) : NULL;
    if (!chunk)
        return false;
    adjust_hashes(store, page, chunk, x, z, layers);
    unsigned slot = chunk_slot(x, z);
    adjust_highest(page, chunk_column(chunk, slot), layers);
    cm_layer *first = chunk->layers + chunk->start[slot];
    if (layers.count != old_count) {
        memmove(first + layers.count, first + old_count,
                (total - chunk->start[slot + 1]) * sizeof *first);
        while (++slot <= CHUNK_COLUMNS)
            chunk->start[slot] = (uint16_t)(chunk->start[slot] - old_count + layers.count);
        count_layers(store, old_count, layers.count);
    }
    if (layers.count)
        memcpy(first, layers.layers, layers.count * sizeof *first);
    return true;
}

void store_clear_tags(store *store, int32_t x, int32_t z)
{
    stack stack = store_column(store, x, z);
    for (size_t i = 0; i < stack.count; i++)
        ((cm_layer *)stack.layers)[i].reserved = 0;
}

void store_tidy(store *store, int32_t x, int32_t z)
{
    page **slot = &store->pages[store_page_index(store, x, z)], *page = *slot;
    chunk *chunk = page ? page->chunks[page_slot(x, z)] : NULL;
    if (chunk && chunk->start[CHUNK_COLUMNS] == 0) {
        chunk_release(chunk);
        page->chunks[page_slot(x, z)] = NULL;
        page->chunk_count--;
        store->bytes -= sizeof *chunk;
    }
    if (page && page->chunk_count == 0) {
        page_release(page);
        *slot = NULL;
        store->bytes -= sizeof *page;
    }
}

bool store_adopt(store *store, int32_t x, int32_t z, chunk *chunk)
{
    page *page = own_page(store, x, z);
    if (!page) {
        chunk_release(chunk);
        return false;
    }
    ASSERT(!page->chunks[page_slot(x, z)]);
    page->chunks[page_slot(x, z)] = chunk;
    page->chunk_count++;
    atomic_store_explicit(&page->highest, 0, memory_order_relaxed);
    remember_hash(&page->hash, 0);
    remember_hash(&store->hash, 0);
    store->bytes += sizeof *chunk;
    count_layers(store, 0, chunk->start[CHUNK_COLUMNS]);
    return true;
}

/* ---- Iteration, in time that follows what is there and not the area ---- */

store_cursor cursor_over(const store *store, cm_region region)
{
    return (store_cursor){.store = store,
                          .region = region,
                          .x = region.x - 1,
                          .z = region.z,
                          .empty_rows = PAGE_SIDE};
}

/* The next multiple of `step`, a power of two, after `value`. */
static int32_t next_multiple(int32_t value, int32_t step)
{
    return (value | (step - 1)) + 1;
}

/* Moves on from the cursor's column, if need be, to one whose chunk exists. */
static const chunk *seek_chunk(store_cursor *cursor)
{
    const store *store = cursor->store;
    while (cursor->z < cursor->region.z + cursor->region.height) {
        while (cursor->x < cursor->region.x + cursor->region.width) {
            const page *page = store->pages[store_page_index(store, cursor->x, cursor->z)];
            const chunk *chunk = page ? page->chunks[page_slot(cursor->x, cursor->z)] : NULL;
            if (page)
                cursor->empty_rows = MIN(cursor->empty_rows, (int32_t)CHUNK_SIDE);
            if (chunk)
                return chunk;
            cursor->x = next_multiple(cursor->x, page ? CHUNK_SIDE : PAGE_SIDE);
        }
        cursor->x = cursor->region.x;
        cursor->z = next_multiple(cursor->z, cursor->empty_rows);
        cursor->empty_rows = PAGE_SIDE;
    }
    return NULL;
}

bool cursor_next(store_cursor *cursor)
{
    do {
        cursor->x++;
        const chunk *chunk = seek_chunk(cursor);
        if (!chunk)
            return false;
        cursor->empty_rows = 1;
        cursor->stack = chunk_column(chunk, chunk_slot(cursor->x, cursor->z));
    } while (!cursor->stack.count);
    return true;
}

const chunk *cursor_next_chunk(store_cursor *cursor)
{
    if (cursor->empty_rows == PAGE_SIDE)
        cursor->x = cursor->region.x; /* the first call */
    else
        cursor->x = next_multiple(cursor->x, CHUNK_SIDE);
    const chunk *chunk = seek_chunk(cursor);
    if (chunk) {
        cursor->x &= ~(CHUNK_SIDE - 1);
        cursor->z &= ~(CHUNK_SIDE - 1);
    }
    return chunk;
}
