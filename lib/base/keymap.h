/* An open-addressed hash table from 64-bit keys to indices. Start from {0}. */
#ifndef BASE_KEYMAP_H
#define BASE_KEYMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KEYMAP_ABSENT SIZE_MAX

typedef struct keymap {
    struct keymap_slot *slots;
    size_t count, capacity;
} keymap;

size_t keymap_get(const keymap *map, uint64_t key);
/* Adds or replaces. False when memory runs out. */
bool keymap_put(keymap *map, uint64_t key, size_t value);
/* Removes the key that was added last. */
void keymap_remove_last(keymap *map, uint64_t key);
/* Replaces what `copy` held, without freeing it. False when memory runs out. */
bool keymap_copy(keymap *copy, const keymap *map);
void keymap_free(keymap *map);

#endif
