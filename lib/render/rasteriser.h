/* A scanline rasteriser for flat convex polygons, with the top-left fill rule, and
 * Sutherland-Hodgman clipping against a plane. */
#ifndef RENDER_RASTERISER_H
#define RENDER_RASTERISER_H

#include "render/camera.h"

enum {
    MOST_CORNERS = 8 /* four, and one for each cut */
};

#define EDGE_ON 1e-6 /* the least cosine between a drawn face's normal and the view */

typedef struct polygon {
    int count;
    cm_point corners[MOST_CORNERS];
} polygon;

/* The plane y = `y` + `east` * x + `south` * z. */
typedef struct height_plane {
    double y, east, south;
} height_plane;

/* Keeps what is above a plane if `sign` is 1, and what is below if -1. False if nothing is left. */
bool polygon_clip(polygon *shape, height_plane plane, double sign);

/* A polygon in a picture. */
typedef struct screen_polygon {
    int count;
    struct scan_edge {
        double top, bottom, u, slope;
    } edges[MOST_CORNERS];
    screen_rect bounds;
    double depth, depth_du, depth_dv; /* at 0, 0, and its change in a pixel */
} screen_polygon;

/* The polygon must face the camera. */
void project_polygon(screen_polygon *projected, const polygon *shape, cm_point normal,
                     const camera *camera);

/* The first whole number from 0 to `limit` that is not less than `value`; else `limit`. */
static inline int ceil_within(double value, int limit)
{
    value = clamped(value, 0, limit);
    return (int)value + ((int)value < value);
}

/* The samples that it covers among those at `offset`, `offset` + 1 and so on along the line `v`.
 * Polygons that share an edge share no sample and miss none. */
typedef struct scan_span {
    int first, end;
    float depth, step; /* at the first, and from each to the next */
} scan_span;

static inline float span_depth(scan_span span, int u)
{
    return span.depth + span.step * (float)(u - span.first);
}

static inline scan_span scan_line(const screen_polygon *projected, double v, double offset,
                                  int width)
{
    double left = 1e30, right = -1e30;
    for (int i = 0; i < projected->count; i++) {
        const struct scan_edge *edge = &projected->edges[i];
        if (v >= edge->top && v < edge->bottom) {
            double u = edge->u + (v - edge->top) * edge->slope;
            left = MIN(left, u);
            right = MAX(right, u);
        }
    }
    int first = ceil_within(left - offset, width);
    double depth =
        projected->depth + projected->depth_du * (first + offset) + projected->depth_dv * v;
    return (scan_span){first, ceil_within(right - offset, width), (float)depth,
                       (float)projected->depth_du};
}

#endif
