#include "check/expect_members.h"
#include "map/place.h"
#include "map/zone.h"
#include "route/step.h"

/* `own` with the expectation's profile, if it has one, laid over it. */
static cm_status apply_profile(group_resolver *resolver, const cm_walker *own,
                               const cm_walker **walker)
{
    const profile_text *profile = &resolver->expected->profile;
    *walker = own;
    if (!profile->text)
        return CM_OK;
    if (!vec_reserve(&resolver->profiled, 1))
        return fail_memory(resolver->error);
    cm_walker **made = &resolver->profiled.items[resolver->profiled.count];
    TRY(cm_map_parse_walker(resolver->map, profile->text, profile->size, "profile", own, made,
                            resolver->error));
    resolver->profiled.count++;
    *walker = *made;
    return CM_OK;
}

/* Adds a member to the latest group. */
static cm_status add_subject(group_resolver *resolver, cm_subject subject, const char *label)
{
    subject.struct_size = sizeof subject;
    subject.walker = resolver->walker;
    if (subject.unit)
        TRY(apply_profile(resolver, cm_token_walker(cm_map_find_token(resolver->map, subject.unit)),
                          &subject.walker));
    member_list *list = &resolver->groups.items[resolver->groups.count - 1];
    group_member added = {subject, label};
    return vec_push(&list->members, added) ? CM_OK : fail_memory(resolver->error);
}

static cm_status add_place(group_resolver *resolver, const char *text)
{
    cm_subject subject = {.struct_size = sizeof subject};
    TRY(cm_map_subject(resolver->map, text, NULL, &subject, resolver->error));
    return add_subject(resolver, subject, strchr(text, ',') ? subject.unit : text);
}

/* Of one team, or of all for NULL. */
static cm_status add_spawns(group_resolver *resolver, const char *team)
{
    const cm_spawn *spawn;
    for (size_t i = 0; (spawn = cm_map_spawn(resolver->map, i)); i++) {
        cm_subject subject = {0};
        if (team && !same_text(spawn->team, team))
            continue;
        TRY(place_locate(resolver->map, &(place){PLACE_SPAWN, .index = spawn->number}, CM_INVALID,
                         &subject.at, resolver->error));
        TRY(add_subject(resolver, subject, spawn->label));
    }
    return CM_OK;
}

static cm_status add_team(group_resolver *resolver, const char *team)
{
    const cm_token *token;
    TRY(add_spawns(resolver, team));
    for (size_t i = 0; (token = cm_map_token(resolver->map, i)); i++)
        if (token->kind == CM_TOKEN_UNIT && same_text(token->team, team))
            TRY(add_place(resolver, token->label));
    return CM_OK;
}

static cm_status add_towns(group_resolver *resolver)
{
    const cm_town *town;
    for (size_t i = 0; (town = cm_map_town(resolver->map, i)); i++)
        TRY(add_place(resolver, town->label));
    return CM_OK;
}

static cm_status add_surfaces(group_resolver *resolver, mover *mover, cm_region region,
                              const cm_zone *zone)
{
    const cm_map *map = mover->map;
    stance stance;
    fault fault;
    for (store_cursor w = cursor_over(&map->store, region_overlap(region, map_region(map)));
         cursor_next(&w);) {
        if (!mover_gather_round(mover, w.x, w.z))
            return fail_memory(resolver->error);
        for (size_t i = 0; i < w.stack.count; i++) {
            cm_subject subject = {.at = {w.x, w.z, (int32_t)i}};
            if ((!zone || zone_holds(zone, w.x, w.z, face_centre(w.stack.layers[i].top))) &&
                stance_take(mover, subject.at, &stance, &fault))
                TRY(add_subject(resolver, subject, NULL));
        }
    }
    return CM_OK;
}

static cm_status add_area(group_resolver *resolver, cm_region region, const cm_zone *zone)
{
    mover mover;
    cm_status status = mover_init(&mover, resolver->bare, resolver->walker, resolver->error);
    if (status == CM_OK)
        status = add_surfaces(resolver, &mover, region, zone);
    mover_free(&mover);
    return status;
}

static cm_status add_zone(group_resolver *resolver, const char *name)
{
    const cm_zone *zone = cm_map_find_zone(resolver->map, name);
    guess guess = {.typed = name};
    if (zone)
        return add_area(resolver, zone_extent(zone), zone);
    for (size_t i = 0; (zone = cm_map_zone(resolver->map, i)); i++)
        guess_offer(&guess, zone->name);
    return fail(resolver->error, CM_INVALID, "there is no zone '%s'%s", name, guess_hint(&guess));
}

static cm_status add_members(group_resolver *resolver, const group_spec *group)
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

cm_status resolve_groups(group_resolver *resolver)
{
    const expectation *expected = resolver->expected;
    size_t sources = expected->from.count;
    TRY(apply_profile(resolver, resolver->walker, &resolver->walker));
    for (size_t i = 0; i < sources + expected->to.count; i++) {
        const group_spec *group =
            i < sources ? &expected->from.items[i] : &expected->to.items[i - sources];
        if (!vec_push(&resolver->groups, (member_list){.group = group}))
            return fail_memory(resolver->error);
        TRY(add_members(resolver, group));
        if (!resolver->groups.items[i].members.count)
            return fail(resolver->error, CM_INVALID, "'%s' has %s", group->text,
                        group_is_area(group) ? "nowhere for the walker to stand"
                                             : "no members on this map");
    }
    return CM_OK;
}

void group_resolver_free(group_resolver *resolver)
{
    for (size_t i = 0; i < resolver->groups.count; i++)
        cm_free(resolver->groups.items[i].members.items);
    for (size_t i = 0; i < resolver->profiled.count; i++)
        cm_walker_free(resolver->profiled.items[i]);
    cm_free(resolver->groups.items);
    cm_free((void *)resolver->profiled.items);
}
