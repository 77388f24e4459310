/* How layers and the pieces of panels touch, as far as support goes. Where a piece is concerned,
 * heights give way by SLACK. Whatever rests on another starts higher, so resting has no cycles. */
#ifndef WORLD_CONTACT_H
#define WORLD_CONTACT_H

#include "map/piece_keys.h"

/* Of one thing to another. */
typedef enum contact_kind {
    CONTACT_NONE,
    CONTACT_JOINS, /* sideways */
    CONTACT_RESTS,
    CONTACT_BEARS
} contact_kind;

static inline contact_kind contact_reversed(contact_kind kind)
{
    return kind == CONTACT_RESTS ? CONTACT_BEARS : kind == CONTACT_BEARS ? CONTACT_RESTS : kind;
}

static inline bool layers_meet_at(const cm_layer *a, int a_corner, const cm_layer *b, int b_corner)
{
    return a->bottom[a_corner] <= b->top[b_corner] && b->bottom[b_corner] <= a->top[a_corner];
}

/* `other` is in the column beyond `side`. */
static inline bool layers_join(const cm_layer *layer, int side, const cm_layer *other)
{
    return layers_meet_at(layer, side, other, (side + 3) & 3) ||
           layers_meet_at(layer, (side + 1) & 3, other, (side + 2) & 3);
}

/* In a column x, z that it is in or along, a piece rests on the layer that its foot is on or in,
 * and bears the one that its top is under or in. It joins any other that it touches. */
contact_kind contact_with_layer(const piece *piece, const cm_layer *layer, int32_t x, int32_t z);
/* A piece rests on one that runs along beneath it, and a lintel on its jambs. */
contact_kind contact_with_piece(const piece *own, const piece *other);

#endif
