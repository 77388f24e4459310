/* A team's memory of one chunk, in a form that can be changed. Those that give a bool give false
 * when memory runs out. */
#ifndef KNOWLEDGE_CHUNK_MEMORY_H
#define KNOWLEDGE_CHUNK_MEMORY_H

#include "base/keymap.h"
#include "knowledge/facts.h"

typedef struct marked_face {
    face_key key;
    uint64_t columns;
} marked_face;

typedef VEC(marked_face) marked_faces; /* in order of key */

typedef struct kept_fact {
    fact fact; /* what it points to must outlive the memory */
    uint64_t hash;
} kept_fact;

/* Start from its square and team. A face or a fact may be left with no columns. */
typedef struct chunk_memory {
    cm_region square;
    int32_t team;
    marked_faces marks, in_sight;
    VEC(kept_fact) copies; /* by kind, and then by hash */
    bool changed;
} chunk_memory;

/* `record` may be NULL. */
bool memory_load(chunk_memory *memory, const memory_record *record);
/* `*record` is NULL if nothing is known. */
bool memory_to_record(const chunk_memory *memory, const void **record);
void memory_free(chunk_memory *memory);

/* The first that is not before a key. */
size_t rank_of_face(const marked_faces *marks, face_key key);
bool mark_faces(chunk_memory *memory, marked_faces *marks, face_key key, uint64_t columns);
/* The columns of which it keeps a fact with that kind and hash. */
uint64_t columns_kept(const chunk_memory *memory, const kept_fact *sought);
bool keep_fact(chunk_memory *memory, const fact *value, uint64_t columns);
void drop_fact(chunk_memory *memory, const fact *value, uint64_t columns);

typedef VEC(fact) fact_list;

/* Moves all that it knows of one column's terrain to a list. `column` is what the marks point into.
 */
bool take_terrain_facts(chunk_memory *memory, cm_column at, column_contents column,
                        fact_list *facts);

/* The memories that are being changed. Start from {0}. */
typedef struct memory_drafts {
    keymap places;
    VEC(chunk_memory *) open;
} memory_drafts;

/* Of the chunk that holds a column, loaded from the map at first. NULL when memory runs out. */
chunk_memory *draft_at(memory_drafts *drafts, const cm_map *map, int32_t team, int32_t x,
                       int32_t z);
void drafts_free(memory_drafts *drafts);

#endif
