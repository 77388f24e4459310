/* Facts: what there is to know of a map, cut into the parts that are seen one by one. A fact holds
 * nothing that cannot be seen, so two worlds that look alike have the same ones. */
#ifndef KNOWLEDGE_FACTS_H
#define KNOWLEDGE_FACTS_H

#include "map/memory_record.h"

/* Names a fact of the terrain within a column. */
typedef struct face_key {
    fact_kind kind;
    int32_t index, band;
} face_key;

static inline int32_t band_of(double y)
{
    return (int32_t)(y / BAND_HEIGHT);
}

static inline bool has_bands(fact_kind kind)
{
    return kind == FACT_SIDE || kind == FACT_PIECE;
}

static inline bool is_top(fact_kind kind)
{
    return kind <= FACT_TOP_IN_PART;
}

static inline cm_column slot_column(cm_region square, int slot)
{
    return (cm_column){square.x + slot % CHUNK_SIDE, square.z + slot / CHUNK_SIDE};
}

/* Takes the lowest from a set of columns that is not empty. */
static inline cm_column take_column(cm_region square, uint64_t *columns)
{
    int slot = lowest_bit64(*columns);
    *columns &= *columns - 1;
    return slot_column(square, slot);
}

/* The terrain that one column keeps. */
typedef struct column_contents {
    stack layers;
    const column_pieces *pieces; /* or NULL */
} column_contents;

column_contents contents_of(const cm_map *map, cm_column at);
cm_layer layer_of_part(const layer_part *part);
/* False if the column has no such face. It is of no column yet, and points into the map. */
bool terrain_fact(column_contents column, face_key key, fact *found);
/* The index of the layer or piece of which a fact is true; -1 if there is none. */
int32_t index_of_fact(column_contents column, const fact *sought);
/* Of its kind and value, but not its columns. */
uint64_t fact_hash(const fact *value);

/* False stops the visit. */
typedef bool fact_fn(void *context, const fact *found);
/* Visits the facts of the records in a chunk's square that a team could come to see. `seen` is the
 * appearance of `world` there. False if the visit was stopped. */
bool visit_record_facts(const cm_map *world, const cm_map *seen, const char *const *team,
                        cm_region square, fact_fn *visit, void *context);

#endif
