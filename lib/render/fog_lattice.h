/* The cells of a fog mask, and the steps that fill them. */
#ifndef RENDER_FOG_LATTICE_H
#define RENDER_FOG_LATTICE_H

#include "map/level_cut.h"
#include "render/fog_mask.h"
#include "view/awareness.h"

enum {
    FINEST_GRAIN = 31,
    FULL = 255 /* of a level */
};

#define STOREY 2.0 /* metres over a floor, within which a wall parts it */

typedef enum fog_level {
    LEVEL_SEEN,
    LEVEL_SIGHT,
    LEVEL_EDGE, /* as LEVEL_SEEN, but less blurred */
    LEVELS
} fog_level;

enum {
    WALL_TO_EAST = 1, /* between this cell's centre and the next */
    WALL_TO_SOUTH = 2,
    CELL_PARTED = 4, /* a wall may pass through it */
    CELL_SEEN = 8,
    CELL_OVERHEAD = 16,
    SHUT_TO_EAST = 32, /* by a wall, known or guessed */
    SHUT_TO_SOUTH = 64,
    CELL_SHUT = SHUT_TO_EAST | SHUT_TO_SOUTH,
    CELL_WALLED = CELL_SHUT | WALL_TO_EAST | WALL_TO_SOUTH
};

struct fog_cell {
    uint8_t flags, level[LEVELS];
};

static inline bool has_cell(const fog_mask *mask, int32_t i, int32_t j)
{
    return i >= 0 && j >= 0 && i < mask->across && j < mask->along;
}

static inline fog_cell *cell_at(const fog_mask *mask, int32_t i, int32_t j)
{
    ASSERT(has_cell(mask, i, j));
    return &mask->cells[(size_t)j * (size_t)mask->across + (size_t)i];
}

/* In cells. */
static inline cm_vertex on_lattice(const fog_mask *mask, double x, double z)
{
    double cells = (double)mask->grain / mask->stride;
    return (cm_vertex){(x - mask->region.x) * cells, (z - mask->region.z) * cells};
}

static inline void flag_cell(fog_mask *mask, int32_t i, int32_t j, int flags)
{
    if (has_cell(mask, i, j))
        cell_at(mask, i, j)->flags |= (uint8_t)flags;
}

static inline double height_shown(const fog_mask *mask, open_column column)
{
    return MIN(top_height(column.stack, INFINITY), mask->below);
}

/* Shuts the ways between cells that a known wall crosses, or one that is guessed. */
void fog_add_walls(fog_mask *mask);
/* Sets a level to FULL in the cells that are joined to the centre of a column that has it. */
void fog_flood(fog_mask *mask, fog_level level);

#endif
