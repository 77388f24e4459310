#include "check/airspaces.h"

enum {
    BYTES_A_PLACE = 64 /* about */
};

airspaces airspaces_for(mover *mover)
{
    const cm_map *map = mover->map;
    airspaces made = {mover, .count = THE_SKY + 1};
    const cm_aperture *door;
    if (!(mover->modes & FLYING))
        return made;
    double highest = store_highest(&map->store);
    for (pieces all = pieces_kept_in(map, map_region(map), PANEL_PIECES); next_piece(&all);)
        highest = fmax(highest, all.found.top);
    for (size_t i = 0; (door = cm_map_aperture(map, i)); i++)
        highest = fmax(highest, door_box(door).high);
    made.has_sky = highest + SLACK < air_level_height(mover->cell, mover->air.top);
    return made;
}

/* False when memory runs out. */
static bool check_sky(airspaces *air, cm_surface at, bool *is_open)
{
    mover *mover = air->mover;
    stride spot = stride_between(mover, at, at);
    if (!mover_gather_round(mover, at.x, at.z) || !mover_gather_pieces(mover, spot.region) ||
        !list_obstructions(mover, &spot, air_height(at), INFINITY))
        return false;
    *is_open = air->has_sky && !mover->obstructions.count;
    return true;
}

/* Adds a place to the flood, unless it has a number already. Sets `*in_sky` if it shows that the
 * flood is of the sky. False when memory runs out. */
static bool reach_place(airspaces *air, cm_surface at, bool *in_sky)
{
    size_t number = keymap_get(&air->numbers, surface_key(at));
    *in_sky = number == THE_SKY;
    if (number != KEYMAP_ABSENT)
        return true;
    return check_sky(air, at, in_sky) &&
           (*in_sky ||
            (vec_push(&air->flood, at) && keymap_put(&air->numbers, surface_key(at), air->count)));
}

cm_status airspace_of(airspaces *air, cm_surface at, size_t *number, cm_error *error)
{
    bool in_sky;
    if ((*number = keymap_get(&air->numbers, surface_key(at))) != KEYMAP_ABSENT)
        return CM_OK;
    air->flood.count = 0;
    bool room = reach_place(air, at, &in_sky);
    for (size_t next = 0; room && !in_sky && next < air->flood.count; next++) {
        TRY(memory_check((uint64_t)air->numbers.count * BYTES_A_PLACE,
                         air->mover->map->memory_limit, "the air to be checked", error));
        room = steps_from(air->mover, air->flood.items[next], &air->steps);
        for (size_t i = 0; room && !in_sky && i < air->steps.count; i++)
            room = !is_air(air->steps.items[i].to) ||
                   reach_place(air, air->steps.items[i].to, &in_sky);
    }
    for (size_t i = 0; room && in_sky && i < air->flood.count; i++)
        room = keymap_put(&air->numbers, surface_key(air->flood.items[i]), THE_SKY);
    if (!room)
        return fail_memory(error);
    *number = in_sky ? THE_SKY : air->count++;
    return CM_OK;
}

void airspaces_free(airspaces *air)
{
    keymap_free(&air->numbers);
    cm_free(air->flood.items);
    cm_free(air->steps.items);
}
