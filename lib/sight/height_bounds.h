/* A conservative height field for fov_sweep.h: each column's terrain, summed up in 16 bytes. It is
 * kept for one window on the map, which moves when it must, and is filled a chunk at a time. Doors,
 * units and zones are added only for the length of one sweep.
 *
 * A piece along a whole side has bounds of its own. Any other counts as filling its column, but
 * stops no ray for sure. */
#ifndef SIGHT_HEIGHT_BOUNDS_H
#define SIGHT_HEIGHT_BOUNDS_H

#include "base/simd.h"
#include "base/vec.h"
#include "map/body.h"

/* Four bounds on what is in a ray's way, as heights or as slopes. */
enum {
    BOUND_FLOOR,   /* above it, a ray is clear of all that stands on the ground */
    BOUND_WALL,    /* below it, a ray is stopped */
    BOUND_CEILING, /* below it, a ray is clear of all that is off the ground */
    BOUND_ROOF     /* and so it is above this */
};

#define BOUND_SIGNS VECTOR(float4, 1, -1, -1, 1)

enum {
    TOP_LEVEL = 32767, /* what is above it, or as far below 0, may be left out */
    ROOM_BITS = 6,
    CROSSED_COLUMN = UINT8_MAX /* for `layer`: a panel may leave any floor no room */
};

/* A column in 16 bytes. Its floors are the surfaces with room for the map's walker. */
typedef struct column_summary {
    int16_t bounds[4]; /* in levels, times BOUND_SIGNS, so that to raise any is to claim less */
    float top;         /* the height of feet on its highest floor; -INFINITY if it is empty */
    int16_t lower;     /* no other floor is above this level; -1 if there is none */
    uint8_t layer;     /* of the highest */
    uint8_t has_room : ROOM_BITS; /* which of the lowest layers are the others */
    uint8_t rounded : 1;          /* `top` is not exact, or it is crossed */
    uint8_t has_sides : 1;
} column_summary;

/* The same bounds, for the rays that cross a column's north side, and its west. */
typedef struct side_bounds {
    int16_t of[2][4];
} side_bounds;

/* Start from {0}. */
typedef struct height_bounds {
    double scale;                  /* levels in a metre */
    uint64_t seen;                 /* the revision of the map's terrain */
    cm_region window;              /* of whole chunks; it may run off the map */
    size_t most_layers;            /* in any column that it has held */
    VEC(column_summary) summaries; /* by the window's cells */
    VEC(side_bounds) sides;        /* likewise; set only where a summary says so */
    bool has_pieces;               /* the map has */
    VEC(bool) valid;               /* by its chunks */
} height_bounds;

/* Levels in a metre: a power of two that leaves as much room above the map as in it. */
double height_bounds_scale(const cm_map *map);
/* Brings a region of the map into the window, up to date. False when memory runs out. */
bool height_bounds_prepare(height_bounds *heights, const cm_map *map, cm_region region);
/* Adds a box to the columns of `region`, as something off the ground, until they are restored. */
void height_bounds_add_box(height_bounds *heights, cm_region region, body_box box);
void height_bounds_restore(height_bounds *heights, const cm_map *map, cm_region region);
void height_bounds_free(height_bounds *heights);

#endif
