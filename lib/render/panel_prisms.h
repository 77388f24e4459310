/* Turns the pieces of panels into prisms, closing their corners. */
#ifndef RENDER_PANEL_PRISMS_H
#define RENDER_PANEL_PRISMS_H

#include "render/upright_prisms.h"

void add_panel_prisms(prism_set *set);

#endif
