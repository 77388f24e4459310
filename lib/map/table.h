/* Records, and sorted tables of them.
 *
 * A record never changes, and a table is a persistent tree: a change copies only the path to the
 * root. So cloning a table, or keeping its state to go back to, is one reference. NULL is an empty
 * table. */
#ifndef MAP_TABLE_H
#define MAP_TABLE_H

#include "base/form.h"

/* Records sort by number, then by name. A kind uses one or both; the name may be NULL. */
typedef struct record_key {
    int64_t number;
    const char *name;
} record_key;

typedef struct record_type {
    const char *singular;
    const char *plural; /* its key in dumps */
    char tag[5];        /* its section in schema 2 */
    const form *form;
    record_key (*key)(const void *value); /* NULL if a map has only one */
    /* These may be NULL. */
    cm_region (*extent)(const void *value); /* the columns that it is on, for map/index.h */
    int64_t (*due)(const void *value);      /* when it next matters, likewise; 0 for never */
    /* Checks it against the rest of the map. */
    cm_status (*check)(const cm_map *map, const void *value, cm_error *error);
} record_type;

/* A record is known by a pointer to its struct. */
const void *record_new(const record_type *type, const void *value); /* NULL without memory */
void record_release(const void *record);
const record_type *record_type_of(const void *record);
record_key record_key_of(const void *record);
uint64_t record_hash(const void *record);
size_t record_bytes(const void *record);
int record_key_compare(record_key a, record_key b);

typedef struct table table;

table *table_retain(table *table);
void table_release(table *table);
size_t table_count(const table *table);
uint64_t table_hash(const table *table);
/* These give NULL if there is no such record. */
const void *table_find(const table *table, record_key key);
const void *table_at(const table *table, size_t index);
/* How many records sort before `key`. */
size_t table_rank(const table *table, record_key key);
/* The first record whose key has at least that number, or NULL, and how many sort before it. */
const void *table_seek(const table *table, int64_t number, size_t *rank);
/* Adds, replaces or, for a NULL record, removes. False, with no change, without memory. */
bool table_put(table **table, record_key key, const void *record);

#endif
