/* Sorts an edit's changes by what they can do to sight. */
#include "knowledge/observation.h"
#include "knowledge/secret_doors.h"
#include "map/obstacles.h"

#include <stdlib.h>

/* Those that are near one another become one. False when memory runs out, as for the rest. */
static bool disturb(observation *job, disturbance_kind kind, cm_region region)
{
    disturbance *last = job->disturbances.count ? vec_end(&job->disturbances) - 1 : NULL;
    region = region_overlap(region, map_region(job->edit->map));
    if (region_is_empty(region))
        return true;
    job->alters_rays |= kind >= ALTERS_RAYS;
    if (!last || last->kind != kind || !regions_meet(region_grown(last->region, 2), region))
        return vec_push(&job->disturbances, (disturbance){kind, region});
    last->region = region_union(last->region, region);
    return true;
}

static bool is_dark(const observation *job)
{
    return job->edit->map->rules->light == CM_LIGHT_DARK;
}

static bool disturb_round(observation *job, cm_region region, double radius)
{
    return disturb(job, SHOWS_MORE,
                   is_dark(job) ? columns_round(job->edit->map, region, radius) : region);
}

/* ---- Records but tokens ---- */

static bool disturb_by_light(observation *job, const cm_light *light)
{
    const cm_token *carrier = light->unit ? cm_map_find_token(job->edit->map, light->unit) : NULL;
    const token_change *change = light->unit ? change_of(job, light->unit) : NULL;
    if (!light->unit)
        return disturb_round(job, record_reach(light), light->radius);
    return !is_dark(job) ||
           ((!carrier || disturb_round(job, token_extent(carrier), light->radius)) &&
            (!change || !change->before ||
             disturb_round(job, token_extent(change->before), light->radius)));
}

static bool disturb_by_record(observation *job, const void *record)
{
    const cm_link *link = record;
    const cm_zone *zone = record;
    switch (record ? record_kind_of(record) : RECORD_KINDS) {
    case RECORD_PIECES:
        return disturb(job, RESHAPES, record_reach(record));
    case RECORD_APERTURE:
        return disturb(job, is_secret_from(record, NO_TEAM) ? RESHAPES : ALTERS_RAYS,
                       record_reach(record));
    case RECORD_ZONE:
        return disturb(job, zone->opacity > 0 ? ALTERS_RAYS : SHOWS_MORE, record_reach(record));
    case RECORD_LINK:
        return disturb(job, SHOWS_MORE, (cm_region){link->from.x, link->from.z, 1, 1}) &&
               disturb(job, SHOWS_MORE, (cm_region){link->to.x, link->to.z, 1, 1});
    case RECORD_SPAWN:
    case RECORD_IMPROVEMENT:
        return disturb(job, SHOWS_MORE, record_reach(record));
    case RECORD_FLAME:
        return disturb_round(job, record_reach(record), GLOW_RADIUS);
    case RECORD_LIGHT:
        return disturb_by_light(job, record);
    default:
        return true;
    }
}

/* ---- Tokens ---- */

static int by_label(const void *first, const void *second)
{
    return strcmp(((const token_change *)first)->label, ((const token_change *)second)->label);
}

static int by_label_and_order(const void *first, const void *second)
{
    const token_change *a = first, *b = second;
    return by_label(a, b) ? by_label(a, b) : ORDER(a->order, b->order);
}

const token_change *change_of(const observation *job, const char *label)
{
    return job->tokens.count ? bsearch(&(token_change){.label = label}, job->tokens.items,
                                       job->tokens.count, sizeof(token_change), by_label)
                             : NULL;
}

static bool list_tokens(observation *job, size_t first)
{
    size_t kept = 0;
    for (size_t i = first; i < job->edit->changes.count; i++) {
        record_change change = job->edit->changes.items[i];
        const cm_token *either = change.before ? change.before : change.after;
        if (either && record_kind_of(either) == RECORD_TOKEN &&
            !vec_push(&job->tokens, (token_change){either->label, change.before, i}))
            return false;
    }
    vec_sort(&job->tokens, by_label_and_order);
    for (size_t i = 0; i < job->tokens.count; i++)
        if (!kept || by_label(&job->tokens.items[kept - 1], &job->tokens.items[i]))
            job->tokens.items[kept++] = job->tokens.items[i];
    job->tokens.count = kept;
    return true;
}

static bool disturb_by_token(observation *job, const token_change *change)
{
    const cm_map *map = job->edit->map;
    const token *states[] = {change->before, map_find(map, RECORD_TOKEN, named(change->label))};
    const cm_light *light;
    for (int i = 0; i < 2; i++)
        if (states[i] && blocks_sight(map, states[i]) &&
            !disturb(job, ALTERS_RAYS, token_extent(states[i])))
            return false;
    if (states[0] && states[1] && same_eyes(states[0], states[1]))
        return true;
    for (size_t i = 0; (light = light_carried_by(map, change->label, i)); i++)
        if (!disturb_by_light(job, light))
            return false;
    return true;
}

/* ---- All ---- */

/* What alters rays alters those of light too, and may be lava or under a flame. */
static bool spread(observation *job)
{
    const cm_map *map = job->edit->map;
    lighting *lighting = &job->optics->lighting;
    for (size_t i = 0, count = job->disturbances.count; i < count; i++) {
        disturbance *next = &job->disturbances.items[i];
        if (next->kind == RESHAPES)
            next->region = apparent_reach(map, next->region);
        if (next->kind == SHOWS_MORE || !is_dark(job))
            continue;
        cm_region lit = columns_round(map, next->region, GLOW_RADIUS);
        if (!lighting_gather(lighting, map, next->region))
            return false;
        for (size_t source = 0; source < lighting->sources.count; source++)
            lit = region_union(lit, columns_lit_by(map, &lighting->sources.items[source]));
        if (!vec_push(&job->disturbances, (disturbance){SHOWS_MORE, lit}))
            return false;
    }
    return true;
}

cm_status list_disturbances(observation *job, size_t first)
{
    const edit *edit = job->edit;
    bool fine = list_tokens(job, first);
    for (size_t i = 0; fine && i < edit->substep.columns.count; i++) {
        const saved_column *saved = &edit->substep.columns.items[i];
        fine = stacks_equal(journal_stack(&edit->substep, saved),
                            map_column(edit->map, saved->x, saved->z)) ||
               disturb(job, RESHAPES, (cm_region){saved->x, saved->z, 1, 1});
    }
    for (size_t i = first; fine && i < edit->changes.count; i++) {
        record_change change = edit->changes.items[i];
        const void *either = change.before ? change.before : change.after;
        if (record_hash(change.before) == record_hash(change.after))
            continue;
        job->is_afresh |= record_kind_of(either) == RECORD_RULES ||
                          record_is_knowledge(record_kind_of(either)) ||
                          (change.before && record_kind_of(either) == RECORD_MATERIAL);
        fine = disturb_by_record(job, change.before) && disturb_by_record(job, change.after);
    }
    for (size_t i = 0; fine && i < job->tokens.count; i++)
        fine = disturb_by_token(job, &job->tokens.items[i]);
    return fine && spread(job) ? CM_OK : fail_memory(edit->error);
}
