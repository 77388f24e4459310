/* The marks of a team's map: what is in sight now, by that map's own indices. */
#include "knowledge/in_sight.h"
#include "knowledge/known_map.h"

cm_status mark_known(known_map *job, bool in_sight, fact_kind kind, cm_surface at)
{
    if (at.layer < 0)
        return CM_OK;
    chunk_memory *memory = draft_at(&job->marks, job->known, 0, at.x, at.z);
    return memory && mark_faces(memory, in_sight ? &memory->in_sight : &memory->marks,
                                (face_key){kind, at.layer, 0}, column_bit(at.x, at.z))
               ? CM_OK
               : fail_memory(job->error);
}

cm_status store_marks(known_map *job)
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
        return sample->kind == FACT_DOOR
                   ? mark_known(job, true, FACT_DOOR, (cm_surface){at.x, at.z, 0})
                   : CM_OK;
    for (uint32_t left = has_bands(sample->kind) ? sight.bands : 0; left; left &= left - 1) {
        double y = band_middle(sample, sample->first_band + lowest_bit(left));
        int32_t index = sample->kind == FACT_PIECE
                            ? known_piece_at(job, at, sample->index, y)
                            : known_layer_at(job->known, at, y, sample->side);
        TRY(mark_known(job, true, sample->kind, (cm_surface){at.x, at.z, index}));
    }
    if (has_bands(sample->kind))
        return CM_OK;
    const cm_layer *layer = cm_map_layer(job->world, (cm_surface){at.x, at.z, sample->index});
    int32_t index =
        is_top(sample->kind)
            ? stack_layer_at(map_column(job->known, at.x, at.z), face_centre(layer->top))
            : known_layer_at(job->known, at, face_side(layer->bottom, 0) + SLACK, 0);
    return mark_known(job, true, sample->kind, (cm_surface){at.x, at.z, index});
}

static cm_status mark_under_units(known_map *job)
{
    const token *unit;
    for (size_t i = 0; (unit = map_record(job->known, RECORD_TOKEN, i)); i++)
        if (unit->token.kind == CM_TOKEN_UNIT && is_seen(unit->token.detection))
            TRY(mark_known(job, true, FACT_TOP, position_surface(job->known, unit->token.at)));
    return CM_OK;
}

cm_status mark_all_in_sight(known_map *job)
{
    TRY(survey_team(
        job->world,
        (surveyor){
            .team = job->team->name, .visit = mark_in_sight, .context = job, .error = job->error},
        false));
    return mark_under_units(job);
}
