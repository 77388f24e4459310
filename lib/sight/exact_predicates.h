/* Exact geometric predicates: which side of a plane a point is on, and which of two planes a
 * segment crosses first. They are filtered: each is put to doubles with a bound on their error, and
 * to bigfloats only if that leaves the sign open. */
#ifndef SIGHT_EXACT_PREDICATES_H
#define SIGHT_EXACT_PREDICATES_H

#include "base/base.h"

enum {
    AXIS_X,
    AXIS_Y,
    AXIS_Z
};

typedef struct segment {
    double ends[2][3]; /* by axis */
} segment;

typedef enum plane_kind {
    PLANE_X = AXIS_X, /* x - offset */
    PLANE_Y = AXIS_Y,
    PLANE_Z = AXIS_Z,
    PLANE_SUM,        /* x + z - offset */
    PLANE_DIFFERENCE, /* x - z - offset */
    PLANE_FACE,       /* y, less the height of one triangle of a face */
    PLANE_UPRIGHT,    /* a sum of x and z, each times a whole number, less offset */
    PLANE_END         /* square to the segment at the end numbered `offset` */
} plane_kind;

/* A linear function of a point. */
typedef struct plane {
    plane_kind kind;
    int side; /* of a face's triangle */
    double offset;
    const float *face;
    int32_t x, z; /* of a face's column; or the whole numbers of an upright plane */
} plane;

/* Where the segment crosses a plane. */
typedef struct intersection {
    double t, error; /* from 0 to 1 */
    plane plane;
} intersection;

/* A closed part of the segment. */
typedef struct exact_span {
    intersection first, last;
} exact_span;

static inline plane simple_plane(int kind, double offset)
{
    return (plane){.kind = (plane_kind)kind, .offset = offset};
}

/* Through a point of the grid of lines, square to x, z. Its offset is exact. */
static inline plane upright_plane(int32_t x, int32_t z, cm_vertex through)
{
    return (plane){PLANE_UPRIGHT, .offset = x * through.x + z * through.z, .x = x, .z = z};
}

plane face_plane(const float face[4], int side, int32_t x, int32_t z);
/* With the right sign. Turning or mirroring the map cannot change the rounding for a face. */
double plane_value(const plane *plane, const double point[3]);
int plane_sign(plane plane, const double point[3]);
/* The sign of its change from one end of a segment to the other. */
int plane_trend(plane plane, const segment *segment);
/* Of two planes of faces or levels: the sign of how much faster the first rises toward x, z. */
int slope_order(const plane *a, const plane *b, int32_t x, int32_t z);

int intersection_order(const segment *segment, const intersection *a, const intersection *b);
/* Keeps the part where sign * plane >= 0. False if there is none. */
bool exact_span_clip(exact_span *span, const segment *segment, plane plane, int sign);
/* To within a few roundings, however long the segment. */
void intersection_point(const segment *segment, const intersection *intersection, double point[3]);

static inline exact_span whole_segment(void)
{
    return (exact_span){{0, 0, simple_plane(PLANE_END, 0)}, {1, 0, simple_plane(PLANE_END, 1)}};
}

#endif
