#include "route/stance_cache.h"

enum {
    LEAST_SUMMARIES = 256,
    LEAST_COLUMNS = 128,  /* that it can grow to hold, however many layers they have */
    MOST_SUMMARIES = 4096 /* for a walker of size 1; it doubles with each level */
};

/* Each square is covered by four of the level below that share at least a row or a column. */
static stance_cache *stance_cache_new(int32_t size)
{
    int32_t sizes[MOST_LEVELS] = {size};
    size_t levels = 1;
    for (; sizes[levels - 1] > 1; levels++)
        sizes[levels] = sizes[levels - 1] == 2 ? 1 : sizes[levels - 1] / 2 + 1;
    stance_cache *made = cm_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->top = (int)levels - 1;
    for (size_t i = 0; i < levels; i++) {
        size_t across = (size_t)(size - sizes[i]) + 3;
        made->sizes[levels - 1 - i] = sizes[i];
        made->room += across * across;
    }
    return made;
}

void stance_cache_empty(stance_cache *cache)
{
    if (cache->summaries.count <= 1)
        return;
    memset(cache->slots[0], 0,
           cache->summaries.capacity * (size_t)(cache->top + 1) * sizeof *cache->slots[0]);
    cache->summaries.count = 1;
    cache->most_layer = 0;
}

/* A summary depends on the columns of its square, and on those beside it. */
static void drop_near(stance_cache *cache, cm_region changed)
{
    if (region_area(changed) * (uint64_t)(cache->most_layer + 1) >= cache->summaries.count) {
        stance_cache_empty(cache);
        return;
    }
    for (int level = 0; level <= cache->top; level++) {
        int32_t size = cache->sizes[level];
        for (int32_t z = changed.z - size; z <= changed.z + changed.height; z++)
            for (int32_t x = changed.x - size; x <= changed.x + changed.width; x++)
                for (int32_t layer = 0; layer <= cache->most_layer; layer++)
                    *stance_slot(cache, level, (cm_surface){x, z, layer}) = 0;
    }
}

/* Starts afresh, since copying would cost about as much as making again what is still of use. */
static bool grow(stance_cache *cache, size_t most)
{
    size_t capacity = MAX(MIN(4 * cache->summaries.capacity, most), LEAST_SUMMARIES);
    while (capacity < 2 * (size_t)cache->sizes[cache->top] * cache->room)
        capacity *= 2;
    uint32_t *slots = cm_calloc(capacity * (size_t)(cache->top + 1), sizeof *slots);
    stance_summary *summaries = cm_malloc(capacity * sizeof *summaries);
    if (!slots || !summaries) {
        cm_free(slots);
        cm_free(summaries);
        return false;
    }
    cm_free(cache->slots[0]);
    cm_free(cache->summaries.items);
    cache->slots[0] = slots;
    for (int level = 1; level <= cache->top; level++)
        cache->slots[level] = cache->slots[level - 1] + capacity;
    cache->mask = (uint32_t)capacity - 1;
    cache->shift = (uint32_t)leading_zeros(cache->mask);
    summaries[0] = (stance_summary){{-1, -1, -1}, STANCE_FAILS, .blamed.layer = -1};
    cache->summaries.items = summaries;
    cache->summaries.count = 1;
    cache->summaries.capacity = capacity;
    return true;
}

bool stance_cache_update(stance_cache **kept, const cm_map *map, int32_t size)
{
    if (!*kept && !(*kept = stance_cache_new(size)))
        return false;
    stance_cache *cache = *kept;
    for (cm_region changed; next_change(&map->terrain_changes, &cache->revision, &changed);)
        drop_near(cache, changed);
    if (stance_cache_has_room(cache))
        return true;
    size_t most = (size_t)MOST_SUMMARIES << cache->top;
    while (most < LEAST_COLUMNS * (size_t)cache->most_layer)
        most *= 2;
    if (cache->summaries.capacity < most)
        return grow(cache, most);
    stance_cache_empty(cache);
    return true;
}

void stance_cache_free(stance_cache *cache)
{
    if (!cache)
        return;
    cm_free(cache->summaries.items);
    cm_free(cache->slots[0]);
    cm_free(cache);
}
