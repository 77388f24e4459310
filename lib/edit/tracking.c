#include "edit/tracking.h"
#include "base/hash.h"

#include <stdlib.h>

/* The lowest bits tell which list a key is for. */
static uint64_t link_key(const char *name)
{
    return hash_text(0, name) >> 3 << 2;
}

static uint64_t door_key(const char *name)
{
    return link_key(name) | 1;
}

static uint64_t doorway_key(const cm_aperture *door, int32_t x, int32_t z)
{
    return hash_add(hash_text(0, door->name), column_key(x, z)) >> 3 << 2 | 2;
}

bool track_link(fittings *fittings, const cm_map *map, const cm_link *link)
{
    size_t place = keymap_get(&fittings->places, link_key(link->name));
    if (place != KEYMAP_ABSENT && fittings->links.items[place].name)
        return true;
    return vec_push(&fittings->links, (tracked_link){link->name, link_way_is_open(map, link),
                                                     link_end_is_open(map, link->from),
                                                     link_end_is_open(map, link->to)}) &&
           keymap_put(&fittings->places, link_key(link->name), fittings->links.count - 1);
}

void untrack_link(fittings *fittings, const char *name)
{
    size_t place = keymap_get(&fittings->places, link_key(name));
    if (place != KEYMAP_ABSENT)
        fittings->links.items[place].name = NULL;
}

bool track_door(fittings *fittings, const cm_map *map, const cm_aperture *door)
{
    size_t place = keymap_get(&fittings->places, door_key(door->name));
    if (place != KEYMAP_ABSENT && fittings->doors.items[place].name)
        return true;
    return vec_push(&fittings->doors, (tracked_door){door->name, door_is_attached(map, door),
                                                     fittings->doorways.count}) &&
           keymap_put(&fittings->places, door_key(door->name), fittings->doors.count - 1);
}

void untrack_door(fittings *fittings, const char *name)
{
    size_t place = keymap_get(&fittings->places, door_key(name));
    if (place != KEYMAP_ABSENT)
        fittings->doors.items[place].name = NULL;
}

/* The door must be watched. Those from before it was last declared do not count. */
static size_t find_doorway(const fittings *fittings, const cm_aperture *door, int32_t x, int32_t z)
{
    size_t place = keymap_get(&fittings->places, doorway_key(door, x, z));
    size_t owner = keymap_get(&fittings->places, door_key(door->name));
    return place >= fittings->doors.items[owner].first_doorway ? place : KEYMAP_ABSENT;
}

doorway doorway_of(const fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                   int32_t z)
{
    size_t place = find_doorway(fittings, door, x, z);
    if (place != KEYMAP_ABSENT)
        return fittings->doorways.items[place];
    stack stack = map_column(map, x, z);
    span open = open_span(map, stack, (span){door->y, door->y + door->height});
    double sill = sill_at(map, stack, door->y);
    return (doorway){sill, sill, open.high - open.low};
}

doorway *track_doorway(fittings *fittings, const cm_map *map, const cm_aperture *door, int32_t x,
                       int32_t z)
{
    size_t place = find_doorway(fittings, door, x, z);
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
