/* An overlay: marks for a picture to draw. */
#ifndef TEXT_OVERLAY_H
#define TEXT_OVERLAY_H

#include "base/vec.h"
#include "text/answer_units.h"

struct cm_overlay {
    VEC(cm_overlay_mark) marks;
    answer_measure measure; /* the last that an answer with costs had, to show them all in */
    double metres;          /* in a length of the answer that is being read */
};

/* Adds a mark at a surface or an air place. The value of one that is joined is that of its step,
 * and becomes the sum so far. */
cm_status overlay_add_place(cm_overlay *overlay, cm_overlay_mark mark, cm_error *error);
/* Marks the ends of the route whose `count` waypoints were just added. One without a cost was too
 * dear to be sought. */
void overlay_mark_ends(cm_overlay *overlay, size_t count, cm_reason reason, bool has_cost);
/* Fails if a mark is on a surface that the map lacks. A NULL overlay is an empty one. */
cm_status overlay_check(const cm_overlay *overlay, const cm_map *map, cm_error *error);
/* In which to show its costs. */
answer_measure overlay_measure(const cm_overlay *overlay);

#endif
