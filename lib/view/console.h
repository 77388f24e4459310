/* Buffered text output in ANSI true colour, with word wrap and legends in columns. */
#ifndef VIEW_CONSOLE_H
#define VIEW_CONSOLE_H

#include "base/buffered_out.h"
#include "base/number.h"

/* The terminal's own colour. All others are 0xRRGGBB. */
#define NO_COLOUR UINT32_MAX

enum {
    LONGEST_LINE = 1000, /* characters */
    LONGEST_PHRASE = 512 /* bytes that one call prints */
};

/* One or two ASCII characters, and the colours of and behind them. */
typedef struct text_tile {
    char text[4]; /* past their end, the one that stands for both, if that is not the first */
    uint32_t foreground, background;
} text_tile;

#define BLANK_TILE ((text_tile){"  ", NO_COLOUR, NO_COLOUR})

typedef struct console {
    out out;
    int32_t line_width;
    bool colour;
    bool narrow;                     /* a tile of two characters is shown by one */
    uint32_t foreground, background; /* what the terminal was last told */
    int32_t pending_spaces;          /* written only if something follows them on the line */
    int32_t position;                /* characters on this line so far */
} console;

void console_start(console *console, cm_sink sink, int32_t line_width, bool colour);
void console_tile(console *console, text_tile tile);
/* A tile in a legend, which takes two characters whatever its own width. */
void console_swatch(console *console, text_tile tile);
/* Uncoloured text, in which control characters become '?'. */
void console_print(console *console, const char *format, ...) PRINTF_LIKE(2, 3);
/* Moves on to a position in the line, unless that is already past. */
void console_tab(console *console, int32_t position);
void console_end_line(console *console);
/* Ends the line unless it is empty. */
void console_fresh_line(console *console);
/* Makes room for a phrase, with `gap` spaces or a new line before it. */
void console_make_room(console *console, int32_t gap, int32_t width);
/* A space and then `text`, which goes on to further lines at its commas if it must. */
void console_wrap(console *console, const char *text);
/* Adds an entry to a legend, which is laid out in columns. */
void console_legend(console *console, text_tile tile, const char *format, ...) PRINTF_LIKE(3, 4);

/* `from` with `share` (0 to 1) of `to` mixed in. */
uint32_t colour_mix(uint32_t from, uint32_t to, double share);
/* Lighter for an `amount` up to 1, darker for one down to -1. */
uint32_t colour_shade(uint32_t colour, double amount);
/* `text` on `background`, in a foreground that stands out by `contrast` (0 to 1). */
text_tile tile_on(const char *text, uint32_t background, double contrast);
/* The same, with the character that stands for it where there is room for only one. */
text_tile with_narrow(text_tile tile, char narrow);
char narrow_character(text_tile tile);
/* One that a team only remembers is dim and, unless it must stay whole, has one character. */
text_tile remembered_tile(text_tile tile, bool whole);
/* A material's glyph, twice, on its colour. */
text_tile material_tile(const cm_material *material);

/* A height to the nearest centimetre, without trailing zeros. */
number_text metres_text(double metres);
#define METRES(value) (metres_text(value).text)

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
