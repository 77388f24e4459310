/* Finds who and where an expectation's groups are, and the ways between them. */
#include "check/expect_groups.h"
#include "base/number.h"
#include "check/run_lints.h"
#include "map/zone.h"

#include <math.h>
#include <stdlib.h>

/* `own` with the expectation's profile, if it has one, laid over it. */
static cm_status apply_profile(trial *trial, const cm_walker *own, const cm_walker **walker)
{
    const profile_text *profile = &trial->expected->profile;
    *walker = own;
    if (!profile->text)
        return CM_OK;
    if (!vec_reserve(&trial->profiled, 1))
        return fail_memory(trial->error);
    cm_walker **made = &trial->profiled.items[trial->profiled.count];
    TRY(cm_walker_parse(profile->text, profile->size, "profile", own, made, trial->error));
    trial->profiled.count++;
    *walker = *made;
    return CM_OK;
}

typedef struct group_resolver {
    trial *trial;
    member_list *list;
    const cm_walker *walker; /* of all but units */
} group_resolver;

static cm_status add_subject(const group_resolver *resolver, cm_subject subject, const char *label)
{
    trial *trial = resolver->trial;
    subject.struct_size = sizeof subject;
    subject.walker = resolver->walker;
    if (subject.unit)
        TRY(apply_profile(trial, cm_token_walker(cm_map_find_token(trial->map, subject.unit)),
                          &subject.walker));
    return vec_push(&resolver->list->members, (group_member){subject, label})
               ? CM_OK
               : fail_memory(trial->error);
}

static cm_status add_place(const group_resolver *resolver, const char *text)
{
    cm_subject subject = {.struct_size = sizeof subject};
    TRY(cm_map_subject(resolver->trial->map, text, NULL, &subject, resolver->trial->error));
    return add_subject(resolver, subject, strchr(text, ',') ? subject.unit : text);
}

/* Of one team, or of all for NULL. */
static cm_status add_spawns(const group_resolver *resolver, const char *team)
{
    const trial *trial = resolver->trial;
    const cm_spawn *spawn;
    for (size_t i = 0; (spawn = cm_map_spawn(trial->map, i)); i++) {
        cm_subject subject = {0};
        if (team && !same_text(spawn->team, team))
            continue;
        TRY(place_locate(trial->map, &(place){PLACE_SPAWN, .index = spawn->number}, CM_INVALID,
                         &subject.at, trial->error));
        TRY(add_subject(resolver, subject, spawn->label));
    }
    return CM_OK;
}

static cm_status add_team(const group_resolver *resolver, const char *team)
{
    const cm_token *token;
    TRY(add_spawns(resolver, team));
    for (size_t i = 0; (token = cm_map_token(resolver->trial->map, i)); i++)
        if (token->kind == CM_TOKEN_UNIT && same_text(token->team, team))
            TRY(add_place(resolver, token->label));
    return CM_OK;
}

static cm_status add_towns(const group_resolver *resolver)
{
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(resolver->trial->map, i)); i++)
        TRY(add_place(resolver, town->label));
    return CM_OK;
}

static cm_status add_surfaces(const group_resolver *resolver, mover *mover, cm_region region,
                              const cm_zone *zone)
{
    const cm_map *map = mover->map;
    stance stance;
    fault fault;
    for (walk w = walk_region(&map->store, region_overlap(region, map_region(map)));
         walk_next(&w);) {
        if (!mover_look_round(mover, w.x, w.z))
            return fail_memory(resolver->trial->error);
        for (size_t i = 0; i < w.stack.count; i++) {
            cm_subject subject = {.at = {w.x, w.z, (int32_t)i}};
            if ((!zone || zone_holds(zone, w.x, w.z, face_centre(w.stack.layers[i].top))) &&
                stance_take(mover, subject.at, &stance, &fault))
                TRY(add_subject(resolver, subject, NULL));
        }
    }
    return CM_OK;
}

static cm_status add_area(const group_resolver *resolver, cm_region region, const cm_zone *zone)
{
    mover mover;
    cm_status status =
        mover_init(&mover, resolver->trial->bare, resolver->walker, resolver->trial->error);
    if (status == CM_OK)
        status = add_surfaces(resolver, &mover, region, zone);
    mover_free(&mover);
    return status;
}

static cm_status add_zone(const group_resolver *resolver, const char *name)
{
    const cm_zone *zone = cm_map_find_zone(resolver->trial->map, name);
    guess guess = {.typed = name};
    if (zone)
        return add_area(resolver, zone_extent(zone), zone);
    for (size_t i = 0; (zone = cm_map_zone(resolver->trial->map, i)); i++)
        guess_offer(&guess, zone->name);
    return fail(resolver->trial->error, CM_INVALID, "there is no zone '%s'%s", name,
                guess_hint(&guess));
}

static cm_status add_members(const group_resolver *resolver, const group_spec *group)
{
    switch (group->kind) {
    case GROUP_TEAM:
        return add_team(resolver, group->name);
    case GROUP_SPAWNS:
        return add_spawns(resolver, NULL);
    case GROUP_TOWNS:
        return add_towns(resolver);
    case GROUP_ZONE:
        return add_zone(resolver, group->name);
    case GROUP_REGION:
        return add_area(resolver, group->region, NULL);
    default:
        return add_place(resolver, group->name);
    }
}

cm_status resolve_groups(trial *trial)
{
    const expectation *expected = trial->expected;
    size_t sources = expected->from.count;
    group_resolver resolver = {.trial = trial};
    TRY(apply_profile(trial, trial->walker, &resolver.walker));
    for (size_t i = 0; i < sources + expected->to.count; i++) {
        const group_spec *group =
            i < sources ? &expected->from.items[i] : &expected->to.items[i - sources];
        if (!vec_push(&trial->groups, (member_list){.group = group}))
            return fail_memory(trial->error);
        resolver.list = &trial->groups.items[i];
        TRY(add_members(&resolver, group));
        if (!resolver.list->members.count)
            return fail(trial->error, CM_INVALID, "'%s' has %s", group->text,
                        group_is_area(group) ? "nowhere for the walker to stand"
                                             : "no members on this map");
    }
    return CM_OK;
}

void trial_clear(trial *trial)
{
    cm_router_free(trial->router);
    trial->router = NULL;
    while (trial->groups.count)
        free(trial->groups.items[--trial->groups.count].members.items);
    while (trial->profiled.count)
        cm_walker_free(trial->profiled.items[--trial->profiled.count]);
}

title member_title(const group_member *member)
{
    const cm_subject *it = &member->subject;
    title title;
    if (it->is_point)
        (void)snprintf(title.text, sizeof title.text, "%s,%s,%s", REAL(it->point.x),
                       REAL(it->point.y), REAL(it->point.z));
    else if (member->label)
        (void)snprintf(title.text, sizeof title.text, "%s (" SURFACE ")", member->label,
                       SURFACE_OF(it->at));
    else
        (void)snprintf(title.text, sizeof title.text, SURFACE, SURFACE_OF(it->at));
    return title;
}

bool same_member(const group_member *a, const group_member *b)
{
    return !a->subject.is_point && !b->subject.is_point &&
           surface_key(a->subject.at) == surface_key(b->subject.at);
}

/* ---- Ways ---- */

static cm_status take_router(trial *trial, const cm_walker *walker)
{
    if (trial->router && trial->routed == walker)
        return CM_OK;
    cm_router_free(trial->router);
    trial->router = NULL;
    trial->routed = walker;
    return cm_router_new(trial->bare, walker, &trial->router, trial->error);
}

/* An end that cannot be stood on is no error here: there is no route. */
static cm_status measure(trial *trial, cm_surface from, cm_surface to, double *cost, bool *stands)
{
    const cm_route *route;
    cm_status status = cm_router_measure(trial->router, from, to, &route, trial->error);
    *stands = status == CM_OK;
    *cost = *stands && route->reason == CM_REASON_VALID ? route->cost : INFINITY;
    return status == CM_INVALID && trial->error->reason != CM_REASON_VALID ? CM_OK : status;
}

/* Both lists are in the same order. */
static void pick_cheapest(const member_list *area, const cm_reach *places, size_t count,
                          pair_route *pair)
{
    const group_member *member = area->members.items, *end = member + area->members.count;
    for (size_t i = 0; i < count && member < end; i++) {
        while (member < end && surface_key(member->subject.at) < surface_key(places[i].at))
            member++;
        if (member < end && surface_key(member->subject.at) == surface_key(places[i].at) &&
            places[i].cost < pair->cost) {
            pair->to = member;
            pair->cost = places[i].cost;
        }
    }
}

static cm_status route_to_area(trial *trial, const member_list *area, pair_route *pair)
{
    static const double allowances[] = {32, 128, 512, INFINITY}; /* most goals are near */
    for (size_t i = 0; i < COUNT_OF(allowances) && !pair->to; i++) {
        const cm_reach *places;
        size_t count;
        TRY(cm_router_range(trial->router, pair->from->subject.at, allowances[i], &places, &count,
                            trial->error));
        pick_cheapest(area, places, count, pair);
    }
    return CM_OK;
}

cm_status find_pair_route(trial *trial, const group_member *from, const member_list *goal,
                          const group_member *to, pair_route *pair)
{
    cm_surface start = from->subject.at;
    double nothing;
    bool stands;
    *pair = (struct pair_route){from, to, INFINITY, ": the walker cannot stand at the start"};
    if (from->subject.is_point || (to && to->subject.is_point))
        return fail(trial->error, CM_INVALID, "a route cannot start or end at a point in space");
    TRY(take_router(trial, from->subject.walker));
    TRY(measure(trial, start, start, &nothing, &stands));
    if (!stands)
        return CM_OK;
    TRY(to ? measure(trial, start, to->subject.at, &pair->cost, &stands)
           : route_to_area(trial, goal, pair));
    pair->why_not = stands ? "" : ": the walker cannot stand at the end";
    return CM_OK;
}
