#include "knowledge/team_map.h"
#include "knowledge/in_sight.h"
#include "knowledge/known_columns.h"
#include "knowledge/known_map.h"
#include "knowledge/observe.h"
#include "knowledge/secret_doors.h"

#include <stdlib.h>

static cm_status mark(known_map *job, bool in_sight, fact_kind kind, cm_surface at)
{
    if (at.layer < 0)
        return CM_OK;
    chunk_memory *memory = draft_at(&job->marks, job->known, 0, at.x, at.z);
    return memory && mark_faces(memory, in_sight ? &memory->in_sight : &memory->marks,
                                (face_key){kind, at.layer, 0}, column_bit(at.x, at.z))
               ? CM_OK
               : fail_memory(job->error);
}

static cm_status store_marks(known_map *job)
{
    for (size_t i = 0; i < job->marks.open.count; i++) {
        const void *record;
        if (!memory_to_record(job->marks.open.items[i], &record))
            return fail_memory(job->error);
        cm_status status = record ? map_put_record(job->known, RECORD_MEMORY, record_key_of(record),
                                                   record, job->error)
                                  : CM_OK;
        record_release(record);
        TRY(status);
    }
    return CM_OK;
}

/* ---- The terrain that is known ---- */

/* The bands of a piece become one again. */
static cm_status add_pieces(known_map *job, cm_column at, const fact *facts, size_t count)
{
    piece *all = malloc(count * sizeof *all);
    const void *record = NULL;
    size_t kept = 0;
    cm_status status = all ? CM_OK : fail_memory(job->error);
    for (size_t i = 0; status == CM_OK && i < count; i++)
        all[i] = piece_from_stored(job->world, &facts[i].piece, at);
    if (all)
        qsort(all, count, sizeof *all, piece_order);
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
    free(all);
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

/* It comes after the tokens, whose floors may add layers. */
static cm_status mark_tops_in_part(known_map *job, cm_column at, fact *facts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool only_part = facts[i].kind == FACT_TOP_IN_PART;
        double y = only_part ? face_centre(facts[i].layer.top) : 0;
        for (size_t other = 0; only_part && other < count; other++)
            only_part = facts[other].kind != FACT_TOP || face_centre(facts[other].layer.top) != y;
        if (only_part)
            TRY(mark(job, false, FACT_TOP_IN_PART,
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
    qsort(facts, count, sizeof *facts, pieces_last);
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
    free(facts.items);
    return status;
}

static bool has_tops_in_part(const memory_record *record)
{
    bool found = record->copies[FACT_TOP_IN_PART].count;
    for (size_t i = 0; i < record->marks.count; i++)
        found |= record->marks.items[i].kind == FACT_TOP_IN_PART;
    return found;
}

static cm_status visit_memories(known_map *job, column_facts_fn *visit)
{
    const memory_record *record;
    for (size_t i = 0; (record = map_record(job->world, RECORD_MEMORY, i)); i++)
        if (record->by == job->team->number && (visit == add_terrain || has_tops_in_part(record)))
            TRY(visit_chunk(job, record, visit));
    return CM_OK;
}

/* ---- What is in sight ---- */

/* The layer of the team's map that holds a height at the middle of a column, or is nearest. */
static int32_t known_layer_at(const cm_map *known, cm_column at, double y, uint8_t side)
{
    stack stack = map_column(known, at.x, at.z);
    for (size_t i = 0; i < stack.count; i++)
        if (face_side(stack.layers[i].bottom, side) <= y &&
            y <= face_side(stack.layers[i].top, side))
            return (int32_t)i;
    return -1;
}

static int32_t known_piece_at(const known_map *job, cm_column at, int32_t index, double y)
{
    const column_pieces *real = map_find(job->world, RECORD_PIECES, place_key(&at)),
                        *kept = map_find(job->known, RECORD_PIECES, place_key(&at));
    clipped_line line = stored_line(&real->pieces.items[index]);
    for (size_t i = 0; kept && i < kept->pieces.count; i++) {
        const stored_piece *part = &kept->pieces.items[i];
        if (!line_order(&line, (clipped_line[]){stored_line(part)}) && part->bottom <= y &&
            y <= part->top)
            return (int32_t)i;
    }
    return -1;
}

static cm_status mark_in_sight(const surveyor *surveyor, const chunk_samples *chunk,
                               const fact_sample *sample, sample_sight sight)
{
    known_map *job = surveyor->context;
    cm_column at = slot_column(chunk->square, sample->slot);
    if (sample->kind >= FACT_DOOR)
        return sample->kind == FACT_DOOR ? mark(job, true, FACT_DOOR, (cm_surface){at.x, at.z, 0})
                                         : CM_OK;
    for (uint32_t left = has_bands(sample->kind) ? sight.bands : 0; left; left &= left - 1) {
        double y = band_middle(sample, sample->first_band + __builtin_ctz(left));
        int32_t index = sample->kind == FACT_PIECE
                            ? known_piece_at(job, at, sample->index, y)
                            : known_layer_at(job->known, at, y, sample->side);
        TRY(mark(job, true, sample->kind, (cm_surface){at.x, at.z, index}));
    }
    if (has_bands(sample->kind))
        return CM_OK;
    const cm_layer *layer = cm_map_layer(job->world, (cm_surface){at.x, at.z, sample->index});
    int32_t index =
        is_top(sample->kind)
            ? stack_layer_at(map_column(job->known, at.x, at.z), face_centre(layer->top))
            : known_layer_at(job->known, at, face_side(layer->bottom, 0) + SLACK, 0);
    return mark(job, true, sample->kind, (cm_surface){at.x, at.z, index});
}

static cm_status mark_under_own_units(known_map *job)
{
    const token *unit;
    for (size_t i = 0; (unit = map_record(job->known, RECORD_TOKEN, i)); i++)
        if (is_watcher(unit) && same_text(unit->token.team, job->team->name))
            TRY(mark(job, true, FACT_TOP, position_surface(job->known, unit->token.at)));
    return CM_OK;
}

/* ---- The whole ---- */

static cm_status fill_team_map(known_map *job)
{
    TRY(add_common_knowledge(job));
    TRY(visit_memories(job, add_terrain));
    TRY(add_known_tokens(job));
    TRY(add_remembered_records(job));
    TRY(visit_memories(job, mark_tops_in_part));
    TRY(survey_team(job->world, (surveyor){.team = job->team->name,
                                           .visit = mark_in_sight,
                                           .context = job,
                                           .error = job->error}));
    TRY(mark_under_own_units(job));
    TRY(store_marks(job));
    return check_records(job->known, job->error);
}

static cm_status build_from(cm_map *world, const char *team, cm_map **known, cm_error *error)
{
    cm_header header = world->header;
    header.seed = 0;
    TRY(observe_afresh(world, team, error));
    TRY(check_team_exists(world, team, error));
    TRY(conceal_doors(world, team, error));
    TRY(cm_map_new(&header, known, error));
    known_map job = {world, team_named(world, team), *known, .error = error};
    cm_status status = fill_team_map(&job);
    drafts_free(&job.marks);
    return status;
}

cm_status make_team_map(const cm_map *map, const char *team, cm_map **known, cm_error *error)
{
    cm_map *world;
    *known = NULL;
    if (same_text(team, NO_TEAM))
        return fail(error, CM_INVALID, "under the rule 'detection: sight', a team must be named");
    if (cm_map_viewer(map)) {
        TRY(check_team_exists(map, team, error));
        return map_copy(map, known, error);
    }
    TRY(map_copy(map, &world, error));
    cm_status status = build_from(world, team, known, error);
    cm_map_free(world);
    return map_finish(status, known);
}

/* ---- Cropping ---- */

static cm_status crop_marks(known_map *job, const memory_record *record, cm_region region,
                            bool in_sight)
{
    cm_region square = chunk_square(record->x, record->z);
    mark_list marks = in_sight ? record->in_sight : record->marks;
    for (const memory_mark *next = marks.items; marks.count--; next++)
        for (uint64_t left = column_bits(next->columns) & columns_in(square, region); left;) {
            cm_column at = take_column(square, &left);
            TRY(mark(job, in_sight, next->kind,
                     (cm_surface){at.x - region.x, at.z - region.z, next->index}));
        }
    return CM_OK;
}

static cm_status crop_team_map(known_map *job, cm_region region)
{
    const memory_record *record;
    const last_seen *seen;
    TRY(map_add_record(job->known, RECORD_TEAM, job->team, job->error));
    for (size_t i = 0; (record = map_record(job->world, RECORD_MEMORY, i)); i++) {
        TRY(crop_marks(job, record, region, false));
        TRY(crop_marks(job, record, region, true));
    }
    for (size_t i = 0; (seen = map_record(job->world, RECORD_LAST_SEEN, i)); i++) {
        last_seen last = *seen;
        token whole = last.whole.count ? *last.whole.items : (token){0};
        last.seen.at.x -= region.x;
        last.seen.at.z -= region.z;
        whole.token.at = last.seen.at;
        last.whole.items = &whole;
        if (map_contains(job->known, last.seen.at.x, last.seen.at.z))
            TRY(map_add_record(job->known, RECORD_LAST_SEEN, &last, job->error));
    }
    return store_marks(job);
}

cm_status crop_knowledge(const cm_map *map, cm_region region, cm_map *cropped, cm_error *error)
{
    if (!cm_map_viewer(map))
        return observe_afresh(cropped, NULL, error);
    known_map job = {map, team_numbered(map, 0), cropped, .error = error};
    cm_status status = crop_team_map(&job, region);
    drafts_free(&job.marks);
    return status;
}
