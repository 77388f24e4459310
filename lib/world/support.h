/* What holds a layer or a piece up: structural support, as a distance from the ground that spans
 * limit. A solid layer or a piece is held if it has a reach, which is the least of:
 *   - 0, if it is anchored or has a corner at height 0;
 *   - the reach of anything that it rests on;
 *   - 1 more than that of anything else that it touches, if that is within its own material's span.
 * The lintel of an aperture has the greatest span, whatever it is made of.
 * A fluid is held by the floor or by a held layer that it rests on, and holds nothing else. */
#ifndef WORLD_SUPPORT_H
#define WORLD_SUPPORT_H

#include "edit/edit.h"
#include "world/contact.h"

/* A layer or a piece, as a node of the graph of contacts. */
typedef struct load {
    uint32_t column;                         /* its place in `columns` */
    uint32_t first_contact, end_of_contacts; /* once they are `listed` */
    uint8_t least, most;                     /* the reach lies between them */
    uint8_t span;
    bool listed;
} load;

typedef struct contact {
    uint32_t other;
    contact_kind kind;
} contact;

/* Its loads are its layers, from the bottom, and then the pieces that it keeps. */
typedef struct support_column {
    int32_t x, z;
    stack stack;
    uint32_t first_load, first_piece, piece_count;
    int16_t settled;   /* how many of its layers settle_fluids has come past */
    int16_t last_held; /* the highest of those that is held; or -1 */
} support_column;

/* A cache of reaches for one state of a map, which must not change until support_clear. */
typedef struct support {
    const cm_map *map;
    const edit *before; /* the edit as whose substep began the map is read; or NULL */
    bool spans, has_pieces;
    bool out_of_memory; /* the answers are worthless */
    keymap places;      /* from column_key to a place in `columns` */
    VEC(support_column) columns;
    VEC(load) loads;
    VEC(contact) contacts;
    piece_list pieces;
    VEC(struct reach_question) questions;
} support;

static inline support support_start(const cm_map *map, const edit *before, bool no_span)
{
    return (support){map, before, .spans = map->rules->spans && !no_span,
                     .has_pieces = map->tables.of[RECORD_PIECES] ||
                                   (before && before->tracking.pieces.count)};
}

/* Frees the cache. It can be used again. */
void support_clear(support *support);

/* It is empty if it is off the map, or memory has run out. */
support_column support_column_at(support *support, int32_t x, int32_t z);
bool support_holds(support *support, uint32_t load);
/* Of a solid layer or a piece. */
bool has_reach_within(support *support, uint32_t load, int budget);
/* Gives the load with its contacts listed, but for the layer that a layer bears. */
load support_contacts(support *support, uint32_t load);

static inline uint32_t piece_load(const support_column *column, size_t index)
{
    return column->first_load + (uint32_t)(column->stack.count + index);
}

enum {
    GROUNDED = -1
};

/* GROUNDED if a column holds up all its own layers; else the greatest span among the others. */
int hanging_span(const cm_map *map, stack stack);

#endif
