/* For plain_ray.c: the pieces that a ray touches, in rational numbers. */
#ifndef TESTS_PLAIN_PIECES_H
#define TESTS_PLAIN_PIECES_H

#include "base/vec.h"
#include "plain_ray.h"
#include "rational.h"

typedef struct plan_spot {
    rational x, z;
} plan_spot;

/* A segment on the plan. */
typedef struct plan_track {
    line x, z;
} plan_track;

typedef struct plain_piece {
    plan_track track;
    double bottom, top;
} plain_piece;

typedef struct plain_pieces {
    VEC(plain_piece) stopping;
    bool pierced; /* the ray crosses the inside of one of those */
    double loss;  /* in the others */
} plain_pieces;

static inline plan_track track_between(plan_spot a, plan_spot b)
{
    return (plan_track){{a.x, b.x}, {a.z, b.z}};
}

/* How far a track is to the right of another, which is taken to be endless; not to scale. */
line right_of(plan_track base, plan_track track);
/* How far it is along that, which runs from 0 to 1. */
line share_along(plan_track base, plan_track track);
/* Free `stopping.items`. */
plain_pieces plain_pieces_touching(const plain_scene *scene, plan_track ray, line y);

#endif
