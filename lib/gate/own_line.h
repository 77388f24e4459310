/* A segment's own line against pieces. At an odd angle it misses the centres of the columns that it
 * crosses, so their steps are asked only about layers, and each answers for a part of the line. */
#ifndef GATE_OWN_LINE_H
#define GATE_OWN_LINE_H

#include "gate/line_steps.h"

/* The part that the NW column follows from one place on a line, at `at`, to a later one. */
clipped_line own_line(cm_surface at, line from, line to);
/* Drops the gathered pieces that cross a part just where it starts, since the part before has met
 * them. */
void drop_pieces_behind(mover *mover, cm_surface at, line from);
/* What the gathered pieces do to the step between those places: the first fault, or a climb that
 * raises `*climb`. The gathered region must have a column to spare round both footprints. */
fault pass_own_line(const mover *mover, const stance *start, const stance *end, line from, line to,
                    double *climb);

#endif
