#include "knowledge/team_map.h"
#include "knowledge/known_map.h"
#include "knowledge/observe.h"
#include "knowledge/secret_doors.h"

static cm_status fill_team_map(known_map *job)
{
    TRY(add_common_knowledge(job));
    TRY(add_known_terrain(job));
    TRY(add_known_tokens(job));
    TRY(add_remembered_records(job));
    TRY(mark_tops_seen_in_part(job));
    TRY(mark_all_in_sight(job));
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
            TRY(mark_known(job, in_sight, next->kind,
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
