#include "sight/lookouts.h"
#include "sight/look.h"

#include <stdlib.h>

static bool add_lookout(lookouts *lookouts, const cm_map *map, cm_surface at, cm_surface place)
{
    if (lookout_on(lookouts, at) != NO_LOOKOUT)
        return true;
    lookout added = {at, surface_key(at) == surface_key(place),
                     column_key(place.x / GROUP_SIDE, place.z / GROUP_SIDE),
                     .y = surface_position(map, at).y};
    return keymap_put(&lookouts->numbers, surface_key(at), lookouts->list.count) &&
           vec_push(&lookouts->list, added);
}

bool lookouts_add(lookouts *lookouts, const cm_map *map, cm_surface at)
{
    return add_lookout(lookouts, map, at, at);
}

static bool add_leans(lookouts *lookouts, const cm_map *map, const cm_walker *walker)
{
    for (size_t i = 0, places = lookouts->list.count; i < places; i++) {
        find_leans(map, walker, lookouts->list.items[i].at, lookouts->list.items[i].leans);
        lookout place = lookouts->list.items[i];
        for (int side = 0; side < 4; side++)
            if (place.leans[side].layer >= 0 &&
                !add_lookout(lookouts, map, place.leans[side], place.at))
                return false;
    }
    return true;
}

static int compare_lookouts(const void *first, const void *second)
{
    const lookout *a = first, *b = second;
    return a->square != b->square ? ORDER(a->square, b->square) : ORDER(a->y, b->y);
}

static bool add_group(lookouts *lookouts, const cm_map *map, placed_subject *body, size_t first,
                      size_t count)
{
    lookout *members = lookouts->list.items + first;
    figure *figures = lookouts->figures + first;
    size_t places = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].is_place) {
            lookout place = members[i];
            members[i] = members[places];
            members[places++] = place;
        }
    for (size_t i = 0; i < count; i++)
        if (!keymap_put(&lookouts->numbers, surface_key(members[i].at), first + i) ||
            !stand_figure(map, body, members[i].at, &lookouts->arena, &figures[i]))
            return false;
    lookout_group group = {.all = group_of(figures, count)};
    if (places)
        group.places = places < count ? group_of(figures, places) : group.all;
    return vec_push(&lookouts->groups, group);
}

bool lookouts_arrange(lookouts *lookouts, const cm_map *map, placed_subject *body, bool peeks)
{
    if (peeks && !add_leans(lookouts, map, &body->walker))
        return false;
    vec_sort(&lookouts->list, compare_lookouts);
    lookout *all = lookouts->list.items;
    size_t count = lookouts->list.count;
    if (!(lookouts->figures = arena_zeroed(&lookouts->arena, count, sizeof(figure))))
        return false;
    for (size_t first = 0, end = 1; end <= count; end++)
        if (end == count || all[end].square != all[first].square ||
            all[end].y >= all[end - 1].y + GROUP_STEP) {
            if (!add_group(lookouts, map, body, first, end - first))
                return false;
            first = end;
        }
    for (size_t i = 0; peeks && i < count; i++)
        for (int side = 0; all[i].is_place && side < 4; side++)
            all[i].beside[side] = lookout_on(lookouts, all[i].leans[side]);
    return true;
}

void lookouts_free(lookouts *lookouts)
{
    free(lookouts->list.items);
    free(lookouts->groups.items);
    keymap_free(&lookouts->numbers);
    arena_free(&lookouts->arena);
}
