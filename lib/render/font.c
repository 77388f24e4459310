#include "render/font.h"

#include <math.h>

enum {
    GLYPH_WIDTH = 5,
    GLYPH_HEIGHT = 9,
    CAPITAL_MIDDLE = 3, /* a row */
    GLYPHS_ACROSS = 12,
    BOX = 127
};

#define STROKE_RADIUS 0.46 /* dots */

// clang-format off
static const char drawing[][GLYPHS_ACROSS * (GLYPH_WIDTH + 1)] = {
    "..... ..#.. .#.#. .#.#. ..#.. ##... .##.. ..#.. ...#. .#... ..... .....",
    "..... ..#.. .#.#. .#.#. .#### ##..# #..#. ..#.. ..#.. ..#.. ..#.. ..#..",
    "..... ..#.. ..... ##### #.#.. ...#. #.#.. ..... .#... ...#. #.#.# ..#..",
    "..... ..#.. ..... .#.#. .###. ..#.. .#... ..... .#... ...#. .###. #####",
    "..... ..#.. ..... ##### ..#.# .#... #.#.# ..... .#... ...#. #.#.# ..#..",
    "..... ..... ..... .#.#. ####. #..## #..#. ..... ..#.. ..#.. ..#.. ..#..",
    "..... ..#.. ..... .#.#. ..#.. ...## .##.# ..... ...#. .#... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",

    "..... ..... ..... ....# .###. ..#.. .###. .###. ...#. ##### .###. #####",
    "..... ..... ..... ....# #...# .##.. #...# #...# ..##. #.... #.... ....#",
    "..... ..... ..... ...#. #...# ..#.. ....# ....# .#.#. ####. #.... ...#.",
    "..... .###. ..... ..#.. #...# ..#.. ...#. ..##. #..#. ....# ####. ...#.",
    "..... ..... ..... .#... #...# ..#.. ..#.. ....# ##### ....# #...# ..#..",
    "..... ..... ..... #.... #...# ..#.. .#... #...# ...#. #...# #...# ..#..",
    "..#.. ..... ..#.. #.... .###. .###. ##### .###. ...#. .###. .###. ..#..",
    ".#... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",

    ".###. .###. ..... ..... ..... ..... ..... .###. .###. ..#.. ####. .###.",
    "#...# #...# ..... ..... ...#. ..... .#... #...# #...# .#.#. #...# #...#",
    "#...# #...# ..#.. ..#.. ..#.. ####. ..#.. ....# #.### #...# #...# #....",
    ".###. .#### ..... ..... .#... ..... ...#. ...#. #.#.# #...# ####. #....",
    "#...# ....# ..... ..... ..#.. ####. ..#.. ..#.. #.### ##### #...# #....",
    "#...# ....# ..... ..... ...#. ..... .#... ..... #.... #...# #...# #...#",
    ".###. .###. ..#.. ..#.. ..... ..... ..... ..#.. .###. #...# ####. .###.",
    "..... ..... ..... .#... ..... ..... ..... ..... ..... ..... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",

    "####. ##### ##### .###. #...# .###. ....# #...# #.... #...# #...# .###.",
    "#...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.## #...# #...#",
    "#...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..# #...#",
    "#...# ####. ####. #..## ##### ..#.. ....# ##... #.... #...# #.#.# #...#",
    "#...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# #..## #...#",
    "#...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #...# #...#",
    "####. ##### #.... .###. #...# .###. .###. #...# ##### #...# #...# .###.",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",

    "####. .###. ####. .###. ##### #...# #...# #...# #...# #...# ##### .##..",
    "#...# #...# #...# #...# ..#.. #...# #...# #...# #...# #...# ....# .#...",
    "#...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#. .#...",
    "####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#.. .#...",
    "#.... #.#.# #.#.. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#... .#...",
    "#.... #..#. #..#. #...# ..#.. #...# .#.#. #.#.# #...# ..#.. #.... .#...",
    "#.... .##.# #...# .###. ..#.. .###. ..#.. .#.#. #...# ..#.. ##### .##..",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... .....",

    "#.... ..##. ..#.. ..... .#... ..... #.... ..... ...#. ..... ..##. .....",
    "#.... ...#. .#.#. ..... ..#.. ..... #.... ..... ...#. ..... .#... .....",
    ".#... ...#. #...# ..... ..... .##.. ###.. .###. .###. .##.. ####. .###.",
    "..#.. ...#. ..... ..... ..... ...#. #..#. #.... #..#. #..#. .#... #..#.",
    "...#. ...#. ..... ..... ..... .###. #..#. #.... #..#. ####. .#... #..#.",
    "....# ...#. ..... ..... ..... #..#. #..#. #.... #..#. #.... .#... #..#.",
    "....# ..##. ..... ..... ..... .###. ###.. .###. .###. .###. .#... .###.",
    "..... ..... ..... ####. ..... ..... ..... ..... ..... ..... ..... ...#.",
    "..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ..... ###..",

    "#.... ..#.. ...#. #.... .#... ..... ..... ..... ..... ..... ..... .....",
    "#.... ..... ..... #.... .#... ..... ..... ..... ..... ..... ..... .....",
    "###.. ..#.. ...#. #..#. .#... ####. ###.. .##.. ###.. .###. #.##. .###.",
    "#..#. ..#.. ...#. #.#.. .#... #.#.# #..#. #..#. #..#. #..#. ##... #....",
    "#..#. ..#.. ...#. ##... .#... #.#.# #..#. #..#. #..#. #..#. #.... .##..",
    "#..#. ..#.. ...#. #.#.. .#... #.#.# #..#. #..#. #..#. #..#. #.... ...#.",
    "#..#. ..#.. ...#. #..#. ..#.. #.#.# #..#. .##.. ###.. .###. #.... ###..",
    "..... ..... ...#. ..... ..... ..... ..... ..... #.... ...#. ..... .....",
    "..... ..... .##.. ..... ..... ..... ..... ..... #.... ...#. ..... .....",

    ".#... ..... ..... ..... ..... ..... ..... ...#. ..#.. .#... ..... .....",
    ".#... ..... ..... ..... ..... ..... ..... ..#.. ..#.. ..#.. ..... #####",
    "####. #..#. #...# #...# #...# #..#. ##### ..#.. ..#.. ..#.. .#... #...#",
    ".#... #..#. #...# #...# .#.#. #..#. ...#. .#... ..#.. ...#. #.#.# #...#",
    ".#... #..#. .#.#. #.#.# ..#.. #..#. ..#.. ..#.. ..#.. ..#.. ...#. #...#",
    ".#... #..#. .#.#. #.#.# .#.#. #..#. .#... ..#.. ..#.. ..#.. ..... #...#",
    "..##. .###. ..#.. .#.#. #...# .###. ##### ...#. ..#.. .#... ..... #####",
    "..... ..... ..... ..... ..... ...#. ..... ..... ..#.. ..... ..... .....",
    "..... ..... ..... ..... ..... ###.. ..... ..... ..... ..... ..... .....",
};
// clang-format on

typedef struct font_glyph {
    int left, right;                              /* its first and last columns of dots */
    bool dots[GLYPH_HEIGHT + 2][GLYPH_WIDTH + 2]; /* with an empty border */
} font_glyph;

static font_glyph glyph_of(unsigned char letter)
{
    int number = (letter < ' ' || letter > BOX ? BOX : letter) - ' ';
    font_glyph glyph = {GLYPH_WIDTH - 1, 0, {{0}}};
    for (int y = 0; y < GLYPH_HEIGHT; y++)
        for (int x = 0; x < GLYPH_WIDTH; x++)
            if (drawing[number / GLYPHS_ACROSS * GLYPH_HEIGHT + y]
                       [number % GLYPHS_ACROSS * (GLYPH_WIDTH + 1) + x] == '#') {
                glyph.dots[y + 1][x + 1] = true;
                glyph.left = MIN(glyph.left, x);
                glyph.right = MAX(glyph.right, x);
            }
    if (letter == ' ') {
        glyph.left = 0;
        glyph.right = 1;
    }
    return glyph;
}

/* The square of the distance to a stroke that starts at 0, 0. */
static double from_stroke(double x, double y, int dx, int dy)
{
    double share = clamped((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1);
    return (x - dx * share) * (x - dx * share) + (y - dy * share) * (y - dy * share);
}

/* Dots are joined aslant only where no third dot joins them. */
static double from_dot(const font_glyph *glyph, int column, int row, double x, double y)
{
    double least = x * x + y * y;
    int dx = x < 0 ? -1 : 1, dy = y < 0 ? -1 : 1;
    bool beside = glyph->dots[row][column + dx], beyond = glyph->dots[row + dy][column];
    if (beside)
        least = fmin(least, from_stroke(x, y, dx, 0));
    if (beyond)
        least = fmin(least, from_stroke(x, y, 0, dy));
    if (!beside && !beyond && glyph->dots[row + dy][column + dx])
        least = fmin(least, from_stroke(x, y, dx, dy));
    return least;
}

static double from_glyph(const font_glyph *glyph, double x, double y)
{
    double least = INFINITY;
    int west = (int)floor(x), north = (int)floor(y);
    for (int row = MAX(north, 0); row <= MIN(north + 1, GLYPH_HEIGHT - 1); row++)
        for (int column = MAX(west, 0); column <= MIN(west + 1, GLYPH_WIDTH - 1); column++)
            if (glyph->dots[row + 1][column + 1])
                least = fmin(least, from_dot(glyph, column + 1, row + 1, x - column, y - row));
    return sqrt(least);
}

/* `at` is the centre of its top left dot. */
static void paint_glyph(canvas *canvas, screen_point at, const font_glyph *glyph, double size,
                        ink ink)
{
    int bottom = ceil_within(at.v + GLYPH_HEIGHT * size, canvas->image->height);
    int end = ceil_within(at.u + GLYPH_WIDTH * size, canvas->image->width);
    for (int v = ceil_within(at.v - size - 1, canvas->image->height); v < bottom; v++)
        for (int u = ceil_within(at.u - size - 1, canvas->image->width); u < end; u++) {
            double away = from_glyph(glyph, (u + 0.5 - at.u) / size, (v + 0.5 - at.v) / size);
            paint_pixel(canvas, u, v, INFINITY, 0.5 + (STROKE_RADIUS - away) * size, ink);
        }
}

/* The byte to draw for the UTF-8 character at `text`. U+00C0 to U+017F lose their accents. */
static unsigned char plain_letter(const char *text)
{
    static const char latin[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy"
                                "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                                "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";
    unsigned char lead = (unsigned char)text[0];
    if (lead < 0xC3 || lead > 0xC5 || (text[1] & 0xC0) != 0x80)
        return lead;
    return (unsigned char)latin[(lead - 0xC3) * 64 + (text[1] & 0x3F)];
}

/* Only measures if `canvas` is NULL. Letters start on whole pixels, to keep their stems sharp. */
static double set_text(canvas *canvas, screen_point at, const char *text, double size, ink ink)
{
    double width = 0;
    at = (screen_point){floor(at.u + size / 2) + 0.5, floor(at.v - CAPITAL_MIDDLE * size) + 0.5, 0};
    for (size_t i = 0; text[i] && i < LONGEST_TEXT; i++) {
        if ((text[i] & 0xC0) == 0x80)
            continue;
        font_glyph glyph = glyph_of(plain_letter(text + i));
        if (canvas)
            paint_glyph(canvas, shifted(at, width - glyph.left * size, 0), &glyph, size, ink);
        width += floor((glyph.right - glyph.left + 2.1) * size + 0.5);
    }
    return fmax(width - size, 0);
}

double text_width(const canvas *canvas, const char *text)
{
    return set_text(NULL, (screen_point){0}, text, canvas->font_size, (ink){0});
}

void paint_text(canvas *canvas, screen_point at, const char *text, ink ink)
{
    set_text(canvas, at, text, canvas->font_size, ink);
}
