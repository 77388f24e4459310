#include "sight/viewpoints.h"
#include "sight/look.h"

#include <stdlib.h>

static bool add_viewpoint(viewpoints *viewpoints, const cm_map *map, cm_surface at,
                          cm_surface place)
{
    if (viewpoint_on(viewpoints, at) != NO_VIEWPOINT)
        return true;
    viewpoint added = {at, surface_key(at) == surface_key(place),
                       column_key(place.x / GROUP_SIDE, place.z / GROUP_SIDE),
                       .y = surface_position(map, at).y};
    return keymap_put(&viewpoints->numbers, surface_key(at), viewpoints->list.count) &&
           vec_push(&viewpoints->list, added);
}

bool viewpoints_add(viewpoints *viewpoints, const cm_map *map, cm_surface at)
{
    return add_viewpoint(viewpoints, map, at, at);
}

static bool add_leans(viewpoints *viewpoints, const cm_map *map, const cm_walker *walker)
{
    for (size_t i = 0, places = viewpoints->list.count; i < places; i++) {
        find_leans(map, walker, viewpoints->list.items[i].at, viewpoints->list.items[i].leans);
        viewpoint place = viewpoints->list.items[i];
        for (int side = 0; side < 4; side++)
            if (place.leans[side].layer >= 0 &&
                !add_viewpoint(viewpoints, map, place.leans[side], place.at))
                return false;
    }
    return true;
}

static int compare_viewpoints(const void *first, const void *second)
{
    const viewpoint *a = first, *b = second;
    return a->square != b->square ? ORDER(a->square, b->square) : ORDER(a->y, b->y);
}

static bool add_group(viewpoints *viewpoints, const cm_map *map, placed_subject *body, size_t first,
                      size_t count)
{
    viewpoint *members = viewpoints->list.items + first;
    figure *figures = viewpoints->figures + first;
    size_t places = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].is_place) {
            viewpoint place = members[i];
            members[i] = members[places];
            members[places++] = place;
        }
    for (size_t i = 0; i < count; i++)
        if (!keymap_put(&viewpoints->numbers, surface_key(members[i].at), first + i) ||
            !stand_figure(map, body, members[i].at, &viewpoints->arena, &figures[i]))
            return false;
    viewpoint_group group = {.all = group_of(figures, count)};
    if (places)
        group.places = places < count ? group_of(figures, places) : group.all;
    return vec_push(&viewpoints->groups, group);
}

bool viewpoints_arrange(viewpoints *viewpoints, const cm_map *map, placed_subject *body, bool peeks)
{
    if (peeks && !add_leans(viewpoints, map, &body->walker))
        return false;
    vec_sort(&viewpoints->list, compare_viewpoints);
    viewpoint *all = viewpoints->list.items;
    size_t count = viewpoints->list.count;
    if (!(viewpoints->figures = arena_zeroed(&viewpoints->arena, count, sizeof(figure))))
        return false;
    for (size_t first = 0, end = 1; end <= count; end++)
        if (end == count || all[end].square != all[first].square ||
            all[end].y >= all[end - 1].y + GROUP_STEP) {
            if (!add_group(viewpoints, map, body, first, end - first))
                return false;
            first = end;
        }
    for (size_t i = 0; peeks && i < count; i++)
        for (int side = 0; all[i].is_place && side < 4; side++)
            all[i].beside[side] = viewpoint_on(viewpoints, all[i].leans[side]);
    return true;
}

void viewpoints_free(viewpoints *viewpoints)
{
    cm_free(viewpoints->list.items);
    cm_free(viewpoints->groups.items);
    keymap_free(&viewpoints->numbers);
    arena_free(&viewpoints->arena);
}
