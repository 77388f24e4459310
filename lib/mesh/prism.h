/* Upright convex prisms, and constructive solid geometry on them by Sutherland-Hodgman clipping.
 * The plan is in columns. */
#ifndef MESH_PRISM_H
#define MESH_PRISM_H

#include "base/vec.h"
#include "base/vectors.h"

#include <colmap.h>

#define PLAN_TOLERANCE 1e-8 /* columns: a point this near to a line is on it */
/* Metres by which a face stands proud of another solid's, which it would flicker with. */
#define PROUD 0.002

enum {
    PRISM_CORNERS = 16
};

typedef struct prism_corner {
    cm_vertex at;
    cm_vertex normal; /* outward, of the side from here to the next corner; of length 1 */
} prism_corner;

typedef struct convex_prism {
    const cm_material *material;
    float bottom, top;
    size_t count;
    prism_corner corners[PRISM_CORNERS]; /* anticlockwise from above */
} convex_prism;

typedef VEC(convex_prism) prism_list;

cm_vertex plan_unit(cm_vertex way);

/* Sets the plan to all that is within `half` to either side of a line, which runs along `way`. */
void prism_along(convex_prism *solid, cm_line line, cm_vertex way, double half);
/* Keeps what is behind a side, which needs room for one more corner. False, with no corners left,
 * if that is nothing. */
bool prism_clip(convex_prism *solid, prism_corner side);
/* Takes `cutter` out of each of a list, whose prisms it splits. One that could come to have too
 * many corners stays whole. False if memory runs out. */
bool prisms_subtract(prism_list *list, const convex_prism *cutter);

#endif
