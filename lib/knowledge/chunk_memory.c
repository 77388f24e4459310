#include "knowledge/chunk_memory.h"

/* Opens a place in a VEC. */
#define vec_insert(vec, rank, ...)                                                      \
    (vec_reserve(vec, 1) && (memmove((vec)->items + (rank) + 1, (vec)->items + (rank),  \
                                     ((vec)->count++ - (rank)) * sizeof *(vec)->items), \
                             (vec)->items[rank] = __VA_ARGS__, true))

/* ---- Marks ---- */

static inline uint64_t order_of(face_key key)
{
    return (uint64_t)key.kind << 48 | (uint64_t)key.index << 32 | (uint32_t)key.band;
}

size_t rank_of_face(const marked_faces *marks, face_key key)
{
    size_t first = 0, end = marks->count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (order_of(marks->items[middle].key) < order_of(key))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool mark_faces(chunk_memory *memory, marked_faces *marks, face_key key, uint64_t columns)
{
    size_t rank = rank_of_face(marks, key);
    if ((rank == marks->count || order_of(marks->items[rank].key) != order_of(key)) &&
        !vec_insert(marks, rank, (marked_face){key, 0}))
        return false;
    memory->changed |= (columns & ~marks->items[rank].columns) != 0;
    marks->items[rank].columns |= columns;
    return true;
}

/* ---- Copies ---- */

/* Where it is, or would be. */
static bool find_copy(const chunk_memory *memory, const kept_fact *sought, size_t *rank)
{
    size_t end = memory->copies.count;
    for (*rank = 0; *rank < end;) {
        size_t middle = (*rank + end) / 2;
        const kept_fact *kept = &memory->copies.items[middle];
        int order = kept->fact.kind != sought->fact.kind ? ORDER(kept->fact.kind, sought->fact.kind)
                                                         : ORDER(kept->hash, sought->hash);
        if (order > 0)
            end = middle;
        else
            *rank = middle + (order < 0);
        if (!order)
            return true;
    }
    return false;
}

uint64_t columns_kept(const chunk_memory *memory, const kept_fact *sought)
{
    size_t rank;
    return find_copy(memory, sought, &rank) ? column_bits(memory->copies.items[rank].fact.columns)
                                            : 0;
}

static void set_columns(chunk_memory *memory, fact *copy, uint64_t columns)
{
    memory->changed |= columns != column_bits(copy->columns);
    copy->columns = column_set_of(columns);
}

bool keep_fact(chunk_memory *memory, const fact *value, uint64_t columns)
{
    kept_fact fresh = {*value, fact_hash(value)};
    size_t rank;
    fresh.fact.columns = (column_set){0};
    if (!find_copy(memory, &fresh, &rank) && !vec_insert(&memory->copies, rank, fresh))
        return false;
    ASSERT(memory->copies.items);
    fact *copy = &memory->copies.items[rank].fact;
    set_columns(memory, copy, column_bits(copy->columns) | columns);
    return true;
}

void drop_fact(chunk_memory *memory, const fact *value, uint64_t columns)
{
    size_t rank;
    if (!find_copy(memory, &(kept_fact){*value, fact_hash(value)}, &rank))
        return;
    fact *copy = &memory->copies.items[rank].fact;
    set_columns(memory, copy, column_bits(copy->columns) & ~columns);
}

bool take_terrain_facts(chunk_memory *memory, cm_column at, column_contents column,
                        fact_list *facts)
{
    uint64_t bit = column_bit(at.x, at.z);
    fact found;
    facts->count = 0;
    for (marked_face *mark = memory->marks.items; mark != vec_end(&memory->marks); mark++) {
        if (mark->columns & bit && terrain_fact(column, mark->key, &found) &&
            !vec_push(facts, found))
            return false;
        mark->columns &= ~bit;
    }
    for (kept_fact *kept = memory->copies.items;
         kept != vec_end(&memory->copies) && kept->fact.kind < MARKED_KINDS; kept++) {
        uint64_t columns = column_bits(kept->fact.columns);
        if (columns & bit && !vec_push(facts, kept->fact))
            return false;
        set_columns(memory, &kept->fact, columns & ~bit);
    }
    return true;
}

/* ---- To and from records ---- */

static bool load_marks(marked_faces *marks, mark_list stored)
{
    for (const memory_mark *run = stored.items; stored.count--; run++)
        for (int32_t band = run->first_band; band <= run->last_band; band++)
            if (!vec_push(marks,
                          (marked_face){{run->kind, run->index, band}, column_bits(run->columns)}))
                return false;
    return true;
}

bool memory_load(chunk_memory *memory, const memory_record *record)
{
    bool fine = !record || (load_marks(&memory->marks, record->marks) &&
                            load_marks(&memory->in_sight, record->in_sight));
    for (fact_kind kind = 0; record && kind < FACT_KINDS; kind++)
        for (size_t i = 0; fine && i < record->copies[kind].count; i++)
            fine = keep_fact(memory, &record->copies[kind].items[i],
                             column_bits(record->copies[kind].items[i].columns));
    memory->changed = false;
    return fine;
}

/* Bands that follow one another in the same columns become one run. */
static mark_list store_marks(const marked_faces *marks, memory_mark *runs)
{
    size_t count = 0;
    for (const marked_face *mark = marks->items; mark != vec_end(marks); mark++) {
        face_key key = mark->key;
        if (count && column_bits(runs[count - 1].columns) == mark->columns &&
            order_of(mark[-1].key) + 1 == order_of(key) && mark[-1].columns)
            runs[count - 1].last_band++;
        else if (mark->columns)
            runs[count++] = (memory_mark){key.kind, key.index, key.band, key.band,
                                          column_set_of(mark->columns)};
    }
    return (mark_list){count ? runs : NULL, count};
}

bool memory_to_record(const chunk_memory *memory, const void **record)
{
    memory_record stored = {memory->square.x, memory->square.z, .by = memory->team};
    size_t mark_count = memory->marks.count + memory->in_sight.count, count = 0;
    fact *copies =
        cm_malloc(memory->copies.count * sizeof(fact) + mark_count * sizeof(memory_mark) + 1);
    *record = NULL;
    if (!copies)
        return false;
    memory_mark *runs = (memory_mark *)(copies + memory->copies.count);
    stored.marks = store_marks(&memory->marks, runs);
    stored.in_sight = store_marks(&memory->in_sight, runs + stored.marks.count);
    for (const kept_fact *kept = memory->copies.items; kept != vec_end(&memory->copies); kept++) {
        if (!column_bits(kept->fact.columns))
            continue;
        if (!stored.copies[kept->fact.kind].count++)
            stored.copies[kept->fact.kind].items = copies + count;
        copies[count++] = kept->fact;
    }
    bool is_empty = !count && !stored.marks.count && !stored.in_sight.count;
    if (!is_empty)
        *record = record_new(&record_types[RECORD_MEMORY], &stored);
    cm_free(copies);
    return is_empty || *record;
}

void memory_free(chunk_memory *memory)
{
    cm_free(memory->marks.items);
    cm_free(memory->in_sight.items);
    cm_free(memory->copies.items);
}

/* ---- Drafts ---- */

chunk_memory *draft_at(memory_drafts *drafts, const cm_map *map, int32_t team, int32_t x, int32_t z)
{
    record_key key = memory_key_at(x, z, team);
    size_t place = keymap_get(&drafts->places, (uint64_t)key.number);
    if (place != KEYMAP_ABSENT)
        return drafts->open.items[place];
    chunk_memory *memory = vec_reserve(&drafts->open, 1) ? cm_malloc(sizeof *memory) : NULL;
    if (!memory)
        return NULL;
    *memory = (chunk_memory){chunk_square(x, z), .team = team};
    drafts->open.items[drafts->open.count++] = memory;
    return memory_load(memory, map_find(map, RECORD_MEMORY, key)) &&
                   keymap_put(&drafts->places, (uint64_t)key.number, drafts->open.count - 1)
               ? memory
               : NULL;
}

void drafts_free(memory_drafts *drafts)
{
    for (size_t i = 0; i < drafts->open.count; i++) {
        memory_free(drafts->open.items[i]);
        cm_free(drafts->open.items[i]);
    }
    cm_free((void *)drafts->open.items);
    keymap_free(&drafts->places);
}
