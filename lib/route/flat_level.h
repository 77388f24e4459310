/* One level floor of a map, as a uniform grid. A column is plain if the walker can reach just one
 * surface there, which has the level's height and cost and no hazard. It is rough if the walker may
 * reach any other: rubble, a crater, a stair and the floor above. So is one beside a piece. Taking
 * rough columns as plain can only shorten routes, so a cheapest route that then keeps clear of them
 * is truly the cheapest. */
#ifndef ROUTE_FLAT_LEVEL_H
#define ROUTE_FLAT_LEVEL_H

#include "route/step.h"

typedef enum grid_status {
    GRID_DONE,
    GRID_UNSUITED,
    GRID_NO_MEMORY
} grid_status;

typedef struct grid_point {
    int32_t x, z;
} grid_point;

typedef VEC(grid_point) grid_point_list;

enum {
    MOST_LEVEL_SIDE = 8192, /* columns */
    FLOOR_ROUGH = 254,
    FLOOR_CLOSED = 255
};

typedef struct flat_level {
    int32_t width, height;
    float y;
    double cell, multiplier;
    double halves[2]; /* stance_half_length to a side, and to a corner */
    uint8_t *floors;  /* in rows: a plain column's layer, FLOOR_ROUGH or FLOOR_CLOSED */
    size_t rough_count;
} flat_level;

static inline uint8_t *floor_at(const flat_level *level, int32_t x, int32_t z)
{
    return &level->floors[(ptrdiff_t)z * level->width + x];
}

/* Its layer may be FLOOR_ROUGH or FLOOR_CLOSED. */
static inline cm_surface floor_surface(const flat_level *level, grid_point at)
{
    return (cm_surface){at.x, at.z, *floor_at(level, at.x, at.z)};
}

/* Whether a surface is the floor of a plain column. */
static inline bool flat_level_holds(const flat_level *level, cm_surface at)
{
    return at.layer < FLOOR_ROUGH && *floor_at(level, at.x, at.z) == at.layer;
}

/* These take a mover without units. A level is unsuited if much of it is rough, or if any step
 * could cost less than one on it. Free `floors` even after a failure. */

/* Fills a zeroed level with that of `start`. */
grid_status flat_level_scan(flat_level *level, mover *terrain, cm_surface start);
/* Follows a change of terrain, and widens `*changed` to hold each column that may now differ. */
grid_status flat_level_repair(flat_level *level, mover *terrain, cm_region *changed);
/* False when memory runs out. */
bool flat_level_copy(flat_level *copy, const flat_level *level);

#endif
