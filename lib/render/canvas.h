/* Smooth-edged shapes painted over the layers, which can hide them or show them as ghosts. */
#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "render/colour.h"
#include "render/rasteriser.h"

typedef struct canvas {
    cm_image *image;
    float *depth;      /* of the nearest opaque thing at each pixel */
    double depth_bias; /* what is no further than this behind that is not hidden */
} canvas;

typedef struct ink {
    colour colour;
    float shown, hidden; /* its opacity where nothing is in front of it, and where something is */
    float blur;          /* pixels added to the width of its edge */
} ink;

static inline ink plain_ink(uint32_t rgb)
{
    return (ink){colour_of(rgb), 1, 1, 0};
}

static inline screen_point shifted(screen_point from, double u, double v)
{
    return (screen_point){from.u + u, from.v + v, from.depth};
}

/* A line with round ends, whose radius may differ between them. */
void paint_capsule(canvas *canvas, screen_point from, double from_radius, screen_point to,
                   double to_radius, ink ink);

static inline void paint_line(canvas *canvas, screen_point from, screen_point to, double radius,
                              ink ink)
{
    paint_capsule(canvas, from, radius, to, radius, ink);
}

static inline void paint_dot(canvas *canvas, screen_point at, double radius, ink ink)
{
    paint_capsule(canvas, at, radius, at, radius, ink);
}

/* A circle that lies level, as the camera sees it. */
void paint_disc(canvas *canvas, const camera *camera, screen_point centre, double radius, ink ink);
/* A rectangle with round corners, in front of everything. */
void paint_rounded_rect(canvas *canvas, screen_rect box, double rounding, ink ink);
/* Has hard edges, so that neighbours join. A `solid` one hides what is painted behind it later. */
void paint_polygon(canvas *canvas, const screen_polygon *projected, ink ink, bool solid);
/* Blends one pixel, which must be on the canvas. */
void paint_pixel(canvas *canvas, int u, int v, double depth, double coverage, ink ink);

#endif
