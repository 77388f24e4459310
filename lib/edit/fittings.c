#include "edit/fittings.h"
#include "base/hash.h"

#include <stdlib.h>

static uint64_t link_key(const char *name)
{
    return hash_text(0, name) >> 1;
}

static uint64_t door_key(const cm_aperture *door)
{
    uint64_t y, height, key = hash_text(1, door->name);
    memcpy(&y, &door->y, sizeof y);
    memcpy(&height, &door->height, sizeof height);
    key = hash_add(hash_add(key, y), height);
    key = hash_add(key, column_key(door->region.x, door->region.z));
    return hash_add(key, column_key(door->region.width, door->region.height)) >> 1;
}

static uint64_t doorway_key(const cm_aperture *door, int32_t x, int32_t z)
{
    return hash_add(door_key(door), column_key(x, z)) >> 1;
}

bool is_same_door(const cm_aperture *a, const cm_aperture *b)
{
    return door_key(a) == door_key(b);
}

bool watch_link(fittings *fittings, const cm_map *map, const cm_link *link)
{
    size_t place = keymap_get(&fittings->places, link_key(link->name));
    if (place != KEYMAP_ABSENT && fittings->links.items[place].name)
        return true;
    return vec_push(&fittings->links, (watched_link){link->name, link_way_is_open(map, link),
                                                     link_end_is_open(map, link->from),
                                                     link_end_is_open(map, link->to)}) &&
           keymap_put(&fittings->places, link_key(link->name), fittings->links.count - 1);
}

void unwatch_link(fittings *fittings, const char *name)
{
    size_t place = keymap_get(&fittings->places, link_key(name));
    if (place != KEYMAP_ABSENT)
        fittings->links.items[place].name = NULL;
}

bool watch_door(fittings *fittings, const cm_map *map, const cm_aperture *door)
{
    return keymap_get(&fittings->places, door_key(door)) != KEYMAP_ABSENT ||
           (vec_push(&fittings->doors, (watched_door){door, door_is_attached(map, door)}) &&
            keymap_put(&fittings->places, door_key(door), fittings->doors.count - 1));
}

doorway doorway_of(const fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                   int32_t z)
{
    size_t place = keymap_get(&fittings->places, doorway_key(door, x, z));
    if (place != KEYMAP_ABSENT)
        return fittings->doorways.items[place];
    stack stack = map_column(map, x, z);
    span open = open_span(map, stack, (span){door->y, door->y + door->height});
    double sill = sill_at(map, stack, door->y);
    return (doorway){sill, sill, open.high - open.low};
}

doorway *watch_doorway(fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                       int32_t z)
{
    size_t place = keymap_get(&fittings->places, doorway_key(door, x, z));
    if (place == KEYMAP_ABSENT) {
        place = fittings->doorways.count;
        doorway found = doorway_of(fittings, map, door, x, z);
        if (!vec_push(&fittings->doorways, found) ||
            !keymap_put(&fittings->places, doorway_key(door, x, z), place))
            return NULL;
    }
    return &fittings->doorways.items[place];
}

void fittings_free(fittings *fittings)
{
    free(fittings->links.items);
    free(fittings->doors.items);
    free(fittings->doorways.items);
    keymap_free(&fittings->places);
    *fittings = (struct fittings){0};
}
