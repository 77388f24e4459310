/* What pieces do to a walk that the layers allow: they can only bar it, or make it dearer. The
 * mover must have gathered them. */
#ifndef ROUTE_PIECE_STEPS_H
#define ROUTE_PIECE_STEPS_H

#include "route/stance.h"

/* The first panel or shut door that is across a body; its reason is CM_REASON_VALID if none is. */
fault piece_in_stance(const mover *mover, const stance *stance);

/* Takes each column of the footprint to its neighbour by the rule of map/piece_crossing.h. The NW
 * one follows `line`, and the others keep beside it. An aperture that is too narrow is as solid as
 * a panel, unless the body is in it already. Gives the first fault, or raises `*climb`. */
fault pass_pieces(const mover *mover, const stance *from, const stance *to,
                  const clipped_line *line, double *climb);

#endif
