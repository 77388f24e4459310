/* The air's part of a graph comes in bricks of 4 by 4 columns and 4 levels, made as a search comes
 * to them. A brick's nodes are numbered in a row, so an air node keeps only a bit for each edge. */
#ifndef ROUTE_AIR_BRICK_H
#define ROUTE_AIR_BRICK_H

#include "route/air_lattice.h"

enum {
    BRICK_SHIFT = 2,
    BRICK_SIDE = 1 << BRICK_SHIFT,
    BRICK_NODES = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
    NO_MOVE = AIR_MOVES / 2
};

typedef struct air_brick {
    int32_t level;             /* its lowest */
    uint32_t fetched, entered; /* the last searches to prefetch it, and those round it */
    /* The first node of the brick that each move leads to; its own until an edge needs that. */
    uint32_t beside[AIR_MOVES];
    uint32_t open[BRICK_NODES]; /* as in air_moves */
} air_brick;

static inline uint64_t brick_key(int32_t x, int32_t z, int32_t level)
{
    return (uint64_t)(level >> BRICK_SHIFT) << 32 | column_key(x >> BRICK_SHIFT, z >> BRICK_SHIFT);
}

/* Of a place in its brick, by level, z and x. */
static inline uint32_t brick_slot(int32_t x, int32_t z, int32_t level)
{
    const int32_t last = BRICK_SIDE - 1;
    return (uint32_t)(((level & last) << BRICK_SHIFT | (z & last)) << BRICK_SHIFT | (x & last));
}

/* Where the moves from one slot end. Each axis adds its part, for -1, 0 and 1. */
typedef struct brick_moves {
    uint32_t bricks[3][3], slots[3][3];
} brick_moves;

static inline brick_moves moves_in_brick(uint32_t slot)
{
    brick_moves made;
    UNROLL(3)
    for (uint32_t axis = 0, weight = 1; axis < 3; axis++, weight *= 3) {
        UNROLL(3)
        for (uint32_t way = 0; way < 3; way++) {
            uint32_t along = (slot >> BRICK_SHIFT * axis) % BRICK_SIDE + BRICK_SIDE - 1 + way;
            made.bricks[axis][way] = along / BRICK_SIDE * weight;
            made.slots[axis][way] = along % BRICK_SIDE << BRICK_SHIFT * axis;
        }
    }
    return made;
}

/* As an index of `beside`. */
static inline uint32_t brick_after(const brick_moves *moves, int move)
{
    return moves->bricks[0][move % 3] + moves->bricks[1][move / 3 % 3] +
           moves->bricks[2][move / PLAN_MOVES];
}

static inline uint32_t node_after(const air_brick *brick, const brick_moves *moves, int move)
{
    return brick->beside[brick_after(moves, move)] + moves->slots[0][move % 3] +
           moves->slots[1][move / 3 % 3] + moves->slots[2][move / PLAN_MOVES];
}

#endif
