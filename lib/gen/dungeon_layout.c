#include "gen/dungeon_layout.h"

#include "base/heap.h"

/* ---- Planning ---- */

#define JUNCTION_CHANCE 0.15

enum {
    SECTOR_MARGIN = 2 /* columns between a sector and a strip: one for a door and one for a ramp */
};

static size_t room_count(const dungeon *dungeon)
{
    return (size_t)dungeon->sectors[0] * (size_t)dungeon->sectors[1];
}

static int32_t gap_width(const dungeon *dungeon)
{
    return dungeon->settings->corridor_width + 2 * SECTOR_MARGIN;
}

/* The map's side, less its outer walls, as if a gap came before the first sector too. */
static int32_t length_to_share(const dungeon *dungeon, int axis)
{
    return (axis ? dungeon->land->height : dungeon->land->width) - 2 + gap_width(dungeon);
}

/* Where the strip before a sector starts, along one axis. */
static int32_t strip_start(const dungeon *dungeon, int axis, int32_t sector)
{
    int64_t shared = (int64_t)length_to_share(dungeon, axis) * sector / dungeon->sectors[axis];
    return (int32_t)shared + 1 - gap_width(dungeon) + SECTOR_MARGIN;
}

static cm_status count_sectors(dungeon *dungeon, cm_error *error)
{
    int32_t least = SMALLEST_ROOM + gap_width(dungeon);
    int32_t most = dungeon->settings->room_size + gap_width(dungeon);
    for (int axis = 0; axis < 2; axis++) {
        int32_t length = length_to_share(dungeon, axis);
        dungeon->sectors[axis] = MIN(length / least, MAX(2, (length + most - 1) / most));
    }
    if (room_count(dungeon) >= 2)
        return CM_OK;
    return fail(error, CM_REFUSED,
                "a map of %dx%d is too small: two rooms and a corridor need %dx%d",
                dungeon->land->width, dungeon->land->height,
                2 * SMALLEST_ROOM + gap_width(dungeon) + 2, SMALLEST_ROOM + 2);
}

static int32_t sector_of(const dungeon *dungeon, const dungeon_room *room, int axis)
{
    int32_t index = (int32_t)(room - dungeon->rooms);
    return axis ? index / dungeon->sectors[0] : index % dungeon->sectors[0];
}

/* NULL at the edge. */
static dungeon_room *room_beside(const dungeon *dungeon, const dungeon_room *room, int side)
{
    int32_t x = sector_of(dungeon, room, 0) + side_dx(side);
    int32_t z = sector_of(dungeon, room, 1) + side_dz(side);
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

/* Prim's method, with random weights. */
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
    cm_free(frontier.items);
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
            if (to && !to->reached && to != dungeon->entrance) {
                to->reached = true;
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

static void place_along(dungeon *dungeon, dungeon_room *room, int axis)
{
    int32_t corridor = dungeon->settings->corridor_width, sector = sector_of(dungeon, room, axis);
    int32_t first = strip_start(dungeon, axis, sector) + corridor + SECTOR_MARGIN;
    int32_t space = strip_start(dungeon, axis, sector + 1) - SECTOR_MARGIN - first;
    int32_t most = MIN(space, dungeon->settings->room_size);
    int32_t size = rng_between(&dungeon->rng, MAX(SMALLEST_ROOM, most / 2), most);
    int32_t larger = rng_between(&dungeon->rng, size, most);
    room->size[axis] = room->junction ? corridor : room == dungeon->goal ? most : larger;
    room->start[axis] = first + rng_between(&dungeon->rng, 0, space - room->size[axis]);
}

static void place_room(dungeon *dungeon, dungeon_room *room)
{
    bool leads_on = room->exits & (room->exits - 1);
    room->junction = leads_on && room != dungeon->entrance && room != dungeon->goal &&
                     rng_chance(&dungeon->rng, JUNCTION_CHANCE);
    room->level = choose_level(dungeon, room);
    place_along(dungeon, room, 0);
    place_along(dungeon, room, 1);
}

static cm_status plan_rooms(dungeon *dungeon, cm_error *error)
{
    TRY(count_sectors(dungeon, error));
    dungeon->rooms = arena_zeroed(dungeon->land->arena, room_count(dungeon), sizeof(dungeon_room));
    if (!dungeon->rooms || !join_as_tree(dungeon))
        return fail_memory(error);
    add_loops(dungeon);
    if (!choose_ends(dungeon))
        return fail_memory(error);
    for (size_t i = 0; i < room_count(dungeon); i++)
        place_room(dungeon, &dungeon->rooms[i]);
    return CM_OK;
}

/* ---- Rooms ---- */

#define DAIS_HEIGHT 0.5F

enum {
    DOOR_HP = 40
};

/* Rooms differ in how their corners are cut off, so the middle of each side is always floor. */
typedef enum room_shape {
    SQUARE,
    OCTAGON,
    ROUND,
    CROSS,
    ELL,
    TEE,
    ROOM_SHAPES
} room_shape;

static void dig(const dungeon *dungeon, int32_t x, int32_t z, tile_kind kind, float floor)
{
    *dungeon_tile(dungeon, x, z) = (uint8_t)kind;
    face_fill(land_at(dungeon->land, x, z)->top, floor);
}

/* The columns between one of a room's and the nearer side of its box. */
static int32_t inset(const dungeon_room *room, int axis, int32_t at)
{
    return MIN(at - room->start[axis], room->start[axis] + room->size[axis] - 1 - at);
}

/* `in` is a column's inset, `cut` the size of the corner, and `corner` which one it is in. */
static bool is_cut_off(room_shape shape, const int32_t in[2], const int32_t cut[2], int corner)
{
    if (in[0] >= cut[0] || in[1] >= cut[1])
        return false;
    double u = (cut[0] - in[0]) / (cut[0] + 0.5), v = (cut[1] - in[1]) / (cut[1] + 0.5);
    switch (shape) {
    case OCTAGON:
        return in[0] + in[1] < MIN(2, MIN(cut[0], cut[1]));
    case ROUND:
        return u * u + v * v > 0.85;
    case CROSS:
        return in[0] < (cut[0] + 1) / 2 && in[1] < (cut[1] + 1) / 2;
    case ELL:
        return corner == 0;
    case TEE:
        return corner < 2;
    default:
        return false;
    }
}

static void dig_room(dungeon *dungeon, const dungeon_room *room)
{
    room_shape shape =
        (room_shape)rng_between(&dungeon->rng, 0, room == dungeon->goal ? CROSS : ROOM_SHAPES - 1);
    int turn = rng_between(&dungeon->rng, 0, 3);
    int32_t kept = MAX(3, dungeon->settings->corridor_width);
    int32_t cut[2] = {(room->size[0] - kept) / 2, (room->size[1] - kept) / 2};
    for (int32_t z = room->start[1]; z < room->start[1] + room->size[1]; z++)
        for (int32_t x = room->start[0]; x < room->start[0] + room->size[0]; x++) {
            int32_t in[2] = {inset(room, 0, x), inset(room, 1, z)};
            bool east = in[0] != x - room->start[0], south = in[1] != z - room->start[1];
            if (!is_cut_off(shape, in, cut, ((south ? 3 - east : east) + turn) % 4))
                dig(dungeon, x, z, room->junction ? TILE_CORRIDOR : TILE_ROOM,
                    level_floor(dungeon, room->level));
        }
}

/* ---- Corridors ---- */

/* A corridor leaves a room along `axis`, jogs sideways in the strip, and goes on to the next. */
typedef struct corridor {
    int axis;
    const dungeon_room *ends[2];
    int32_t lines[2]; /* where it meets each, across the axis */
    int32_t strip;
} corridor;

static cm_region cross_section(const dungeon *dungeon, int axis, int32_t along, int32_t line)
{
    int32_t width = dungeon->settings->corridor_width;
    return axis ? (cm_region){line, along, width, 1} : (cm_region){along, line, 1, width};
}

/* The row of a room that a corridor's end meets. */
static int32_t threshold(const corridor *corridor, int end)
{
    const dungeon_room *room = corridor->ends[end];
    return room->start[corridor->axis] + (end ? 0 : room->size[corridor->axis] - 1);
}

static bool is_dug(const dungeon *dungeon, cm_region section)
{
    return *dungeon_tile(dungeon, section.x, section.z) &&
           *dungeon_tile(dungeon, section.x + section.width - 1, section.z + section.height - 1);
}

/* The place nearest to `wanted` where a corridor's whole width meets the room's floor. */
static int32_t choose_line(const dungeon *dungeon, const corridor *corridor, int end,
                           int32_t wanted)
{
    const dungeon_room *room = corridor->ends[end];
    int axis = corridor->axis;
    int32_t first = room->start[!axis];
    int32_t slack = room->size[!axis] - dungeon->settings->corridor_width,
            middle = first + slack / 2;
    int32_t margin = slack >= 2;
    int32_t line = MAX(first + margin, MIN(wanted, first + slack - margin));
    while (!is_dug(dungeon, cross_section(dungeon, axis, threshold(corridor, end), line)))
        line += ORDER(middle, line);
    return line;
}

/* Its floor runs from `near`, on the west or north side, to `far`. */
static void dig_section(const dungeon *dungeon, int axis, cm_region section, tile_kind kind,
                        float near, float far)
{
    for (int32_t z = section.z; z < section.z + section.height; z++)
        for (int32_t x = section.x; x < section.x + section.width; x++) {
            float *top = land_at(dungeon->land, x, z)->top;
            dig(dungeon, x, z, kind, near);
            top[CM_SE] = top[axis ? CM_SW : CM_NE] = far;
        }
}

/* A ramp on each side of the strip makes half of any change of level. */
static void dig_corridor(const dungeon *dungeon, const corridor *way)
{
    int axis = way->axis;
    int32_t past = way->strip + dungeon->settings->corridor_width;
    float from = level_floor(dungeon, way->ends[0]->level);
    float to = level_floor(dungeon, way->ends[1]->level), landing = (from + to) / 2;
    for (int32_t at = threshold(way, 0) + 1; at < way->strip; at++)
        dig_section(dungeon, axis, cross_section(dungeon, axis, at, way->lines[0]), TILE_CORRIDOR,
                    from, at == way->strip - 1 ? landing : from);
    for (int32_t at = past; at < threshold(way, 1); at++)
        dig_section(dungeon, axis, cross_section(dungeon, axis, at, way->lines[1]), TILE_CORRIDOR,
                    at == past ? landing : to, to);
    cm_region jog = region_union(cross_section(dungeon, axis, way->strip, way->lines[0]),
                                 cross_section(dungeon, axis, past - 1, way->lines[1]));
    dig_section(dungeon, axis, jog, TILE_CORRIDOR, landing, landing);
}

static cm_status add_door(dungeon *dungeon, const corridor *way, int end, bool closed,
                          cm_error *error)
{
    cm_map *map = dungeon->land->map;
    char name[32];
    (void)snprintf(name, sizeof name, "door-%zu", map_record_count(map, RECORD_APERTURE) + 1);
    float floor = level_floor(dungeon, way->ends[end]->level);
    cm_aperture door = {
        .name = name,
        .region = cross_section(dungeon, way->axis, threshold(way, end) + (end ? -1 : 1),
                                way->lines[end]),
        .y = floor,
        .width = dungeon->settings->corridor_width * map->rules->cell,
        .height = DOOR_HEIGHT,
        .closed = closed,
        .hp = DOOR_HP,
    };
    dig_section(dungeon, way->axis, door.region, TILE_DOORWAY, floor, floor);
    return map_add_record(map, RECORD_APERTURE, &door, error);
}

/* Only a loop's door may be closed, and only one of its two, so that nothing is shut away. */
static cm_status add_doors(dungeon *dungeon, const corridor *way, bool loop, cm_error *error)
{
    bool to_close = loop && rng_chance(&dungeon->rng, dungeon->settings->closed);
    for (int end = 0; end < 2; end++)
        if (!way->ends[end]->junction && rng_chance(&dungeon->rng, dungeon->settings->doors)) {
            TRY(add_door(dungeon, way, end, to_close, error));
            to_close = false;
        }
    return CM_OK;
}

static cm_status dig_exit(dungeon *dungeon, const dungeon_room *from, int axis, cm_error *error)
{
    int side = axis ? CM_SOUTH : CM_EAST;
    const dungeon_room *to = room_beside(dungeon, from, side);
    if (!to || !(from->exits >> side & 1))
        return CM_OK;
    corridor way = {
        axis, {from, to}, .strip = strip_start(dungeon, axis, sector_of(dungeon, to, axis))};
    int32_t wanted = from->start[!axis] + rng_between(&dungeon->rng, 0, from->size[!axis] - 1);
    way.lines[1] = choose_line(dungeon, &way, 1, wanted);
    bool straight = rng_chance(&dungeon->rng, 0.5);
    way.lines[0] = choose_line(dungeon, &way, 0, straight ? way.lines[1] : wanted);
    dig_corridor(dungeon, &way);
    return add_doors(dungeon, &way, from->loops >> side & 1, error);
}

/* ---- Furnishing ---- */

/* Whether a column and the eight round it are all of a room's floor, so that it can be walked
 * round. */
static bool stands_free(const dungeon *dungeon, int32_t x, int32_t z)
{
    for (int i = 0; i < 9; i++) {
        tile_kind kind = *dungeon_tile(dungeon, x + i % 3 - 1, z + i / 3 - 1);
        if (kind < TILE_ROOM || kind > TILE_POOL)
            return false;
    }
    return true;
}

/* Pillars stand in pairs, at every other column, and leave the middle clear. */
static bool is_pillar_place(const dungeon_room *room, int32_t x, int32_t z)
{
    int length = room->size[1] > room->size[0];
    int32_t in[2] = {inset(room, 0, x), inset(room, 1, z)};
    return in[!length] == (room->size[!length] > 8 ? 2 : 1) && in[length] % 2 == 1 &&
           2 * in[length] + 2 != room->size[length] && room->size[!length] > 4;
}

static void furnish(dungeon *dungeon, const dungeon_room *room)
{
    const dungeon_settings *settings = dungeon->settings;
    bool is_end = room == dungeon->entrance || room == dungeon->goal;
    bool pillars = rng_chance(&dungeon->rng, settings->pillars);
    bool pool = rng_chance(&dungeon->rng, settings->pools) && !is_end;
    int32_t core = MAX(1 + pillars, MIN(room->size[0], room->size[1]) / 3);
    float floor = level_floor(dungeon, room->level);
    for (int32_t z = room->start[1]; z < room->start[1] + room->size[1]; z++)
        for (int32_t x = room->start[0]; x < room->start[0] + room->size[0]; x++) {
            bool free = stands_free(dungeon, x, z);
            bool central = free && MIN(inset(room, 0, x), inset(room, 1, z)) >= core;
            double wear = (1 + noise_at(dungeon->land->seed, x / 2.5, z / 2.5)) / 2;
            if (free && pillars && is_pillar_place(room, x, z))
                dig(dungeon, x, z, TILE_WALL, floor);
            else if (central && pool)
                dig(dungeon, x, z, TILE_POOL, floor);
            else if (central && room == dungeon->goal)
                dig(dungeon, x, z, TILE_ROOM, floor + DAIS_HEIGHT);
            else if (*dungeon_tile(dungeon, x, z) == TILE_ROOM && wear < settings->debris)
                dig(dungeon, x, z, TILE_DEBRIS, floor);
        }
}

cm_status dungeon_lay_out(dungeon *dungeon, cm_error *error)
{
    TRY(plan_rooms(dungeon, error));
    const dungeon_room *end = dungeon->rooms + room_count(dungeon);
    for (const dungeon_room *room = dungeon->rooms; room < end; room++)
        dig_room(dungeon, room);
    for (const dungeon_room *room = dungeon->rooms; room < end; room++) {
        TRY(dig_exit(dungeon, room, 0, error));
        TRY(dig_exit(dungeon, room, 1, error));
        furnish(dungeon, room);
    }
    return CM_OK;
}
