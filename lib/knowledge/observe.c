#include "knowledge/observe.h"
#include "knowledge/observation.h"
#include "knowledge/team_detection.h"

#include <stdlib.h>

/* ---- What a map keeps between commits ---- */

typedef struct sight_cache {
    map_cache base;
    optics optics;
    sample_cache samples;
} sight_cache;

static void sight_cache_free(map_cache *base)
{
    sight_cache *cache = (sight_cache *)base;
    optics_free(&cache->optics);
    sample_cache_free(&cache->samples);
    free(cache);
}

static cm_status make_sight_cache(cm_map *map, cm_error *error)
{
    sight_cache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return fail_memory(error);
    cache->base.free = sight_cache_free;
    cache->samples.terrain_seen = map->terrain_changes.revision;
    cm_status status = cm_tracer_new(map, &cache->optics.tracer, error);
    if (status == CM_OK)
        map->sight_cache = &cache->base;
    else
        free(cache);
    return status;
}

/* ---- Teams ---- */

static cm_status enrol(observation *job, const cm_token *token)
{
    edit *edit = job->edit;
    size_t count = map_record_count(edit->map, RECORD_TEAM);
    if (!token || !token->team || team_named(edit->map, token->team))
        return CM_OK;
    if (count == CM_MAX_TEAMS)
        return fail(edit->error, CM_LIMIT,
                    "'%s' would be team %d, and sight is kept for %d at most", token->team,
                    CM_MAX_TEAMS + 1, CM_MAX_TEAMS);
    job->is_afresh = true;
    return edit_put_record(edit, RECORD_TEAM, &(team_record){(int32_t)count, .name = token->team});
}

static cm_status enrol_teams(observation *job)
{
    const cm_map *map = job->edit->map;
    for (size_t i = 0; i < job->tokens.count; i++)
        TRY(enrol(job, cm_map_find_token(map, job->tokens.items[i].label)));
    for (size_t i = 0; (job->is_afresh || job->is_first) && i < map_record_count(map, RECORD_TOKEN);
         i++)
        TRY(enrol(job, cm_map_token(map, i)));
    return CM_OK;
}

static cm_status list_watchers(observation *job)
{
    const token *unit;
    for (size_t i = 0; (unit = map_record(job->edit->map, RECORD_TOKEN, i)); i++)
        if (is_watcher(unit) && (!job->only_team || same_text(unit->token.team, job->only_team)) &&
            !vec_push(&job->watchers, unit))
            return fail_memory(job->edit->error);
    return CM_OK;
}

/* ---- Looking again ---- */

/* The columns that a watcher must survey. `anew` says that it may see any of them differently. */
static cm_region region_to_survey(const observation *job, const token *unit, bool *anew)
{
    cm_region reach = watcher_reach(job->edit->map, unit), region = {0};
    const token_change *change = change_of(job, unit->token.label);
    *anew = job->is_afresh;
    for (size_t i = 0; !*anew && i < job->disturbances.count; i++) {
        cm_region part = region_overlap(region_grown(job->disturbances.items[i].region, 1), reach);
        *anew = !region_is_empty(part) && job->disturbances.items[i].kind >= ALTERS_RAYS;
        region = region_union(region, part);
    }
    return *anew || (change && !(change->before && same_eyes(change->before, unit))) ? reach
                                                                                     : region;
}

static cm_status survey_terrain(observation *job, sample_cache *cache)
{
    edit *edit = job->edit;
    size_t teams = map_record_count(edit->map, RECORD_TEAM);
    cm_region seen_anew[CM_MAX_TEAMS];
    watcher watcher;
    memset(seen_anew, 0, teams * sizeof *seen_anew);
    for (size_t i = 0; i < job->watchers.count; i++) {
        const token *unit = job->watchers.items[i];
        bool anew;
        cm_region region = region_to_survey(job, unit, &anew);
        const team_record *team =
            region_is_empty(region) ? NULL : team_named(edit->map, unit->token.team);
        if (!team || !watcher_stand(&watcher, job->optics, unit))
            continue;
        if (anew)
            seen_anew[team->number] = region_union(seen_anew[team->number], region);
        sample_cache_update(cache, edit->map);
        TRY(optics_turn_to(job->optics, team->name, edit->error));
        TRY(survey(&(surveyor){cache, team->name, team->number, &job->drafts, learn_sample,
                               edit->map, edit->error},
                   &watcher, region));
    }
    for (size_t team = 0; team < teams && !job->is_afresh; team++)
        TRY(recheck_region(job, seen_anew[team], (int32_t)team));
    return CM_OK;
}

static cm_status list_rechecks(observation *job)
{
    const cm_map *map = job->edit->map;
    if (job->is_afresh)
        return recheck_region(job, map_region(map), ALL_TEAMS);
    for (size_t i = 0; i < job->disturbances.count; i++)
        TRY(recheck_region(job, job->disturbances.items[i].region, ALL_TEAMS));
    for (size_t i = 0; i < job->tokens.count; i++) {
        const token *before = job->tokens.items[i].before,
                    *after = map_find(map, RECORD_TOKEN, named(job->tokens.items[i].label));
        if (!before || !after || !same_eyes(before, after))
            TRY(recheck_for_watcher(job, before, after));
    }
    return CM_OK;
}

static cm_status run_stages(observation *job, sample_cache *cache, earlier_world *earlier)
{
    TRY(list_disturbances(job, earlier->first_change));
    TRY(enrol_teams(job));
    if (!job->is_afresh && !job->disturbances.count && !job->tokens.count)
        return CM_OK;
    for (size_t i = 0; i < job->disturbances.count; i++)
        if (job->disturbances.items[i].kind == RESHAPES)
            TRY(restate_memories(job->edit, earlier, job->disturbances.items[i].region));
    TRY(list_watchers(job));
    TRY(survey_terrain(job, cache));
    TRY(list_rechecks(job));
    TRY(detect_tokens(job));
    return store_drafts(job->edit, &job->drafts);
}

static cm_status run_observation(observation job, size_t first_change)
{
    edit *edit = job.edit;
    earlier_world earlier = {first_change, edit->changes.count, NULL};
    edit_note_changes(edit);
    if (!edit->map->sight_cache)
        TRY(make_sight_cache(edit->map, edit->error));
    sight_cache *cache = (sight_cache *)edit->map->sight_cache;
    job.optics = &cache->optics;
    job.is_first = !edit->map->tables.of[RECORD_TEAM];
    cm_status status = run_stages(&job, &cache->samples, &earlier);
    sample_cache_settle(&cache->samples, edit->map, status == CM_OK);
    edit->observed_changes = edit->changes.count;
    cm_map_free(earlier.map);
    drafts_free(&job.drafts);
    free(job.disturbances.items);
    free(job.tokens.items);
    free((void *)job.watchers.items);
    free(job.rechecks.items);
    return status;
}

/* ---- Turning it off ---- */

/* Only what the game holds is left. */
static cm_status release_token(edit *edit, const token *old)
{
    token unit = *old;
    unit.token.by.count = 0;
    if (!unit.token.hold)
        unit.token.detection = CM_DETECTION_VISUAL_CONTACT;
    for (size_t i = 0; i < old->token.by.count; i++) {
        cm_team_detection entry = old->token.by.items[i];
        entry.heard = false;
        if (entry.hold)
            TRY(set_entry(edit, &unit.token, entry, unit.token.detection));
    }
    return edit_put_record(edit, RECORD_TOKEN, &unit);
}

static cm_status forget_all(edit *edit)
{
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        while (record_is_knowledge(kind) && map_record_count(edit->map, kind))
            TRY(edit_remove_record(edit, map_record(edit->map, kind, 0)));
    for (size_t i = 0; i < map_record_count(edit->map, RECORD_TOKEN); i++)
        TRY(release_token(edit, map_record(edit->map, RECORD_TOKEN, i)));
    return CM_OK;
}

/* ---- The ways in ---- */

static size_t first_unobserved(const edit *edit)
{
    return MAX(edit->observed_changes, edit->earlier_changes);
}

cm_status observe(edit *edit)
{
    size_t first = first_unobserved(edit);
    if (!detects_by_sight(edit->map))
        return edit->map->tables.of[RECORD_TEAM] ? forget_all(edit) : CM_OK;
    if (!is_watched(edit->map) || (first == edit->changes.count && !edit->substep.columns.count))
        return CM_OK;
    TRY(edit_check_records(edit));
    return run_observation((observation){.edit = edit}, first);
}

cm_status observe_waypoint(edit *edit)
{
    return run_observation((observation){.edit = edit}, first_unobserved(edit));
}

cm_status observe_afresh(cm_map *map, const char *team, cm_error *error)
{
    edit edit;
    if (!is_watched(map))
        return CM_OK;
    edit_begin(&edit, map, NULL, error);
    cm_status status =
        run_observation((observation){&edit, .only_team = team, .is_afresh = true}, 0);
    return edit_end(&edit, status == CM_OK ? edit_close_substep(&edit) : status);
}
