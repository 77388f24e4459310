/* Lettering. `size` is in pixels to a dot of the font. Latin letters lose their accents, and
 * all else that is not ASCII is drawn as a box. */
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

#include "render/canvas.h"

enum {
    LONGEST_TEXT = 40 /* bytes that are drawn */
};

double text_width(const char *text, double size);
/* `at` is the left end of the text, halfway up its capitals. */
void paint_text(canvas *canvas, screen_point at, const char *text, double size, ink ink);

#endif
