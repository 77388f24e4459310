#include "sight/medium.h"
#include "base/hash.h"

#include <string.h>

static uint64_t hash_of(media_list list)
{
    uint64_t bits[3];
    memcpy(bits, &list.first, sizeof bits);
    return hash_add(hash_add(hash_add(list.rest, bits[0]), bits[1]), bits[2]);
}

static bool lists_equal(const media_list *a, const media_list *b)
{
    return a->first.bottom == b->first.bottom && a->first.top == b->first.top &&
           a->first.opacity == b->first.opacity && a->rest == b->rest;
}

bool media_prepend(media_table *table, medium first, uint32_t *list)
{
    media_list sought = {first, *list};
    uint64_t hash = hash_of(sought);
    size_t number = keymap_get(&table->by_hash, hash);
    if (number != KEYMAP_ABSENT && lists_equal(media_numbered(table, (uint32_t)number), &sought)) {
        *list = (uint32_t)number;
        return true;
    }
    if (media_table_is_full(table)) {
        *list = UNLISTED_MEDIA;
        return true;
    }
    *list = (uint32_t)(FIRST_MEDIA + table->lists.count);
    return vec_push(&table->lists, sought) && keymap_put(&table->by_hash, hash, *list);
}

void media_table_free(media_table *table)
{
    cm_free(table->lists.items);
    keymap_free(&table->by_hash);
    *table = (media_table){0};
}
