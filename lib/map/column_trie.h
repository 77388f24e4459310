/* A pointer for each column, in a persistent trie whose leaves are chunks and whose other nodes
 * branch 8 by 8. Copies share nodes until one changes. NULL is an empty trie. It does not own what
 * it points to. */
#ifndef MAP_COLUMN_TRIE_H
#define MAP_COLUMN_TRIE_H

#include "map/store.h"

typedef struct column_trie {
    _Atomic uint32_t references;
    uint8_t shift; /* each slot is for a square of 2^shift columns a side; 0 in a leaf */
    uint8_t used;  /* slots that are not NULL */
    const void *slots[CHUNK_COLUMNS];
} column_trie;

column_trie *trie_retain(column_trie *trie);
void trie_release(column_trie *trie);
/* NULL removes. After a failure for lack of memory, it is fit only to be released. */
bool trie_put(column_trie **trie, int32_t x, int32_t z, const void *value);

/* x and z must not be negative. With NULL, it sets `*shift` so that the whole square of 2^shift
 * columns a side round there is empty. */
static inline const void *trie_find(const column_trie *trie, int32_t x, int32_t z, int *shift)
{
    *shift = 16;
    if (!trie || (x | z) >> (*shift = trie->shift + CHUNK_SHIFT))
        return NULL;
    const void *found;
    do {
        *shift = trie->shift;
        trie = found = trie->slots[chunk_slot(x >> *shift, z >> *shift)];
    } while (found && *shift);
    return found;
}

#endif
