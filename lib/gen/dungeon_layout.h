/* The floor plan of a dungeon. The map is cut into a grid of sectors with one room in each, as in
 * Rogue. A random spanning tree and a few loops join them, by corridors that cross the strips
 * between sectors. Arrays of two are indexed by axis: x, then z. */
#ifndef GEN_DUNGEON_LAYOUT_H
#define GEN_DUNGEON_LAYOUT_H

#include "gen/random.h"
#include "gen/recipe.h"

#define LOWEST_FLOOR 2.0F
#define DOOR_HEIGHT 2.25F

enum {
    SMALLEST_ROOM = 4
};

typedef struct dungeon_settings {
    int32_t room_size, corridor_width, levels;
    double level_height, headroom;
    double loops, doors, closed, pillars, pools, debris;
    named_material walls, floor, corridors, ceiling, rock;
    bool roofed, in_rock; /* `ceiling` and `rock` are not "none" */
} dungeon_settings;

typedef enum tile_kind {
    TILE_ROCK,
    TILE_WALL, /* or pillar */
    TILE_ROOM,
    TILE_DEBRIS,
    TILE_POOL,
    TILE_CORRIDOR,
    TILE_DOORWAY
} tile_kind;

typedef struct dungeon_room {
    int32_t start[2], size[2]; /* of the box that holds it */
    int32_t level;
    uint8_t exits; /* a bit for each cm_side with a corridor */
    uint8_t loops; /* those of them that every room can be reached without */
    bool reached;  /* by the search from the entrance */
    bool junction; /* only a meeting of corridors */
} dungeon_room;

typedef struct dungeon {
    land *land; /* the cells hold the floors' heights */
    const dungeon_settings *settings;
    rng rng;
    int32_t sectors[2];
    dungeon_room *rooms; /* by z and then x */
    uint8_t *tiles;      /* a tile_kind for each cell */
    const dungeon_room *entrance, *goal;
} dungeon;

static inline uint8_t *dungeon_tile(const dungeon *dungeon, int32_t x, int32_t z)
{
    return &dungeon->tiles[land_at(dungeon->land, x, z) - dungeon->land->cells];
}

static inline float level_floor(const dungeon *dungeon, int32_t level)
{
    return (float)(LOWEST_FLOOR + level * dungeon->settings->level_height);
}

/* Places the rooms, digs them and their corridors out of the tiles, and records the doors. */
cm_status dungeon_lay_out(dungeon *dungeon, cm_error *error);

#endif
