/* The layers and pieces of a team's map, a column at a time. */
#include "knowledge/known_columns.h"
#include "knowledge/known_map.h"

/* The bands of a piece become one again. */
static cm_status add_pieces(known_map *job, cm_column at, const fact *facts, size_t count)
{
    piece *all = cm_malloc(count * sizeof *all);
    const void *record = NULL;
    size_t kept = 0;
    cm_status status = all ? CM_OK : fail_memory(job->error);
    for (size_t i = 0; status == CM_OK && i < count; i++)
        all[i] = piece_from_stored(job->world, &facts[i].piece, at);
    if (all)
        stable_sort(all, count, sizeof *all, piece_order);
    for (size_t i = 0; status == CM_OK && i < count; i++) {
        piece *last = kept ? &all[kept - 1] : NULL;
        status = add_material(job, all[i].material, NULL);
        if (last && !line_order(&last->line, &all[i].line) && last->top >= all[i].bottom &&
            pieces_alike(last, &all[i]))
            last->top = MAX(last->top, all[i].top);
        else
            all[kept++] = all[i];
    }
    if (status == CM_OK)
        status = pieces_to_record(all, kept, &record, job->error);
    if (status == CM_OK)
        status =
            map_put_record(job->known, RECORD_PIECES, record_key_of(record), record, job->error);
    record_release(record);
    cm_free(all);
    return status;
}

/* Own materials are brought in order of name, whatever their numbers in the world. */
static cm_status renumber_materials(known_map *job, fact *facts, size_t count)
{
    for (;;) {
        const cm_material *first = NULL;
        for (size_t i = 0; i < count; i++) {
            const cm_material *own = job->world->materials[facts[i].layer.type];
            if (own->type >= CM_FIRST_OWN_MATERIAL &&
                !cm_map_find_material(job->known, own->name) &&
                (!first || strcmp(own->name, first->name) < 0))
                first = own;
        }
        if (!first)
            break;
        TRY(add_material(job, first, NULL));
    }
    for (size_t i = 0; i < count; i++)
        TRY(add_material(job, job->world->materials[facts[i].layer.type], &facts[i].layer.type));
    return CM_OK;
}

static cm_status mark_tops_in_part(known_map *job, cm_column at, fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool only_part = facts[i].kind == FACT_TOP_IN_PART;
        double y = only_part ? face_centre(facts[i].layer.top) : 0;
        for (size_t other = 0; only_part && other < count; other++)
            only_part = facts[other].kind != FACT_TOP || face_centre(facts[other].layer.top) != y;
        if (only_part)
            TRY(mark_known(job, false, FACT_TOP_IN_PART,
                           position_surface(job->known, (cm_position){at.x, at.z, y})));
    }
    return CM_OK;
}

static int pieces_last(const void *first, const void *second)
{
    return ORDER(((const fact *)first)->kind == FACT_PIECE,
                 ((const fact *)second)->kind == FACT_PIECE);
}

static cm_status add_terrain(known_map *job, cm_column at, fact *facts, size_t count)
{
    size_t layers = 0;
    column built;
    stable_sort(facts, count, sizeof *facts, pieces_last);
    while (layers < count && facts[layers].kind != FACT_PIECE)
        layers++;
    TRY(renumber_materials(job, facts, layers));
    build_known_column(job->known, facts, layers, &built);
    TRY(map_put_column(job->known, at.x, at.z, &built, job->error));
    return layers < count ? add_pieces(job, at, facts + layers, count - layers) : CM_OK;
}

typedef cm_status column_facts_fn(known_map *job, cm_column at, fact *facts, size_t count);

static cm_status visit_chunk(known_map *job, const memory_record *record, column_facts_fn *visit)
{
    chunk_memory memory = {.square = chunk_square(record->x, record->z)};
    fact_list facts = {0};
    cm_status status = memory_load(&memory, record) ? CM_OK : fail_memory(job->error);
    for (uint64_t left = columns_in(memory.square, map_region(job->world));
         status == CM_OK && left;) {
        cm_column at = take_column(memory.square, &left);
        if (!take_terrain_facts(&memory, at, contents_of(job->world, at), &facts))
            status = fail_memory(job->error);
        else if (facts.count)
            status = visit(job, at, facts.items, facts.count);
    }
    memory_free(&memory);
    cm_free(facts.items);
    return status;
}

static cm_status visit_memories(known_map *job, column_facts_fn *visit)
{
    const memory_record *record;
    for (size_t i = 0; (record = map_record(job->world, RECORD_MEMORY, i)); i++)
        if (record->by == job->team->number)
            TRY(visit_chunk(job, record, visit));
    return CM_OK;
}

cm_status add_known_terrain(known_map *job)
{
    return visit_memories(job, add_terrain);
}

cm_status mark_tops_seen_in_part(known_map *job)
{
    return visit_memories(job, mark_tops_in_part);
}
