/* An orthographic camera. Here a point's x and z count columns, and its y is in the same unit. */
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include "base/base.h"
#include "base/vectors.h"

#include <math.h>

/* In pixels from the top left. `depth` is in columns, and the greater is nearer (reversed Z). */
typedef struct screen_point {
    double u, v, depth;
} screen_point;

typedef struct camera {
    cm_point right, down, toward; /* unit vectors */
    cm_point origin;              /* what it looks at */
    double scale, u, v;           /* pixels to a column, and where the origin is */
} camera;

/* A rectangle in a picture. */
typedef struct screen_rect {
    double left, top, right, bottom;
} screen_rect;

#define EMPTY_RECT ((screen_rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline screen_point camera_project(const camera *camera, cm_point point)
{
    point = moved(point, camera->origin, -1);
    return (screen_point){camera->u + dot(point, camera->right) * camera->scale,
                          camera->v + dot(point, camera->down) * camera->scale,
                          dot(point, camera->toward)};
}

static inline cm_point camera_unproject(const camera *camera, screen_point at)
{
    double pixel = 1 / camera->scale;
    cm_point point = moved(camera->origin, camera->right, (at.u - camera->u) * pixel);
    point = moved(point, camera->down, (at.v - camera->v) * pixel);
    return moved(point, camera->toward, at.depth);
}

static inline void rect_include(screen_rect *bounds, screen_point at)
{
    bounds->left = MIN(bounds->left, at.u);
    bounds->right = MAX(bounds->right, at.u);
    bounds->top = MIN(bounds->top, at.v);
    bounds->bottom = MAX(bounds->bottom, at.v);
}

/* The level unit vector so many degrees clockwise from north. */
cm_point compass_vector(double degrees);
/* Stands at `bearing` from the origin and looks down by `pitch` degrees, at a scale of 1. */
camera camera_at(cm_point origin, double bearing, double pitch);

#endif
