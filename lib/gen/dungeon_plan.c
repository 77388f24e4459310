/* Where a dungeon's rooms are, how high they lie, and which are joined. */
#include "gen/stage_dungeon.h"

#include "route/heap.h"

#include <stdlib.h>

#define JUNCTION_CHANCE 0.15

enum {
    SECTOR_MARGIN = 2 /* columns between a sector and a strip: one for a door and one for a ramp */
};

static int32_t gap_width(const dungeon *dungeon)
{
    return dungeon->settings->corridor_width + 2 * SECTOR_MARGIN;
}

/* The map's side, less its outer walls, as if a gap came before the first sector too. */
static int32_t length_to_share(const dungeon *dungeon, int axis)
{
    return (axis ? dungeon->land->height : dungeon->land->width) - 2 + gap_width(dungeon);
}

int32_t dungeon_strip(const dungeon *dungeon, int axis, int32_t sector)
{
    int64_t shared = (int64_t)length_to_share(dungeon, axis) * sector / dungeon->sectors[axis];
    return (int32_t)shared + 1 - gap_width(dungeon) + SECTOR_MARGIN;
}

static cm_status count_sectors(dungeon *dungeon, cm_error *error)
{
    int32_t least = SMALLEST_ROOM + gap_width(dungeon), fit[2];
    int32_t most = dungeon->settings->room_size + gap_width(dungeon);
    for (int axis = 0; axis < 2; axis++) {
        int32_t length = length_to_share(dungeon, axis);
        fit[axis] = length / least;
        dungeon->sectors[axis] = MIN(fit[axis], MAX(2, (length + most - 1) / most));
    }
    if (room_count(dungeon) >= 2)
        return CM_OK;
    return fail(error, CM_REFUSED,
                "a map of %dx%d is too small: two rooms and a corridor need %dx%d",
                dungeon->land->width, dungeon->land->height,
                2 * SMALLEST_ROOM + gap_width(dungeon) + 2, SMALLEST_ROOM + 2);
}

/* NULL at the edge. */
static dungeon_room *room_beside(const dungeon *dungeon, const dungeon_room *room, int side)
{
    int32_t index = (int32_t)(room - dungeon->rooms);
    int32_t x = index % dungeon->sectors[0] + side_dx(side);
    int32_t z = index / dungeon->sectors[0] + side_dz(side);
    bool inside = x >= 0 && z >= 0 && x < dungeon->sectors[0] && z < dungeon->sectors[1];
    return inside ? &dungeon->rooms[z * dungeon->sectors[0] + x] : NULL;
}

static void join(const dungeon *dungeon, dungeon_room *from, int side, bool loop)
{
    dungeon_room *to = room_beside(dungeon, from, side);
    from->exits |= (uint8_t)(1 << side);
    to->exits |= (uint8_t)(1 << side_opposite(side));
    from->loops |= (uint8_t)(loop << side);
    to->loops |= (uint8_t)(loop << side_opposite(side));
}

static bool push_exits(dungeon *dungeon, const dungeon_room *room, heap *frontier)
{
    for (int side = 0; side < 4; side++)
        if (room_beside(dungeon, room, side) &&
            !heap_push(frontier, (float)hash_fraction(rng_next(&dungeon->rng)),
                       (uint32_t)(room - dungeon->rooms) * 4 + (uint32_t)side))
            return false;
    return true;
}

/* Prim's method, with weights left to chance. */
static bool join_as_tree(dungeon *dungeon)
{
    heap frontier = {0};
    bool fits = push_exits(dungeon, dungeon->rooms, &frontier);
    while (fits && frontier.count) {
        uint32_t entry = heap_pop(&frontier).item;
        int side = (int)(entry % 4);
        dungeon_room *from = &dungeon->rooms[entry / 4], *to = room_beside(dungeon, from, side);
        if (to->exits)
            continue;
        join(dungeon, from, side, false);
        fits = push_exits(dungeon, to, &frontier);
    }
    free(frontier.items);
    return fits;
}

/* Takes exactly its share, rounded up, of the pairs of neighbours that the tree left apart. */
static void add_loops(dungeon *dungeon)
{
    int32_t left = (dungeon->sectors[0] - 1) * (dungeon->sectors[1] - 1);
    double wanted = dungeon->settings->loops * left;
    for (dungeon_room *room = dungeon->rooms; left; room++)
        for (int side = CM_EAST; side <= CM_SOUTH; side++) {
            if (room->exits >> side & 1 || !room_beside(dungeon, room, side))
                continue;
            if (rng_between(&dungeon->rng, 0, --left) < wanted) {
                join(dungeon, room, side, true);
                wanted--;
            }
        }
}

/* The entrance is at the map's edge, and the goal as many corridors from it as any room is. */
static bool choose_ends(dungeon *dungeon)
{
    uint32_t *queue = arena_zeroed(dungeon->land->arena, room_count(dungeon), sizeof *queue);
    if (!queue)
        return false;
    queue[0] =
        (uint32_t)(rng_between(&dungeon->rng, 0, dungeon->sectors[1] - 1) * dungeon->sectors[0]);
    dungeon->entrance = &dungeon->rooms[queue[0]];
    for (size_t next = 0, count = 1; next < count; next++) {
        const dungeon_room *from = dungeon->goal = &dungeon->rooms[queue[next]];
        for (int side = 0; side < 4; side++) {
            dungeon_room *to = from->exits >> side & 1 ? room_beside(dungeon, from, side) : NULL;
            if (to && !to->steps && to != dungeon->entrance) {
                to->steps = from->steps + 1;
                queue[count++] = (uint32_t)(to - dungeon->rooms);
            }
        }
    }
    return true;
}

/* Within one level of the rooms to the north and west, which are within two of each other. */
static int32_t choose_level(dungeon *dungeon, const dungeon_room *own)
{
    int32_t least = 0, most = dungeon->settings->levels - 1;
    for (int side = CM_NORTH; side <= CM_WEST; side += CM_WEST - CM_NORTH) {
        const dungeon_room *other = room_beside(dungeon, own, side);
        least = other ? MAX(least, other->level - 1) : least;
        most = other ? MIN(most, other->level + 1) : most;
    }
    return rng_between(&dungeon->rng, least, most);
}

static void place_along(dungeon *dungeon, dungeon_room *room, int axis, int32_t sector)
{
    int32_t corridor = dungeon->settings->corridor_width;
    int32_t first = dungeon_strip(dungeon, axis, sector) + corridor + SECTOR_MARGIN;
    int32_t space = dungeon_strip(dungeon, axis, sector + 1) - SECTOR_MARGIN - first;
    int32_t most = MIN(space, dungeon->settings->room_size);
    int32_t size = rng_between(&dungeon->rng, MAX(SMALLEST_ROOM, most / 2), most);
    int32_t larger = rng_between(&dungeon->rng, size, most);
    room->size[axis] = room->junction ? corridor : room == dungeon->goal ? most : larger;
    room->start[axis] = first + rng_between(&dungeon->rng, 0, space - room->size[axis]);
}

static void place_room(dungeon *dungeon, int32_t index)
{
    dungeon_room *room = &dungeon->rooms[index];
    bool leads_on = room->exits & (room->exits - 1);
    room->junction = leads_on && room != dungeon->entrance && room != dungeon->goal &&
                     rng_chance(&dungeon->rng, JUNCTION_CHANCE);
    room->level = choose_level(dungeon, room);
    place_along(dungeon, room, 0, index % dungeon->sectors[0]);
    place_along(dungeon, room, 1, index / dungeon->sectors[0]);
}

cm_status dungeon_plan(dungeon *dungeon, cm_error *error)
{
    TRY(count_sectors(dungeon, error));
    dungeon->rooms = arena_zeroed(dungeon->land->arena, room_count(dungeon), sizeof(dungeon_room));
    if (!dungeon->rooms || !join_as_tree(dungeon))
        return fail_memory(error);
    add_loops(dungeon);
    if (!choose_ends(dungeon))
        return fail_memory(error);
    for (size_t i = 0; i < room_count(dungeon); i++)
        place_room(dungeon, (int32_t)i);
    return CM_OK;
}
