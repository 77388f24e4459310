#include "knowledge/observe.h"
#include "knowledge/observation.h"
#include "knowledge/team_detection.h"

/* ---- What a map keeps between commits ---- */

typedef struct sight_cache {
    map_cache base;
    optics optics;
    sample_cache samples;
    roster roster;
    table *roster_tokens; /* that it points into */
    uint64_t roster_hash; /* of the rules and teams that it was made for */
} sight_cache;

static void sight_cache_free(map_cache *base)
{
    sight_cache *cache = (sight_cache *)base;
    optics_free(&cache->optics);
    sample_cache_free(&cache->samples);
    cm_free(cache->roster.items);
    table_release(cache->roster_tokens);
    cm_free(cache);
}

static cm_status make_sight_cache(cm_map *map, cm_error *error)
{
    sight_cache *cache = cm_calloc(1, sizeof *cache);
    if (!cache)
        return fail_memory(error);
    cache->base.free = sight_cache_free;
    cache->samples.terrain_seen = map->terrain_changes.revision;
    cm_status status = cm_tracer_new(map, &cache->optics.tracer, error);
    if (status == CM_OK)
        map->sight_cache = &cache->base;
    else
        cm_free(cache);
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
    for (size_t i = 0;
         (job->is_afresh || !job->first_new_team) && i < map_record_count(map, RECORD_TOKEN); i++)
        TRY(enrol(job, cm_map_token(map, i)));
    return CM_OK;
}

/* Lists the watchers again unless they are as they were. */
static cm_status list_watchers(const cm_map *map, sight_cache *cache, cm_error *error)
{
    table *const *tables = map->tables.of;
    uint64_t hash = table_hash(tables[RECORD_RULES]) + table_hash(tables[RECORD_TEAM]);
    const token *unit;
    if (cache->roster_tokens == tables[RECORD_TOKEN] && cache->roster_hash == hash)
        return CM_OK;
    cache->roster.count = cache->roster_hash = 0;
    table_release(cache->roster_tokens);
    cache->roster_tokens = table_retain(tables[RECORD_TOKEN]);
    for (size_t i = 0; (unit = map_record(map, RECORD_TOKEN, i)); i++) {
        const team_record *team = is_watcher(unit) ? team_named(map, unit->token.team) : NULL;
        if (team && !vec_push(&cache->roster,
                              (listed_watcher){unit, watcher_reach(map, unit), team->number}))
            return fail_memory(error);
    }
    cache->roster_hash = hash;
    return CM_OK;
}

/* ---- Looking again ---- */

/* What a watcher must look at again. */
typedef struct second_look {
    watcher watcher;
    bool is_standing;
    cm_region terrain, tokens;
} second_look;

static cm_status stand(observation *job, const listed_watcher *listed, second_look *again)
{
    if (again->is_standing)
        return CM_OK;
    again->is_standing = watcher_stand(&again->watcher, job->optics, listed->unit);
    return optics_set_team(job->optics, listed->unit->token.team, job->edit->error);
}

/* A floor's sample is over it, and one under a ceiling moves with that. */
static cm_status add_disturbance(observation *job, const listed_watcher *listed,
                                 const disturbance *change, second_look *again)
{
    const cm_walker *usual = cm_map_walker(job->edit->map);
    cm_region near = region_overlap(region_grown(change->region, 1), listed->reach);
    bool hidden = false;
    if (region_is_empty(near))
        return CM_OK;
    TRY(stand(job, listed, again));
    if (!again->is_standing)
        return CM_OK;
    if (!is_box_hidden(
            &again->watcher,
            (body_box){near, 0, change->top + MAX(usual->eye, usual->height) + usual->wade_depth},
            &hidden))
        return fail_memory(job->edit->error);
    if (!hidden && change->kind >= ALTERS_RAYS) {
        near = region_behind(&again->watcher, near, listed->reach);
        again->tokens = region_union(again->tokens, near);
    }
    if (!hidden)
        again->terrain = region_union(again->terrain, near);
    return CM_OK;
}

static cm_status look_again(observation *job, sample_cache *cache, const listed_watcher *listed,
                            cm_region *tokens)
{
    edit *edit = job->edit;
    const token *unit = listed->unit;
    const token_change *change = change_of(job, unit->token.label);
    second_look again;
    again.is_standing = false;
    again.terrain = again.tokens = (cm_region){0};
    if (job->is_afresh || (change && !(change->before && same_eyes(change->before, unit))))
        again.terrain = listed->reach;
    for (size_t i = 0; !job->is_afresh && i < job->disturbances.count; i++)
        TRY(add_disturbance(job, listed, &job->disturbances.items[i], &again));
    if (region_is_empty(again.terrain) ||
        (job->only_team && !same_text(unit->token.team, job->only_team)))
        return CM_OK;
    TRY(stand(job, listed, &again));
    *tokens = region_union(*tokens, again.tokens);
    sample_cache_update(cache, edit->map);
    return again.is_standing
               ? survey(&(surveyor){cache, unit->token.team, listed->team, &job->drafts,
                                    learn_sample, edit->map, edit->error},
                        &again.watcher, again.terrain)
               : CM_OK;
}

static cm_status survey_terrain(observation *job, sample_cache *cache)
{
    size_t teams = map_record_count(job->edit->map, RECORD_TEAM);
    cm_region tokens[CM_MAX_TEAMS], disturbed = {0};
    memset(tokens, 0, teams * sizeof *tokens);
    for (size_t i = 0; i < job->disturbances.count; i++)
        disturbed = region_union(disturbed, region_grown(job->disturbances.items[i].region, 1));
    for (const listed_watcher *listed = job->roster->items; listed != vec_end(job->roster);
         listed++)
        if (job->is_afresh || job->tokens.count || regions_meet(listed->reach, disturbed))
            TRY(look_again(job, cache, listed, &tokens[listed->team]));
    for (size_t team = 0; team < teams; team++)
        TRY(recheck_region(job, tokens[team], (int32_t)team));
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

static cm_status run_stages(observation *job, sight_cache *cache)
{
    TRY(list_disturbances(job));
    TRY(enrol_teams(job));
    if (!job->is_afresh && !job->disturbances.count && !job->tokens.count)
        return CM_OK;
    TRY(restate_memories(job));
    TRY(list_watchers(job->edit->map, cache, job->edit->error));
    TRY(survey_terrain(job, &cache->samples));
    TRY(list_rechecks(job));
    TRY(detect_tokens(job));
    return store_drafts(job->edit, &job->drafts);
}

static cm_status run_observation(observation job)
{
    edit *edit = job.edit;
    edit_note_changes(edit);
    if (!edit->map->sight_cache)
        TRY(make_sight_cache(edit->map, edit->error));
    sight_cache *cache = (sight_cache *)edit->map->sight_cache;
    job.optics = &cache->optics;
    job.optics->lighting.region = (cm_region){0};
    job.roster = &cache->roster;
    job.first_new_team = (int32_t)map_record_count(edit->map, RECORD_TEAM);
    cm_status status = run_stages(&job, cache);
    sample_cache_settle(&cache->samples, edit->map, status == CM_OK);
    edit->observed_changes = edit->changes.count;
    cm_map_free(job.earlier_world);
    drafts_free(&job.drafts);
    cm_free(job.disturbances.items);
    cm_free(job.tokens.items);
    cm_free(job.rechecks.items);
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
    return run_observation((observation){edit, .first_change = first});
}

cm_status observe_waypoint(edit *edit)
{
    return run_observation((observation){edit, .first_change = first_unobserved(edit)});
}

cm_status observe_afresh(cm_map *map, const char *team, cm_error *error)
{
    edit edit;
    if (!is_watched(map))
        return CM_OK;
    edit_begin(&edit, map, NULL, error);
    cm_status status = run_observation(
        (observation){&edit, .only_team = team, .is_afresh = true, .is_unrecorded = true});
    return edit_end(&edit, status == CM_OK ? edit_close_substep(&edit) : status);
}
