/* An undo journal: columns as they were before a change first touched them. Start from {0}. */
#ifndef EDIT_JOURNAL_H
#define EDIT_JOURNAL_H

#include "base/keymap.h"
#include "base/vec.h"
#include "map/map.h"

typedef struct saved_column {
    int32_t x, z;
    size_t first, count; /* in the journal's layers */
} saved_column;

typedef struct journal {
    VEC(saved_column) columns; /* in the order that they were touched */
    VEC(cm_layer) layers;
    keymap places; /* from column_key to a place in `columns` */
} journal;

/* NULL if the column has not been touched. */
static inline const saved_column *journal_find(const journal *journal, int32_t x, int32_t z)
{
    size_t place = keymap_get(&journal->places, column_key(x, z));
    return place == KEYMAP_ABSENT ? NULL : &journal->columns.items[place];
}

static inline stack journal_stack(const journal *journal, const saved_column *saved)
{
    return (stack){journal->layers.items + saved->first, saved->count};
}

/* Keeps a column that it does not have yet. False when memory runs out. */
bool journal_add(journal *journal, int32_t x, int32_t z, stack layers);
void journal_remove_last(journal *journal);
/* Adds the columns of a later journal that it lacks, and empties that one. */
bool journal_absorb(journal *journal, struct journal *later);
/* Puts back each column. It does not allocate if the store has not been tidied. */
void journal_restore(const journal *journal, store *store);
void journal_free(journal *journal);

#endif
