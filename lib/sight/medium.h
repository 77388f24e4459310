/* Media: what dims a ray between two level faces, as a zone or still water does. Each list of them
 * is stored once and has a number, so one comparison tells whether two columns dim alike. */
#ifndef SIGHT_MEDIUM_H
#define SIGHT_MEDIUM_H

#include "base/keymap.h"
#include "base/vec.h"

/* The numbers of lists. */
enum {
    UNLISTED_MEDIA, /* there was no number left */
    NO_MEDIA,
    FIRST_MEDIA,
    MEDIA_LIMIT = 1 << 16
};

typedef struct medium {
    double bottom, top; /* metres; either may be infinite */
    double opacity;
} medium;

typedef struct media_list {
    medium first;
    uint32_t rest;
} media_list;

/* Start from {0}. */
typedef struct media_table {
    VEC(media_list) lists; /* from FIRST_MEDIA on */
    keymap by_hash;
} media_table;

/* Puts a medium before the list numbered `*list`, and updates that. False when memory runs out. */
bool media_prepend(media_table *table, medium first, uint32_t *list);
/* Leaves it empty, and ready for use. */
void media_table_free(media_table *table);

static inline const media_list *media_numbered(const media_table *table, uint32_t list)
{
    return &table->lists.items[list - FIRST_MEDIA];
}

static inline bool media_table_is_full(const media_table *table)
{
    return FIRST_MEDIA + table->lists.count == MEDIA_LIMIT;
}

#endif
