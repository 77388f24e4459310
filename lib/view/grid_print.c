#include "view/grid_print.h"
#include "view/stroke_raster.h"

#include <string.h>

typedef struct grid_printer {
    const grid_layout *layout;
    stroke_raster raster;
    stroke_usage *usage;
} grid_printer;

/* Where a character or a line is: in a tile, or in the gutter before it. */
typedef struct axis_place {
    int32_t position, tile;
    int32_t part; /* of the tile; -1 in the gutter */
} axis_place;

static axis_place next_place(const layout_axis *axis, axis_place place)
{
    place.position++;
    place.tile += place.position >= axis->start[place.tile] + axis->tile_size;
    place.part = place.position - axis->start[place.tile];
    return place;
}

static axis_place first_place(const layout_axis *axis)
{
    return next_place(axis, (axis_place){.position = -1});
}

static text_tile one_character(text_tile tile, char character)
{
    return (text_tile){{character}, tile.foreground, tile.background};
}

/* What fills the gutter between two slots. */
static tile_slot between(const grid_layout *layout, tile_slot from, tile_slot to)
{
    if (from.spread == SPREAD_JOINS && to.spread == SPREAD_JOINS &&
        strcmp(from.tile.text, to.tile.text) == 0)
        return from;
    tile_slot ground = to.spread < from.spread ? to : from;
    if (ground.spread != SPREAD_GROUND || layout->style == LAYOUT_ROOMY)
        ground.tile = (text_tile){"  ", ground.tile.foreground, ground.tile.background};
    return ground;
}

/* The slot of a tile, or what fills the gutter to its north. */
static tile_slot slot_in_line(const grid_layout *layout, int32_t east, axis_place z)
{
    const tile_grid *grid = &layout->grid;
    if (east < 0 || east == grid->across || z.tile == grid->down || (z.tile == 0 && z.part < 0))
        return (tile_slot){.tile = BLANK_TILE};
    const tile_slot *slot = &grid->slots[z.tile * grid->across + east];
    return z.part < 0 ? between(layout, slot[-grid->across], *slot) : *slot;
}

static bool stroke_at(const grid_printer *printer, int32_t x, int32_t z, text_tile *tile)
{
    return raster_tile(&printer->raster, x, z, tile, printer->usage);
}

static text_tile gutter_character(const grid_layout *layout, axis_place x, axis_place z)
{
    tile_slot slot = slot_in_line(layout, x.tile - 1, z);
    if (layout->style != LAYOUT_SHARED && x.tile > 0 && x.tile < layout->x.tiles)
        slot = between(layout, slot, slot_in_line(layout, x.tile, z));
    else if (layout->style != LAYOUT_SHARED)
        slot.tile = BLANK_TILE;
    if (layout->style == LAYOUT_NARROW)
        return one_character(slot.tile, narrow_character(slot.tile));
    return one_character(slot.tile, slot.tile.text[1]);
}

static text_tile character_at(const grid_printer *printer, axis_place x, axis_place z)
{
    const grid_layout *layout = printer->layout;
    text_tile stroke;
    if (x.part < 0) {
        bool hidden = layout->style == LAYOUT_SHARED && layout->grid.scale > 1 &&
                      slot_in_line(layout, x.tile - 1, z).marked;
        return !hidden && stroke_at(printer, x.position, z.position, &stroke)
                   ? stroke
                   : gutter_character(layout, x, z);
    }
    tile_slot slot = slot_in_line(layout, x.tile, z);
    if ((z.part < 0 || !slot.marked) && stroke_at(printer, x.position, z.position, &stroke))
        return stroke;
    bool narrow =
        layout->style == LAYOUT_NARROW ||
        (layout->style == LAYOUT_SHARED && layout->grid.scale == 1 &&
         slot.spread != SPREAD_GROUND && stroke_at(printer, x.position + 1, z.position, &stroke));
    return one_character(slot.tile,
                         (char)(narrow ? narrow_character(slot.tile) : slot.tile.text[x.part]));
}

static void print_line(const grid_printer *printer, axis_place z, console *console)
{
    const grid_layout *layout = printer->layout;
    const tile_grid *grid = &layout->grid;
    if (z.part >= 0)
        console_print(console, "%*d", grid->margin - 1, grid->region.z + z.tile * grid->scale);
    console_tab(console, grid->margin);
    for (axis_place x = first_place(&layout->x); x.position < axis_length(&layout->x);
         x = next_place(&layout->x, x))
        console_tile(console, character_at(printer, x, z));
    console_end_line(console);
}

static void print_scale(const grid_layout *layout, console *console)
{
    int32_t scale = layout->grid.scale;
    bool narrow = layout->style == LAYOUT_NARROW;
    if (scale > 1)
        console_print(console, "Scaled down: a %s is %d x %d columns",
                      narrow ? "character" : "tile", scale, scale);
    else if (narrow)
        console_print(console, "Narrowed: a column is one character");
    console_fresh_line(console);
}

cm_status grid_print(const grid_layout *layout, const cm_map *map, stroke_usage *usage,
                     console *console, cm_error *error)
{
    grid_printer printer = {layout, .usage = usage};
    if (!rasterise_strokes(&printer.raster, layout, map))
        return fail_memory(error);
    print_scale(layout, console);
    console_end_line(console);
    ruler_print(&layout->grid, "x", layout->x.start, console);
    for (axis_place z = first_place(&layout->z); z.position < axis_length(&layout->z);
         z = next_place(&layout->z, z))
        print_line(&printer, z, console);
    console_print(console, "%*s", layout->grid.margin - 1, "z");
    console_end_line(console);
    console->narrow = layout->style == LAYOUT_NARROW;
    cm_free(printer.raster.cells);
    return CM_OK;
}
