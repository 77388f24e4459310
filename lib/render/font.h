/* Text in a built-in font of five dots by nine. Neighbouring dots are joined by strokes, so it
 * suits any size. Latin letters lose their accents, and all else that is not ASCII is drawn as a
 * box. */
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

#include "render/canvas.h"

enum {
    LONGEST_TEXT = 40 /* bytes that are drawn */
};

double text_width(const canvas *canvas, const char *text);
/* `at` is the left end of the text, halfway up its capitals. */
void paint_text(canvas *canvas, screen_point at, const char *text, ink ink);

#endif
