#include "map/column_trie.h"

#include <string.h>

column_trie *trie_retain(column_trie *trie)
{
    if (trie)
        atomic_fetch_add(&trie->references, 1);
    return trie;
}

void trie_release(column_trie *trie)
{
    if (!trie || atomic_fetch_sub(&trie->references, 1) != 1)
        return;
    for (size_t i = 0; trie->shift && i < COUNT_OF(trie->slots); i++)
        trie_release((column_trie *)trie->slots[i]);
    cm_free(trie);
}

/* Takes over a node, which may be NULL, and gives one like it that nothing else has. */
static column_trie *own_node(column_trie *shared, int shift)
{
    if (shared && atomic_load(&shared->references) == 1)
        return shared;
    column_trie *own = cm_calloc(1, sizeof *own);
    if (own) {
        atomic_init(&own->references, 1);
        own->shift = (uint8_t)shift;
    }
    if (own && shared) {
        own->used = shared->used;
        memcpy((void *)own->slots, (void *)shared->slots, sizeof own->slots);
        for (size_t i = 0; shift && i < COUNT_OF(own->slots); i++)
            trie_retain((column_trie *)own->slots[i]);
    }
    trie_release(shared);
    return own;
}

/* Takes over `node`, and gives what takes its place. */
static column_trie *with_value(column_trie *node, int shift, cm_column at, const void *value,
                               bool *failed)
{
    node = own_node(node, shift);
    if (!node) {
        *failed = true;
        return NULL;
    }
    const void **slot = &node->slots[chunk_slot(at.x >> shift, at.z >> shift)];
    node->used = (uint8_t)(node->used - (*slot != NULL));
    *slot =
        shift ? with_value((column_trie *)*slot, shift - CHUNK_SHIFT, at, value, failed) : value;
    node->used = (uint8_t)(node->used + (*slot != NULL));
    if (node->used)
        return node;
    trie_release(node);
    return NULL;
}

bool trie_put(column_trie **trie, int32_t x, int32_t z, const void *value)
{
    bool failed = false;
    int shift = *trie ? (*trie)->shift : 0;
    while ((x | z) >> (shift + CHUNK_SHIFT)) {
        shift += CHUNK_SHIFT;
        if (!*trie)
            continue;
        column_trie *root = own_node(NULL, shift);
        if (!root)
            return false;
        root->slots[root->used++] = *trie;
        *trie = root;
    }
    *trie = with_value(*trie, shift, (cm_column){x, z}, value, &failed);
    return !failed;
}
