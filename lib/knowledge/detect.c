/* Detection: which tokens each team sees or hears, and where it last saw the others. */
#include "knowledge/observation.h"
#include "knowledge/team_detection.h"
#include "map/clock.h"

#include <stdlib.h>

static cm_status add_recheck(observation *job, const char *label, int32_t team)
{
    return vec_push(&job->rechecks, (recheck){label, team}) ? CM_OK : fail_memory(job->edit->error);
}

static bool is_own_unit(const token *token, const team_record *team)
{
    return is_watcher(token) && same_text(token->token.team, team->name);
}

/* As it was last decided. */
static cm_detection state_of(const token *token, const team_record *team)
{
    return same_text(token->token.team, team->name)
               ? detection_by(&token->token, team->name)
               : entry_or_hidden(&token->token, team->name).detection;
}

/* The object or corpse that a team, or with ALL_TEAMS any, remembers by a record; or NULL. */
static const token *remembered_in(const last_seen *last, int32_t team)
{
    return last && last->whole.count && (team == ALL_TEAMS || last->by == team) ? last->whole.items
                                                                                : NULL;
}

cm_status recheck_region(observation *job, cm_region region, int32_t team)
{
    const void *record;
    for (nearby near = nearby_start(job->edit->map, RECORD_TOKEN, region);
         (record = nearby_next(&near));)
        TRY(add_recheck(job, record_key_of(record).name, team));
    for (nearby near = nearby_start(job->edit->map, RECORD_LAST_SEEN, region);
         (record = nearby_next(&near));)
        if (remembered_in(record, team))
            TRY(add_recheck(job, record_key_of(record).name, team));
    return CM_OK;
}

/* ---- A watcher that has changed ---- */

static cm_status look(const observation *job, const watcher *watcher, const token *target,
                      cm_detection *state)
{
    return watcher_detects(watcher, target, state) ? CM_OK : fail_memory(job->edit->error);
}

/* A team's sight of a token can change only if the watcher now betters it, or was its best. */
static cm_status recheck_if_changed(observation *job, const watcher *before, const watcher *after,
                                    const token *target, const team_record *team)
{
    cm_detection best = state_of(target, team), now, was;
    if (is_own_unit(target, team) || is_held_for(&target->token, team->name))
        return CM_OK;
    best = is_seen(best) ? best : CM_DETECTION_HIDDEN;
    TRY(look(job, after, target, &now));
    if (now < best)
        TRY(look(job, before, target, &was));
    return now > best || (now < best && was >= best)
               ? add_recheck(job, target->token.label, team->number)
               : CM_OK;
}

static cm_status recheck_after_move(observation *job, const watcher *before, const watcher *after,
                                    cm_region reach, const team_record *team)
{
    const void *record;
    cm_detection state;
    TRY(optics_set_team(job->optics, team->name, job->edit->error));
    for (nearby near = nearby_start(job->edit->map, RECORD_TOKEN, reach);
         (record = nearby_next(&near));)
        TRY(recheck_if_changed(job, before, after, record, team));
    for (nearby near = nearby_start(job->edit->map, RECORD_LAST_SEEN, reach);
         (record = nearby_next(&near));) {
        const token *thing = remembered_in(record, team->number);
        if (!thing)
            continue;
        TRY(look(job, after, thing, &state));
        if (is_seen(state))
            TRY(add_recheck(job, thing->token.label, team->number));
    }
    return CM_OK;
}

cm_status recheck_for_watcher(observation *job, const token *before, const token *after)
{
    const cm_map *map = job->edit->map;
    const token *states[] = {before, after};
    watcher was, now;
    if (FAST_PATH(FAST_EARLY_OUTS) && is_watcher(before) && is_watcher(after) &&
        !job->alters_rays && same_text(before->token.team, after->token.team) &&
        watcher_stand(&was, job->optics, before) && watcher_stand(&now, job->optics, after))
        return recheck_after_move(
            job, &was, &now, region_union(watcher_reach(map, before), watcher_reach(map, after)),
            team_named(map, after->token.team));
    for (int i = 0; i < 2; i++) {
        const team_record *team =
            is_watcher(states[i]) ? team_named(map, states[i]->token.team) : NULL;
        if (team)
            TRY(recheck_region(job, watcher_reach(map, states[i]), team->number));
    }
    return CM_OK;
}

/* ---- One token ---- */

/* For the best placed of a team's units. */
static cm_status team_sight(observation *job, const team_record *team, const token *target,
                            cm_detection *best)
{
    cm_region extent = token_extent(target);
    cm_detection state;
    watcher watcher;
    *best = CM_DETECTION_HIDDEN;
    TRY(optics_set_team(job->optics, team->name, job->edit->error));
    for (size_t i = 0; i < job->roster->count && *best != CM_DETECTION_VISUAL_CONTACT; i++) {
        const listed_watcher *listed = &job->roster->items[i];
        if (listed->team != team->number || !regions_meet(listed->reach, extent) ||
            !watcher_stand(&watcher, job->optics, listed->unit))
            continue;
        TRY(look(job, &watcher, target, &state));
        *best = MAX(*best, state);
    }
    return CM_OK;
}

/* A token as it was last observed, as it is, and as it will be stored. Either state may be NULL. */
typedef struct token_review {
    const char *label;
    const token *before, *now;
    token next;
} token_review;

/* Whether it is the unit that it was when last observed, in the same place. */
static bool has_stayed(const token_review *review)
{
    const token *before = review->before, *now = review->now;
    return before && now->token.kind == CM_TOKEN_UNIT &&
           same_position(before->token.at, now->token.at) &&
           same_text(before->token.team, now->token.team);
}

static cm_status decide(observation *job, token_review *review, const team_record *team,
                        cm_detection *state)
{
    const token *now = review->now;
    cm_team_detection entry = entry_or_hidden(&now->token, team->name);
    bool is_own = same_text(now->token.team, team->name), in_sight = is_own_unit(now, team);
    entry.heard &= !is_own && team->number < job->first_new_team && has_stayed(review);
    entry.hold &= !is_own;
    if (in_sight) {
        entry.detection = CM_DETECTION_VISUAL_CONTACT;
    } else if (!is_held_for(&now->token, team->name)) {
        TRY(team_sight(job, team, now, &entry.detection));
        in_sight = is_seen(entry.detection);
        if (!in_sight && entry.heard)
            entry.detection = CM_DETECTION_SOUND_DETECTED;
    } else if (!entry.hold) {
        entry.detection = now->token.detection;
    }
    *state = entry.detection;
    if (in_sight)
        TRY(learn_floors_under(&job->drafts, job->edit->map, team->number, now, job->edit->error));
    return set_entry(job->edit, &review->next.token, entry,
                     is_own ? CM_DETECTION_VISUAL_CONTACT : CM_DETECTION_HIDDEN);
}

static cm_status store_last_seen(edit *edit, const token *seen, int32_t team)
{
    const cm_token *was = &seen->token;
    token whole = as_seen(seen, CM_DETECTION_VISUAL_CONTACT);
    last_seen last = {{was->label, was->kind, was->at, was->team, cm_map_tick(edit->map)},
                      team,
                      {&whole, was->kind != CM_TOKEN_UNIT}};
    return edit_put_record(edit, RECORD_LAST_SEEN, &last);
}

/* Where a unit was last seen is kept until it is seen again. An object is also forgotten once its
 * place is seen without it. */
static cm_status update_last_seen(observation *job, const char *label, const team_record *team,
                                  cm_detection state)
{
    const last_seen *last =
        map_find(job->edit->map, RECORD_LAST_SEEN, (record_key){team->number, label});
    const token *thing = remembered_in(last, team->number);
    if (thing && !is_seen(state))
        TRY(team_sight(job, team, thing, &state));
    return last && is_seen(state) ? edit_remove_record(job->edit, last) : CM_OK;
}

/* A team knows where a unit of its own died. */
static cm_status lose(observation *job, const token_review *review, const team_record *team,
                      cm_detection was, cm_detection state)
{
    const token *last = review->before, *now = review->now;
    if (is_own_unit(last, team) && (!now || same_text(now->token.team, team->name)))
        last = now;
    if (!last || job->is_unrecorded)
        return CM_OK;
    TRY(edit_report(job->edit, detection_effect(last, CM_EFFECT_LOST, team->name, state)));
    return is_seen(was) ? store_last_seen(job->edit, last, team->number) : CM_OK;
}

static cm_status review_for_team(observation *job, token_review *review, const team_record *team)
{
    const token *before = review->before, *now = review->now;
    cm_detection state = CM_DETECTION_HIDDEN, was = before && team->number < job->first_new_team
                                                        ? state_of(before, team)
                                                        : CM_DETECTION_HIDDEN;
    if (now)
        TRY(decide(job, review, team, &state));
    if (now && is_seen(state) && !is_seen(was) && !same_text(now->token.team, team->name))
        TRY(edit_report(job->edit, detection_effect(now, CM_EFFECT_SPOTTED, team->name, state)));
    if (state < was && !is_seen(state))
        TRY(lose(job, review, team, was, state));
    return update_last_seen(job, review->label, team, state);
}

/* Unless it is held, a token's own detection is the least among the other teams. */
static cm_status store_review(observation *job, token_review *review)
{
    cm_token *next = &review->next.token;
    const char *team;
    if (!next->hold)
        next->detection = CM_DETECTION_VISUAL_CONTACT;
    for (size_t i = 0; !next->hold && (team = cm_map_team(job->edit->map, i)); i++)
        if (!same_text(team, next->team))
            next->detection = MIN(next->detection, entry_or_hidden(next, team).detection);
    return form_equal(&token_form, &review->next, review->now)
               ? CM_OK
               : edit_put_record(job->edit, RECORD_TOKEN, &review->next);
}

/* ---- All ---- */

static int by_label_and_team(const void *first, const void *second)
{
    const recheck *a = first, *b = second;
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(a->team, b->team);
}

/* For the rechecks of one label, which are in order of team. */
static cm_status review_token(observation *job, const recheck *first, const recheck *end)
{
    const cm_map *map = job->edit->map;
    const token_change *change = change_of(job, first->label);
    token_review review = {first->label, .now = map_find(map, RECORD_TOKEN, named(first->label))};
    const team_record *team;
    review.before = change ? change->before : review.now;
    if (review.now)
        review.next = *review.now;
    for (int32_t number = 0; (team = team_numbered(map, (size_t)number)); number++) {
        while (first->team != ALL_TEAMS && first->team < number && first + 1 < end)
            first++;
        if ((first->team == ALL_TEAMS || first->team == number) &&
            (!job->only_team || same_text(team->name, job->only_team)))
            TRY(review_for_team(job, &review, team));
    }
    return review.now ? store_review(job, &review) : CM_OK;
}

cm_status detect_tokens(observation *job)
{
    for (size_t i = 0; i < job->tokens.count; i++)
        TRY(add_recheck(job, job->tokens.items[i].label, ALL_TEAMS));
    vec_sort(&job->rechecks, by_label_and_team);
    const recheck *all = job->rechecks.items;
    for (size_t first = 0, end = 0; first < job->rechecks.count; first = end) {
        while (end < job->rechecks.count && same_text(all[end].label, all[first].label))
            end++;
        TRY(review_token(job, all + first, all + end));
    }
    return CM_OK;
}
