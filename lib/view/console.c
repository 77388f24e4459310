#include "view/console.h"

#include "base/words.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    LEGEND_COLUMN = 26, /* characters */
    HANGING_INDENT = 3
};

void console_start(console *console, cm_sink sink, int32_t line_width, bool colour)
{
    out_start(&console->out, sink);
    console->line_width = line_width;
    console->colour = colour;
    console->narrow = false;
    console->foreground = console->background = NO_COLOUR;
    console->pending_spaces = console->position = 0;
}

/* `plane` is 3 for foreground and 4 for background, as terminals number them. */
static void send_colour(console *console, int plane, uint32_t *current, uint32_t colour)
{
    if (!console->colour || *current == colour)
        return;
    *current = colour;
    if (colour == NO_COLOUR)
        out_format(&console->out, "\033[%d9m", plane);
    else
        out_format(&console->out, "\033[%d8;2;%u;%u;%um", plane, colour >> 16, colour >> 8 & 255,
                   colour & 255);
}

static void use_colours(console *console, uint32_t foreground, uint32_t background)
{
    send_colour(console, 3, &console->foreground, foreground);
    send_colour(console, 4, &console->background, background);
}

/* One character, of `size` bytes. */
static void put(console *console, const char *character, size_t size, uint32_t foreground,
                uint32_t background)
{
    console->position++;
    if (*character == ' ' && (!console->colour || background == NO_COLOUR)) {
        console->pending_spaces++;
        return;
    }
    for (; console->pending_spaces > 0; console->pending_spaces--) {
        use_colours(console, NO_COLOUR, NO_COLOUR);
        out_char(&console->out, ' ');
    }
    use_colours(console, foreground, background);
    out_bytes(&console->out, character, size);
}

void console_tile(console *console, text_tile tile)
{
    for (int i = 0; i < 2 && tile.text[i]; i++)
        put(console, &tile.text[i], 1, tile.foreground, tile.background);
}

void console_swatch(console *console, text_tile tile)
{
    int32_t end = console->position + 2;
    if (console->narrow)
        tile = (text_tile){{narrow_character(tile)}, tile.foreground, tile.background};
    console_tile(console, tile);
    console_tab(console, end);
}

static void put_text(console *console, const char *text)
{
    while (*text) {
        uint32_t code;
        size_t size = utf8_next(text, &code);
        bool safe = size > 0 && !is_control(code);
        put(console, safe ? text : "?", safe ? size : 1, NO_COLOUR, NO_COLOUR);
        text += MAX(size, 1);
    }
}

void console_print(console *console, const char *format, ...)
{
    char text[LONGEST_PHRASE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_text(console, text);
}

void console_tab(console *console, int32_t position)
{
    while (console->position < position)
        put_text(console, " ");
}

void console_end_line(console *console)
{
    use_colours(console, NO_COLOUR, NO_COLOUR);
    out_char(&console->out, '\n');
    console->pending_spaces = console->position = 0;
}

void console_fresh_line(console *console)
{
    if (console->position > 0)
        console_end_line(console);
}

void console_make_room(console *console, int32_t gap, int32_t width)
{
    if (console->position + gap + width > console->line_width)
        console_fresh_line(console);
    else if (console->position > 0)
        console_tab(console, console->position + gap);
}

void console_wrap(console *console, const char *text)
{
    while (*text) {
        const char *comma = strstr(text, ", ");
        int length = comma ? (int)(comma + 1 - text) : (int)strlen(text);
        if (console->position > HANGING_INDENT &&
            console->position + 1 + length > console->line_width) {
            console_end_line(console);
            console_tab(console, HANGING_INDENT - 1);
        }
        console_print(console, " %.*s", length, text);
        text += length + (comma != NULL);
    }
}

void console_legend(console *console, text_tile tile, const char *format, ...)
{
    char text[LONGEST_PHRASE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    int32_t next_column = ((console->position + 1) / LEGEND_COLUMN + 1) * LEGEND_COLUMN;
    console_make_room(console, next_column - console->position, 3 + (int32_t)strlen(text));
    console_swatch(console, tile);
    int32_t end = console->position + 1 + (int32_t)strlen(text);
    console_wrap(console, text);
    if (end > console->line_width)
        console_fresh_line(console);
}

uint32_t colour_mix(uint32_t from, uint32_t to, double share)
{
    uint32_t part = (uint32_t)(256 * MIN(MAX(share, 0), 1)), mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((from >> shift & 255) * (256 - part) + (to >> shift & 255) * part) / 256 << shift;
    return mixed;
}

/* Toward sunlight and toward shadow, which look livelier than white and black. */
uint32_t colour_shade(uint32_t colour, double amount)
{
    return colour_mix(colour, amount > 0 ? 0xFFF8DC : 0x0A1420, fabs(amount));
}

text_tile tile_on(const char *text, uint32_t background, double contrast)
{
    uint32_t brightness =
        (3 * (background >> 16) + 6 * (background >> 8 & 255) + (background & 255)) / 10;
    uint32_t foreground = colour_shade(background, brightness < 80 ? contrast : -contrast);
    return (text_tile){{text[0], text[1]}, foreground, background};
}

text_tile with_narrow(text_tile tile, char narrow)
{
    tile.text[3] = narrow;
    return tile;
}

char narrow_character(text_tile tile)
{
    return tile.text[tile.text[3] ? 3 : 0];
}

static uint32_t faded(uint32_t colour)
{
    return colour == NO_COLOUR ? colour : colour_mix(colour, 0x1C222C, 0.62);
}

text_tile remembered_tile(text_tile tile, bool whole)
{
    tile.foreground = faded(tile.foreground);
    tile.background = faded(tile.background);
    if (whole)
        return tile;
    tile.text[1] = tile.text[1] ? ' ' : '\0';
    return with_narrow(tile, '`');
}

text_tile material_tile(const cm_material *material)
{
    const char text[2] = {material->glyph[0], material->glyph[0]};
    return tile_on(text, material->colour, 0.35);
}

number_text metres_text(double metres)
{
    return real_text(floor(metres * 100 + 0.5) / 100);
}
