/* Digging a dungeon's rooms and corridors, and furnishing them. */
#include "gen/stage_dungeon.h"

#include "gen/random.h"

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
    room_shape shape = (enum room_shape)rng_between(
        &dungeon->rng, 0, room == dungeon->goal ? CROSS : ROOM_SHAPES - 1);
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
    int32_t index = (int32_t)(from - dungeon->rooms), across = dungeon->sectors[0];
    if (!(from->exits >> side & 1))
        return CM_OK;
    corridor way = {axis,
                    {from, from + (axis ? across : 1)},
                    .strip =
                        dungeon_strip(dungeon, axis, 1 + (axis ? index / across : index % across))};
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

cm_status dungeon_dig(dungeon *dungeon, cm_error *error)
{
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
