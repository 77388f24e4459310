/* Small flat symbols that a picture and its legend share. Each fits within `radius` pixels. */
#ifndef RENDER_SYMBOLS_H
#define RENDER_SYMBOLS_H

#include "render/canvas.h"

/* A question mark in a ring. */
void paint_query(canvas *canvas, screen_point at, double radius, ink ink);
void paint_star(canvas *canvas, screen_point at, double radius, ink ink);
/* Two footprints. */
void paint_tracks(canvas *canvas, screen_point at, double radius, ink ink);

#endif
