/* The pieces of panels and closed doors as rays meet them: upright rectangles with no thickness.
 * Each is cached with the column that keeps it. All of it is in that column or on its sides, so a
 * walk that takes in every column that a ray touches finds each piece once. */
#ifndef SIGHT_PIECE_OCCLUDER_H
#define SIGHT_PIECE_OCCLUDER_H

#include "map/pieces.h"
#include "sight/occluder.h"

/* A piece, with those on top of it that treat a ray alike. */
typedef struct piece_occluder {
    float low, high;
    uint8_t effects;
    bool ends_column; /* it is the last of its column */
    uint16_t stacked; /* how many from this one on have its line, and so are a stack */
    /* Between these shares of its length, the line surely has its effects at its heights. They are
     * under 0 or over 1 where another piece goes on from it. */
    float sure[2];
    double x, z, east, south; /* one end, and the way to the other; rounded */
    clipped_line line;
    double loss; /* the share of sight that it takes, if it dims */
} piece_occluder;

/* Those of a chunk. Free it with free. */
typedef struct chunk_pieces {
    const piece_occluder *first[CHUNK_COLUMNS]; /* by slot; NULL for a column that has none */
    size_t count;
    piece_occluder all[];
} chunk_pieces;

static inline unsigned piece_effects(const piece *piece)
{
    return piece->door ? STOPS_RAY | GIVES_COVER : material_effects(piece->material);
}

/* The next in its column, or NULL. */
static inline const piece_occluder *piece_after(const piece_occluder *piece)
{
    return piece->ends_column ? NULL : piece + 1;
}

static inline const piece_occluder *stack_after(const piece_occluder *stack)
{
    return piece_after(stack + stack->stacked - 1);
}

/* `square` is a chunk's columns. `*made` is NULL if they keep none. False when memory runs out. */
bool chunk_pieces_make(const cm_map *map, cm_region square, chunk_pieces **made);

#endif
