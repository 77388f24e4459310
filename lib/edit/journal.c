#include "edit/journal.h"

bool journal_add(journal *journal, int32_t x, int32_t z, stack layers)
{
    ASSERT(!journal_find(journal, x, z));
    if (!vec_reserve(&journal->columns, 1) || !vec_reserve(&journal->layers, layers.count) ||
        !keymap_put(&journal->places, column_key(x, z), journal->columns.count))
        return false;
    if (layers.count)
        memcpy(journal->layers.items + journal->layers.count, layers.layers,
               layers.count * sizeof *layers.layers);
    journal->columns.items[journal->columns.count++] =
        (saved_column){x, z, journal->layers.count, layers.count};
    journal->layers.count += layers.count;
    return true;
}

void journal_remove_last(journal *journal)
{
    ASSERT(journal->columns.count);
    saved_column last = journal->columns.items[--journal->columns.count];
    journal->layers.count -= last.count;
    keymap_remove_last(&journal->places, column_key(last.x, last.z));
}

bool journal_absorb(journal *journal, struct journal *later)
{
    ASSERT(later->places.count == later->columns.count);
    if (!journal->columns.count) {
        journal_free(journal);
        *journal = *later;
        *later = (struct journal){0};
    }
    for (size_t i = 0; i < later->columns.count; i++) {
        const saved_column *saved = &later->columns.items[i];
        if (!journal_find(journal, saved->x, saved->z) &&
            !journal_add(journal, saved->x, saved->z, journal_stack(later, saved)))
            return false;
    }
    journal_free(later);
    return true;
}

/* Emptying all the columns first means that no chunk ever needs more room than it had. */
void journal_restore(const journal *journal, store *store)
{
    for (size_t i = 0; i < journal->columns.count; i++)
        (void)store_put(store, journal->columns.items[i].x, journal->columns.items[i].z,
                        (stack){0});
    for (size_t i = 0; i < journal->columns.count; i++) {
        const saved_column *saved = &journal->columns.items[i];
        (void)store_put(store, saved->x, saved->z, journal_stack(journal, saved));
    }
}

void journal_free(journal *journal)
{
    cm_free(journal->columns.items);
    cm_free(journal->layers.items);
    keymap_free(&journal->places);
    *journal = (struct journal){0};
}
