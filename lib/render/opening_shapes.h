/* Doors and windows that have a line: prisms in most pictures, and symbols on a plan. */
#ifndef RENDER_OPENING_SHAPES_H
#define RENDER_OPENING_SHAPES_H

#include "render/scene.h"

/* Its colour, and its name in the legend. For a door of a region too. */
const cm_material *door_paint(const cm_aperture *door);

/* Adds their prisms, and their entries in the legend. */
void list_openings(render_scene *scene);
void draw_opening_symbols(render_scene *scene);

#endif
