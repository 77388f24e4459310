#include "knowledge/in_sight.h"
#include "knowledge/secret_doors.h"
#include "map/team.h"

#include <stdlib.h>

static cm_status survey_each(const cm_map *map, const surveyor *surveyor, optics *optics)
{
    const token *unit;
    watcher watcher;
    TRY(cm_tracer_new(map, &optics->tracer, surveyor->error));
    TRY(optics_set_team(optics, surveyor->team, surveyor->error));
    for (size_t i = 0; (unit = map_record(map, RECORD_TOKEN, i)); i++)
        if (is_watcher(unit) && same_text(unit->token.team, surveyor->team) &&
            watcher_stand(&watcher, optics, unit))
            TRY(survey(surveyor, &watcher, watcher_reach(map, unit)));
    return CM_OK;
}

cm_status survey_team(const cm_map *map, surveyor surveyor, bool eye_to_eye)
{
    optics optics = {.eye_to_eye = eye_to_eye, .ignores_light = cm_map_viewer(map) != NULL};
    sample_cache cache = {0};
    surveyor.cache = &cache;
    cm_status status = survey_each(map, &surveyor, &optics);
    sample_cache_free(&cache);
    optics_free(&optics);
    return status;
}

/* ---- The list ---- */

typedef struct seen_list {
    const cm_map *map;
    VEC(cm_seen) found;
} seen_list;

static bool describe_seen(const cm_map *map, const chunk_samples *chunk, const fact_sample *sample,
                          cm_seen *seen)
{
    static const char *const names[] = {
        [FACT_TOP] = "floor", [FACT_TOP_IN_PART] = "ledge", [FACT_UNDERSIDE] = "ceiling",
        [FACT_SIDE] = "wall", [FACT_PIECE] = "panel",       [FACT_DOOR] = "door"};
    cm_column at = slot_column(chunk->square, sample->slot);
    cm_walker walker = default_walker(map);
    pose pose;
    fact part;
    if (sample->kind > FACT_DOOR)
        return false;
    *seen = (cm_seen){names[sample->kind], .at = {at.x, at.z, sample->is_copy ? 0 : sample->index}};
    if (cm_map_viewer(map) && !is_in_sight(map, sample->kind, seen->at))
        return false;
    if (sample->kind == FACT_DOOR) {
        seen->name = cm_map_find_aperture(map, chunk->facts.items[sample->index]->door.name)->name;
    } else if (sample->kind == FACT_PIECE) {
        (void)terrain_fact(contents_of(map, at),
                           (face_key){FACT_PIECE, sample->index, sample->first_band}, &part);
        seen->name = part.piece.name ? part.piece.name : part.piece.type;
    } else {
        seen->name = map->materials[sample->type]->name;
    }
    if (sample->kind == FACT_TOP && pose_resting(map, &walker, seen->at, &pose) != CM_REASON_VALID)
        seen->what = names[FACT_TOP_IN_PART];
    if (sample->kind >= FACT_PIECE)
        seen->at.layer = -1;
    return true;
}

static cm_status add_seen(const surveyor *surveyor, const chunk_samples *chunk,
                          const fact_sample *sample, sample_sight sight)
{
    seen_list *list = surveyor->context;
    cm_seen seen;
    if (!describe_seen(list->map, chunk, sample, &seen))
        return CM_OK;
    seen.visibility = sight.visibility;
    seen.distance = sight.distance;
    return vec_push(&list->found, seen) ? CM_OK : fail_memory(surveyor->error);
}

static int compare_seen(const void *first, const void *second)
{
    const cm_seen *a = first, *b = second;
    int order = ORDER(surface_key(a->at), surface_key(b->at));
    if (!order)
        order = strcmp(a->what, b->what);
    return order ? order : strcmp(a->name, b->name);
}

/* Each once; and a floor is not also a ledge. */
static void visit_merged(seen_list *list, cm_seen_fn *visit, void *context)
{
    const cm_seen *all = list->found.items, *floor = NULL;
    vec_sort(&list->found, compare_seen);
    for (size_t first = 0, end = 0; first < list->found.count; first = end) {
        cm_seen best = all[first];
        for (; end < list->found.count && !compare_seen(&all[first], &all[end]); end++) {
            best.visibility = MAX(best.visibility, all[end].visibility);
            best.distance = MIN(best.distance, all[end].distance);
        }
        if (same_text(best.what, "floor"))
            floor = &all[first];
        if (!floor || surface_key(floor->at) != surface_key(best.at) ||
            !same_text(best.what, "ledge"))
            visit(context, &best);
    }
}

static cm_status check_team_has_eyes(const cm_map *map, const char *team, cm_error *error)
{
    const cm_token *token;
    if (!team || same_text(team, NO_TEAM))
        return fail(error, CM_INVALID, "a team must be named");
    for (size_t i = 0; (token = cm_map_token(map, i)); i++)
        if (same_text(token->team, team) && !cm_map_viewer(map))
            return CM_OK;
    return detects_by_sight(map)
               ? check_team_exists(map, team, error)
               : fail(error, CM_INVALID, "unknown team '%s': no token is of it", team);
}

cm_status cm_map_list_seen(const cm_map *map, const char *team, cm_seen_fn *visit, void *context,
                           cm_error *error)
{
    cm_map *seen;
    TRY(check_team_has_eyes(map, team, error));
    TRY(map_copy(map, &seen, error));
    seen_list list = {.map = seen};
    cm_status status = conceal_doors(seen, team, error);
    for (int eye_to_eye = 0; status == CM_OK && eye_to_eye < 2; eye_to_eye++)
        status = survey_team(
            seen, (surveyor){.team = team, .visit = add_seen, .context = &list, .error = error},
            eye_to_eye);
    if (status == CM_OK)
        visit_merged(&list, visit, context);
    cm_free(list.found.items);
    cm_map_free(seen);
    return status;
}
