/* Sorts an edit's changes by what they can do to sight. */
#include "knowledge/observation.h"
#include "knowledge/secret_doors.h"
#include "map/clock.h"
#include "map/obstacles.h"

#include <stdlib.h>

/* Those that are near one another become one. False when memory runs out, as for the rest. */
static bool disturb_below(observation *job, disturbance_kind kind, cm_region region, double top)
{
    disturbance *last = job->disturbances.count ? vec_end(&job->disturbances) - 1 : NULL;
    region = region_overlap(region, map_region(job->edit->map));
    if (region_is_empty(region))
        return true;
    job->alters_rays |= kind >= ALTERS_RAYS;
    if (!last || last->kind != kind || !regions_meet(region_grown(last->region, 2), region))
        return vec_push(&job->disturbances, (disturbance){kind, region, top});
    last->region = region_union(last->region, region);
    last->top = MAX(last->top, top);
    return true;
}

static bool disturb(observation *job, disturbance_kind kind, cm_region region)
{
    return disturb_below(job, kind, region, INFINITY);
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

/* ---- Columns ---- */

/* What stands on a column's ground, or burns there, may move to any height. Lava that has gone
 * leaves no source to find. */
static bool disturb_by_column(observation *job, const saved_column *saved, cm_region *lava)
{
    const cm_map *map = job->edit->map;
    cm_region at = {saved->x, saved->z, 1, 1};
    stack was = journal_stack(&job->edit->substep, saved), now = map_column(map, at.x, at.z);
    while (was.count && now.count &&
           layers_equal(&was.layers[was.count - 1], &now.layers[now.count - 1]))
        was.count--, now.count--;
    if (!was.count && !now.count)
        return true;
    double top = MAX(was.count ? face_highest(was.layers[was.count - 1].top) : 0,
                     now.count ? face_highest(now.layers[now.count - 1].top) : 0);
    if (cm_map_find_improvement(map, at.x, at.z) || next_flame_in(map, at, NULL))
        top = INFINITY;
    for (size_t i = 0; is_dark(job) && i < was.count; i++)
        if (was.layers[i].type == CM_MATERIAL_LAVA)
            *lava = region_union(*lava, at);
    return disturb_below(job, RESHAPES, at, top);
}

/* ---- Records but tokens ---- */

static double top_of_pieces(const column_pieces *record)
{
    double top = 0;
    for (size_t i = 0; i < record->pieces.count; i++)
        top = MAX(top, record->pieces.items[i].top);
    return top;
}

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

static bool disturb_by_link(observation *job, const cm_link *link)
{
    return disturb(job, SHOWS_MORE, column_region(link->from)) &&
           disturb(job, SHOWS_MORE, column_region(link->to));
}

/* It hides the links through it too. */
static bool disturb_by_secret_door(observation *job, const cm_aperture *door)
{
    nearby links = nearby_start(job->edit->map, RECORD_LINK, door->region);
    job->alters_secrets = true;
    for (const cm_link *link; (link = nearby_next(&links));)
        if (!disturb_by_link(job, link))
            return false;
    return disturb(job, RESHAPES, door->region);
}

static bool disturb_by_record(observation *job, const void *record)
{
    const cm_zone *zone = record;
    const cm_aperture *door = record;
    switch (record ? record_kind_of(record) : RECORD_KINDS) {
    case RECORD_PIECES:
        return disturb_below(job, RESHAPES, record_reach(record), top_of_pieces(record));
    case RECORD_APERTURE:
        return is_secret_from(door, NO_TEAM)
                   ? disturb_by_secret_door(job, door)
                   : disturb_below(job, ALTERS_RAYS, door->region, door->y + door->height);
    case RECORD_ZONE:
        return disturb_below(job, zone->opacity > 0 ? ALTERS_RAYS : SHOWS_MORE,
                             record_reach(record), zone->top);
    case RECORD_LINK:
        return disturb_by_link(job, record);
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
            !disturb_below(job, ALTERS_RAYS, token_extent(states[i]),
                           unit_box(map, states[i]).high))
            return false;
    if (states[0] && states[1] && same_eyes(states[0], states[1]))
        return true;
    for (size_t i = 0; (light = light_carried_by(map, change->label, i)); i++)
        if (!disturb_by_light(job, light))
            return false;
    return true;
}

/* ---- All ---- */

/* A change that alters rays alters those of light too. One to a wall alters any secret door that is
 * modelled on that. */
static bool spread(observation *job)
{
    const cm_map *map = job->edit->map;
    lighting *lighting = &job->optics->lighting;
    for (size_t i = 0, count = job->disturbances.count; i < count; i++) {
        disturbance *next = &job->disturbances.items[i];
        cm_region lit = {0}, apparent = apparent_reach(map, next->region);
        if (next->kind == RESHAPES && region_area(apparent) > region_area(next->region))
            *next = (disturbance){RESHAPES, apparent, INFINITY};
        if (next->kind == SHOWS_MORE || !is_dark(job))
            continue;
        if (!lighting_gather(lighting, map, next->region))
            return false;
        for (size_t source = 0; source < lighting->near_count; source++)
            lit = region_union(lit, lighting->sources.items[source].reach);
        if (!region_is_empty(lit) &&
            !vec_push(&job->disturbances, (disturbance){SHOWS_MORE, lit, INFINITY}))
            return false;
    }
    return true;
}

cm_status list_disturbances(observation *job)
{
    const edit *edit = job->edit;
    size_t first = job->first_change;
    cm_region lava = {0};
    bool fine = list_tokens(job, first);
    for (size_t i = 0; fine && i < edit->substep.columns.count; i++)
        fine = disturb_by_column(job, &edit->substep.columns.items[i], &lava);
    fine = fine && (region_is_empty(lava) || disturb_round(job, lava, GLOW_RADIUS));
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
