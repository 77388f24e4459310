/* Keeps what teams remember of terrain that changes: see restate_memories. */
#include "knowledge/observation.h"
#include "knowledge/secret_doors.h"

/* The terrain of one chunk as it appeared before the substep, and as it does now. */
typedef struct chunk_change {
    edit *edit;
    appearance before, after; /* the first has no map if the edit's journal serves */
} chunk_change;

static column_contents contents_before(const chunk_change *change, cm_column at)
{
    const edit *edit = change->edit;
    return change->before.map ? contents_of(change->before.map, at)
                              : (column_contents){edit_column_before(edit, at.x, at.z),
                                                  pieces_before(&edit->tracking, edit->map, at)};
}

static bool restate_column(const chunk_change *change, chunk_memory *memory, cm_column at,
                           fact_list *facts)
{
    column_contents now = contents_of(change->after.map, at);
    uint64_t bit = column_bit(at.x, at.z);
    bool fine = take_terrain_facts(memory, at, contents_before(change, at), facts);
    for (const fact *known = facts->items; fine && known != vec_end(facts); known++) {
        int32_t index = index_of_fact(now, known);
        fine = index < 0 ? keep_fact(memory, known, bit)
                         : mark_faces(memory, &memory->marks,
                                      (face_key){known->kind, index, known->band}, bit);
    }
    return fine;
}

static cm_status restate(const chunk_change *change, const memory_record *record, uint64_t columns)
{
    chunk_memory memory = {chunk_square(record->x, record->z), .team = record->by};
    fact_list facts = {0};
    bool fine = true, is_loaded = false;
    while (fine && columns) {
        cm_column at = take_column(memory.square, &columns);
        column_contents was = contents_before(change, at), now = contents_of(change->after.map, at);
        if (stacks_equal(was.layers, now.layers) &&
            record_hash(was.pieces) == record_hash(now.pieces))
            continue;
        fine = (is_loaded || memory_load(&memory, record)) &&
               restate_column(change, &memory, at, &facts);
        is_loaded = true;
    }
    cm_status status = !fine       ? fail_memory(change->edit->error)
                       : is_loaded ? store_memory(change->edit, &memory)
                                   : CM_OK;
    memory_free(&memory);
    cm_free(facts.items);
    return status;
}

/* Only a whole map can show how a secret door looked. */
static cm_status make_earlier_world(observation *job)
{
    edit *edit = job->edit;
    TRY(map_copy(edit->map, &job->earlier_world, edit->error));
    job->earlier_world->memory_limit = UINT64_MAX;
    for (size_t i = edit->changes.count; i-- > job->first_change;) {
        record_change change = edit->changes.items[i];
        const void *either = change.before ? change.before : change.after;
        if (either)
            TRY(map_put_record(job->earlier_world, record_kind_of(either), record_key_of(either),
                               change.before, edit->error));
    }
    for (size_t i = 0; i < edit->substep.columns.count; i++) {
        const saved_column *saved = &edit->substep.columns.items[i];
        if (!store_put(&job->earlier_world->store, saved->x, saved->z,
                       journal_stack(&edit->substep, saved)))
            return fail_memory(edit->error);
    }
    return CM_OK;
}

static cm_status find_appearances(observation *job, cm_region square, chunk_change *change)
{
    TRY(appearance_of(job->edit->map, square, &change->after, job->edit->error));
    if (!change->after.copy && !job->alters_secrets)
        return CM_OK;
    if (!job->earlier_world)
        TRY(make_earlier_world(job));
    return appearance_of(job->earlier_world, square, &change->before, job->edit->error);
}

static uint64_t columns_of_terrain(const memory_record *memory)
{
    uint64_t columns = 0;
    for (size_t i = 0; i < memory->marks.count; i++)
        columns |= column_bits(memory->marks.items[i].columns);
    for (fact_kind kind = 0; kind < MARKED_KINDS; kind++)
        for (size_t i = 0; i < memory->copies[kind].count; i++)
            columns |= column_bits(memory->copies[kind].items[i].columns);
    return columns;
}

/* For each team. */
static cm_status restate_chunk(observation *job, cm_region square, uint64_t columns)
{
    chunk_change change = {.edit = job->edit};
    cm_status status = CM_OK;
    int64_t first = memory_key_at(square.x, square.z, 0).number;
    const memory_record *record;
    size_t rank;
    for (int64_t next = first;
         status == CM_OK &&
         (record = table_seek(job->edit->map->tables.of[RECORD_MEMORY], next, &rank)) &&
         (next = record_key_of(record).number + 1) <= first + CM_MAX_TEAMS;) {
        uint64_t known = columns & columns_of_terrain(record);
        if (known && !change.after.map)
            status = find_appearances(job, square, &change);
        if (known && status == CM_OK)
            status = restate(&change, record, known);
    }
    cm_map_free(change.before.copy);
    cm_map_free(change.after.copy);
    return status;
}

/* Regions may overlap, and a column must be restated only once. */
static cm_status restate_region(observation *job, cm_region region, keymap *done)
{
    for (cm_region square = {0}; next_square(region, CHUNK_SIDE, &square);) {
        uint64_t key = column_key(square.x, square.z);
        if (keymap_get(done, key) != KEYMAP_ABSENT)
            continue;
        bool is_alone = job->disturbances.count == 1;
        if (!is_alone && !keymap_put(done, key, 0))
            return fail_memory(job->edit->error);
        TRY(restate_chunk(job, square,
                          columns_in(square, is_alone ? region : map_region(job->edit->map))));
    }
    return CM_OK;
}

cm_status restate_memories(observation *job)
{
    keymap done = {0};
    cm_status status = CM_OK;
    for (size_t i = 0; status == CM_OK && i < job->disturbances.count; i++)
        if (job->disturbances.items[i].kind == RESHAPES)
            status = restate_region(job, job->disturbances.items[i].region, &done);
    keymap_free(&done);
    return status;
}
