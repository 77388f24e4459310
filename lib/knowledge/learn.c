#include "knowledge/learn.h"
#include "knowledge/secret_doors.h"
#include "map/team.h"

/* ---- Seeing the terrain ---- */

typedef struct height_span {
    double low, high;
} height_span;

static bool spans_meet(height_span a, height_span b)
{
    return MIN(a.high, b.high) - MAX(a.low, b.low) > SLACK;
}

/* What a fact about a layer shows to be solid, from heights at the middle of its column or side. */
static height_span solid_span(fact_kind kind, double bottom, double top)
{
    const double skin = 4 * SLACK;
    return is_top(kind)             ? (height_span){top - skin, top}
           : kind == FACT_UNDERSIDE ? (height_span){bottom, bottom + skin}
                                    : (height_span){bottom, top};
}

/* Drops the copies that cannot be true if a face is: those of another material in its place, and
 * any in the air above a floor. */
static void drop_contradicted(chunk_memory *memory, const fact_sample *sample, int32_t band)
{
    double middle = band_middle(sample, band);
    height_span solid = sample->kind == FACT_SIDE
                            ? (height_span){middle - 2 * SLACK, middle + 2 * SLACK}
                            : solid_span(sample->kind, sample->low, sample->low),
                air = {sample->low, sample->kind == FACT_TOP ? sample->high : sample->low};
    for (const kept_fact *kept = memory->copies.items;
         kept != vec_end(&memory->copies) && kept->fact.kind < FACT_PIECE; kept++) {
        const layer_part *part = &kept->fact.layer;
        height_span own =
            solid_span(kept->fact.kind, face_centre(part->bottom), face_centre(part->top));
        bool differs = part->type != sample->type || part->integrity != sample->integrity;
        if (column_bits(kept->fact.columns) >> sample->slot & 1 &&
            (spans_meet(own, air) || (differs && spans_meet(own, solid))))
            drop_fact(memory, &kept->fact, UINT64_C(1) << sample->slot);
    }
}

static bool learn_face(chunk_memory *memory, const fact_sample *sample, uint32_t bands)
{
    for (bands = has_bands(sample->kind) ? bands : 1; bands; bands &= bands - 1) {
        int32_t band = has_bands(sample->kind) ? sample->first_band + lowest_bit(bands) : 0;
        if (!mark_faces(memory, &memory->marks, (face_key){sample->kind, sample->index, band},
                        UINT64_C(1) << sample->slot))
            return false;
        if (sample->kind == FACT_TOP || sample->kind == FACT_SIDE)
            drop_contradicted(memory, sample, band);
    }
    return true;
}

cm_status learn_floors_under(memory_drafts *drafts, const cm_map *map, int32_t team,
                             const token *token, cm_error *error)
{
    cm_position at = token->token.at;
    pose pose = {{{at.x, at.z, 1, 1}, 0, 0}, .layers = {(uint8_t)position_layer(map, at)}}, whole;
    appearance seen;
    if (position_layer(map, at) < 0)
        return CM_OK;
    if (is_large_unit(token) &&
        pose_resting(map, &token->walker, position_surface(map, at), &whole) == CM_REASON_VALID)
        pose = whole;
    cm_region under = pose.box.region;
    for (int32_t i = 0; i < under.width * under.height; i++) {
        cm_position foot =
            surface_position(map, (cm_surface){under.x + i % under.width, under.z + i / under.width,
                                               pose.layers[i]});
        TRY(appearance_of(map, chunk_square(foot.x, foot.z), &seen, error));
        cm_surface floor = position_surface(seen.map, foot);
        fact_sample sample = floor.layer < 0 ? (fact_sample){0} : floor_sample(seen.map, floor);
        cm_map_free(seen.copy);
        chunk_memory *memory = draft_at(drafts, map, team, foot.x, foot.z);
        if (!memory || (sample.bands && !learn_face(memory, &sample, 1)))
            return fail_memory(error);
    }
    return CM_OK;
}

/* ---- Seeing records ---- */

static bool is_of_a_door(const fact *copy)
{
    return copy->kind == FACT_DOOR || copy->kind == FACT_LOCK;
}

/* A door is known in all its columns or in none. All else is known column by column. False when
 * memory runs out. */
static bool set_known(const surveyor *job, const fact *copy, cm_column at, bool known)
{
    cm_region region = is_of_a_door(copy) ? copy->door.region : (cm_region){at.x, at.z, 1, 1};
    for (cm_region square = {0}; next_square(region, CHUNK_SIDE, &square);) {
        chunk_memory *memory = draft_at(job->drafts, job->context, job->number, square.x, square.z);
        if (!memory || (known && !keep_fact(memory, copy, columns_in(square, region))))
            return false;
        if (!known)
            drop_fact(memory, copy, columns_in(square, region));
    }
    return true;
}

/* Whether two are states of one thing, whose samples may not be seen together. */
static bool are_of_one_thing(const fact *a, const fact *b)
{
    return a->kind == b->kind && (is_of_a_door(a)        ? same_text(a->door.name, b->door.name)
                                  : a->kind == FACT_ZONE ? same_text(a->zone.name, b->zone.name)
                                                         : a->kind == FACT_IMPROVEMENT);
}

static bool learn_copy(const surveyor *job, const chunk_memory *memory, const fact *copy,
                       cm_column at)
{
    for (size_t i = 0; i < memory->copies.count; i++) {
        fact old = memory->copies.items[i].fact;
        if (column_bits(old.columns) & column_bit(at.x, at.z) && are_of_one_thing(&old, copy) &&
            fact_hash(&old) != fact_hash(copy) && !set_known(job, &old, at, false))
            return false;
    }
    return set_known(job, copy, at, true);
}

cm_status learn_sample(const surveyor *surveyor, const chunk_samples *chunk,
                       const fact_sample *sample, sample_sight sight)
{
    cm_column at = slot_column(chunk->square, sample->slot);
    chunk_memory *memory =
        draft_at(surveyor->drafts, surveyor->context, surveyor->number, at.x, at.z);
    const fact *copy = sample->is_copy ? chunk->facts.items[sample->index] : NULL;
    bool learnt = memory && (!copy              ? learn_face(memory, sample, sight.bands)
                             : sample->is_false ? set_known(surveyor, copy, at, false)
                                                : learn_copy(surveyor, memory, copy, at));
    return learnt ? CM_OK : fail_memory(surveyor->error);
}

/* ---- Storing ---- */

cm_status store_memory(edit *edit, const chunk_memory *memory)
{
    record_key key = memory_key_at(memory->square.x, memory->square.z, memory->team);
    const void *record;
    if (!memory_to_record(memory, &record))
        return fail_memory(edit->error);
    if (record_hash(record) != record_hash(map_find(edit->map, RECORD_MEMORY, key)))
        return edit_change_record(edit, RECORD_MEMORY, key, record);
    record_release(record);
    return CM_OK;
}

cm_status store_drafts(edit *edit, const memory_drafts *drafts)
{
    for (size_t i = 0; i < drafts->open.count; i++)
        if (drafts->open.items[i]->changed)
            TRY(store_memory(edit, drafts->open.items[i]));
    return CM_OK;
}
