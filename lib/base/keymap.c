#include "base/keymap.h"
#include "base/base.h"
#include "base/hash.h"

#include <string.h>

struct keymap_slot {
    uint64_t key;
    size_t value_plus_one; /* 0 in an empty slot */
};

/* The slot that holds `key`, or the empty one where it would go. */
static struct keymap_slot *slot_for(const keymap *map, uint64_t key)
{
    size_t mask = map->capacity - 1, at = (size_t)hash_add(0, key) & mask;
    while (map->slots[at].value_plus_one && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static bool grow(keymap *map)
{
    keymap larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = cm_calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value_plus_one)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    cm_free(map->slots);
    *map = larger;
    return true;
}

size_t keymap_get(const keymap *map, uint64_t key)
{
    return map->count ? slot_for(map, key)->value_plus_one - 1 : KEYMAP_ABSENT;
}

bool keymap_put(keymap *map, uint64_t key, size_t value)
{
    if (2 * map->count >= map->capacity && !grow(map))
        return false;
    struct keymap_slot *slot = slot_for(map, key);
    map->count += !slot->value_plus_one;
    *slot = (struct keymap_slot){key, value + 1};
    return true;
}

/* No other key has probed past its slot, so that can simply be emptied. */
void keymap_remove_last(keymap *map, uint64_t key)
{
    slot_for(map, key)->value_plus_one = 0;
    map->count--;
}

bool keymap_copy(keymap *copy, const keymap *map)
{
    *copy = *map;
    if (!map->slots)
        return true;
    copy->slots = cm_malloc(map->capacity * sizeof *map->slots);
    if (copy->slots)
        memcpy(copy->slots, map->slots, map->capacity * sizeof *map->slots);
    return copy->slots != NULL;
}

void keymap_free(keymap *map)
{
    cm_free(map->slots);
    *map = (keymap){0};
}
