/* The section view: an upright cut through the middle of a row or line of columns. */
#include "map/level_cut.h"
#include "view/awareness.h"
#include "view/captions.h"
#include "view/views.h"

#include <math.h>
#include <string.h>

enum {
    MARGIN = 8, /* characters, for heights */
    MOST_ROWS = 64,
    LONGEST_REPEAT = 5, /* rows */
    WIDEST_TILE = 4
};

/* A built face that rises this much across a column is drawn as a slope. Metres. */
#define LEAST_SLOPE 0.3
/* The room that is kept for a thing that lies on a floor. */
#define LYING_HEIGHT 0.5

typedef struct section_view {
    const cm_map *map;
    bool along_x;
    cm_region line;
    tile_grid strip;    /* the line from above, to choose a column for each tile */
    int32_t tile_width; /* characters */
    double row_height;
    int32_t lowest_row, highest_row; /* row n begins at n times row_height */
    material_set materials;
    bool has_slopes;
    view_scope scope;
    text_tile *marked; /* what is drawn in the air of each row and tile; no text for nothing */
    text_tile *cut;    /* the same for the pieces in each row and character */
    stroke_usage strokes;
} section_view;

static cm_status find_line(const cm_view_options *view, bool along_x, cm_region *line,
                           cm_error *error)
{
    *line = view->region;
    int32_t at = along_x ? view->z : view->x;
    int32_t *first = along_x ? &line->z : &line->x, *count = along_x ? &line->height : &line->width;
    if (at < *first || at >= *first + *count)
        return fail(error, CM_INVALID, "cannot cut at %c=%d: it must be from %d to %d",
                    along_x ? 'z' : 'x', at, *first, *first + *count - 1);
    *first = at;
    *count = 1;
    return CM_OK;
}

/* The strip always runs eastward, whichever way the line does. */
static cm_status start_strip(section_view *section, int32_t line_width, cm_error *error)
{
    cm_region line = section->line;
    cm_region strip = section->along_x ? (cm_region){line.x, 0, line.width, 1}
                                       : (cm_region){line.z, 0, line.height, 1};
    int32_t scale = scale_to_fit(strip, line_width - MARGIN + NARROWEST_MARGIN, 2);
    TRY(tile_grid_start(&section->strip, strip, scale, error));
    section->strip.margin = MARGIN;
    section->tile_width = strip.width * WIDEST_TILE <= line_width - MARGIN ? WIDEST_TILE : 2;
    return CM_OK;
}

/* Finds the next piece that the cut meets, and from where to where along the cut it does. */
static bool next_piece_cut(const section_view *section, pieces *near, double *from, double *to)
{
    cm_region line = section->line;
    fixed_box middle = region_box(line);
    if (section->along_x)
        middle.least.z = middle.most.z = column_centre(line.x, line.z).z;
    else
        middle.least.x = middle.most.x = column_centre(line.x, line.z).x;
    while (next_piece(near)) {
        if (!line_meets_box(&near->found.line, middle))
            continue;
        cm_line ends = line_ends(&near->found.line);
        if (!section->along_x)
            ends = (cm_line){{ends.from.z, ends.from.x}, {ends.to.z, ends.to.x}};
        double at = (section->along_x ? line.z : line.x) + 0.5;
        *from = MIN(ends.from.x, ends.to.x);
        *to = MAX(ends.from.x, ends.to.x);
        if (ends.from.z != ends.to.z)
            *from = *to = ends.from.x + (ends.to.x - ends.from.x) * (at - ends.from.z) /
                                            (ends.to.z - ends.from.z);
        return true;
    }
    return false;
}

static pieces pieces_near(const section_view *section)
{
    return pieces_touching(section->map, section->line, SOLID_PIECES | OPEN_DOOR_PIECES);
}

/* The lowest row whose middle is at or above a height. */
static int32_t row_from(const section_view *section, double y)
{
    return (int32_t)ceil(y / section->row_height - 0.5);
}

/* The height of the highest unit that hovers, or -1. It brings `lowest` down to them all. */
static double highest_hovering(const section_view *section, double *lowest)
{
    double highest = -1;
    for (marker_iterator all = {.scope = &section->scope}; next_marker(&all);)
        if (all.marker.hovers) {
            *lowest = fmin(*lowest, all.marker.bottom);
            highest = fmax(highest, all.marker.bottom);
        }
    return highest;
}

/* Chooses the columns to show, and rows that span them. False if there are none. */
static bool measure(section_view *section)
{
    const cm_map *map = section->map;
    double lowest = INFINITY, highest = 0;
    for (store_cursor at = cursor_over(&map->store, section->line); cursor_next(&at);) {
        const cm_layer *top = top_layer(at.stack);
        tile_grid_offer(&section->strip, section->along_x ? at.x : at.z, 0,
                        material_of(map, top)->natural ? 1 : 2);
        lowest = fmin(lowest, face_lowest(at.stack.layers[0].bottom));
        highest = fmax(highest, face_highest(top->top));
    }
    double from, to;
    for (pieces near = pieces_near(section); next_piece_cut(section, &near, &from, &to);) {
        lowest = fmin(lowest, near.found.bottom);
        highest = fmax(highest, near.found.top);
    }
    double hovering = highest_hovering(section, &lowest);
    if (highest == 0 && hovering < 0)
        return false;
    for (marker_iterator all = {.scope = &section->scope}; next_marker(&all);)
        if (!marker_is_zone(&all.marker) && !marker_is_stroke(&all.marker))
            highest = fmax(highest, fmax(all.marker.top, all.marker.bottom + LYING_HEIGHT));
    section->row_height = highest - lowest <= 4 ? 0.25 : 0.5;
    while ((highest - lowest) / section->row_height > MOST_ROWS)
        section->row_height *= 2;
    section->lowest_row = (int32_t)floor(lowest / section->row_height);
    section->highest_row = (int32_t)ceil(highest / section->row_height) - 1;
    section->highest_row = MAX(section->highest_row, row_from(section, hovering));
    return true;
}

static text_tile *marked_at(const section_view *section, int32_t row, int32_t index)
{
    ASSERT(row >= section->lowest_row && row <= section->highest_row);
    return &section->marked[(row - section->lowest_row) * section->strip.across + index];
}

/* Like a layer, a marker shows in the rows whose middles it holds, and in one at least. */
static void draw_marker(section_view *section, const marker *marker)
{
    const tile_grid *strip = &section->strip;
    cm_region shared = region_overlap(section->line, marker->region);
    int32_t first = row_from(section, marker->bottom);
    int32_t last = MAX(row_from(section, marker->top) - 1, first);
    for (int32_t i = 0; i < MAX(shared.width, shared.height); i++) {
        int32_t x = shared.x + i % shared.width, z = shared.z + i / shared.width;
        int32_t index = ((section->along_x ? x : z) - strip->region.x) / strip->scale;
        if (!marker_covers(marker, x, z))
            continue;
        for (int32_t row = MAX(first, section->lowest_row); row <= MIN(last, section->highest_row);
             row++)
            *marked_at(section, row, index) = marker->tile;
    }
}

static text_tile *cut_at(const section_view *section, int32_t row, int32_t character)
{
    int32_t width = section->strip.across * section->tile_width;
    ASSERT(character >= 0 && character < width);
    return &section->cut[(row - section->lowest_row) * width + character];
}

static int32_t character_at(const section_view *section, double coordinate)
{
    const tile_grid *strip = &section->strip;
    double character = (coordinate - strip->region.x) * section->tile_width / strip->scale;
    return MIN(MAX((int32_t)character, 0), strip->across * section->tile_width - 1);
}

/* One that crosses the cut is a character wide. */
static void draw_piece(section_view *section, const piece *piece, double from, double to)
{
    stroke drawn = stroke_of(section->map, piece);
    text_tile tile = stroke_tile(drawn.kind, drawn.material, '|');
    int32_t first = MIN(row_from(section, piece->bottom), section->highest_row);
    int32_t last = MIN(MAX(row_from(section, piece->top) - 1, first), section->highest_row);
    int32_t left = character_at(section, from),
            right = character_at(section, MAX(from, to - SLACK));
    stroke_note(&section->strokes, drawn.kind, drawn.material);
    for (int32_t row = first; row <= last; row++)
        for (int32_t character = left; character <= right; character++)
            *cut_at(section, row, character) = tile;
}

static cm_status draw_things(section_view *section, cm_error *error)
{
    size_t tiles =
        (size_t)(section->highest_row - section->lowest_row + 1) * (size_t)section->strip.across;
    section->marked = cm_calloc(tiles, sizeof(text_tile));
    section->cut = cm_calloc(tiles * (size_t)section->tile_width, sizeof(text_tile));
    if (!section->marked || !section->cut)
        return fail_memory(error);
    for (marker_iterator all = {.scope = &section->scope}; next_marker(&all);)
        if (!marker_is_stroke(&all.marker))
            draw_marker(section, &all.marker);
    double from, to;
    for (pieces near = pieces_near(section); next_piece_cut(section, &near, &from, &to);)
        draw_piece(section, &near.found, from, to);
    return CM_OK;
}

/* `along` is a fraction of the way across the column. */
static double height_along(const section_view *section, const float face[4], double along)
{
    return section->along_x ? cm_face_height(face, along, 0.5) : cm_face_height(face, 0.5, along);
}

/* A layer shows in the rows whose middles it holds. So that no thin floor is missed, one that holds
 * none shows in the row of its own middle. The higher of two wins. */
static const cm_layer *layer_in_row(const section_view *section, stack stack, double along,
                                    int32_t row)
{
    for (size_t i = stack.count; i-- > 0;) {
        if (layer_shown(section->map, stack, &stack.layers[i]) != &stack.layers[i])
            continue;
        double bottom = height_along(section, stack.layers[i].bottom, along);
        double top = height_along(section, stack.layers[i].top, along);
        int32_t first = row_from(section, bottom), end = row_from(section, top);
        if (first < end ? first <= row && row < end
                        : top > bottom && floor((bottom + top) / 2 / section->row_height) == row)
            return &stack.layers[i];
    }
    return NULL;
}

static cm_column column_of_tile(const section_view *section, int32_t index)
{
    int32_t at = section->strip.slots[index].x;
    return section->along_x ? (cm_column){at, section->line.z} : (cm_column){section->line.x, at};
}

static stack stack_of_tile(const section_view *section, int32_t index)
{
    cm_column at = column_of_tile(section, index);
    return section->strip.slots[index].priority ? map_column(section->map, at.x, at.z) : (stack){0};
}

/* Whether a row and the one beneath it cut the very same layers, all of them natural. */
static bool ground_repeats(const section_view *section, int32_t row)
{
    bool any = false;
    for (int32_t i = 0; i < section->strip.across; i++) {
        if (strcmp(marked_at(section, row, i)->text, marked_at(section, row - 1, i)->text) != 0)
            return false;
        stack stack = stack_of_tile(section, i);
        for (int32_t part = 0; part < section->tile_width; part++) {
            double along = (part + 0.5) / section->tile_width;
            const cm_layer *layer = layer_in_row(section, stack, along, row);
            int32_t character = i * section->tile_width + part;
            if (layer != layer_in_row(section, stack, along, row - 1) ||
                cut_at(section, row, character)->text[0] ||
                cut_at(section, row - 1, character)->text[0] ||
                (layer && !material_of(section->map, layer)->natural))
                return false;
            any |= layer != NULL;
        }
    }
    return any;
}

static text_tile draw_character(section_view *section, int32_t index, int32_t part, int32_t row)
{
    stack stack = stack_of_tile(section, index);
    double along = (part + 0.5) / section->tile_width;
    const cm_layer *layer = layer_in_row(section, stack, along, row);
    if (!layer)
        return (text_tile){" ", NO_COLOUR, NO_COLOUR};
    const cm_material *material = material_of(section->map, layer);
    text_tile tile = material_tile(material);
    tile.text[1] = '\0';
    section->materials.used[layer->type] = true;

    double rise = height_along(section, layer->top, 1) - height_along(section, layer->top, 0);
    if (!material->natural && fabs(rise) >= LEAST_SLOPE &&
        !layer_in_row(section, stack, along, row + 1)) {
        tile.text[0] = rise > 0 ? '/' : '\\';
        section->has_slopes = true;
    }
    cm_column at = column_of_tile(section, index);
    if (is_layer_remembered(section->map,
                            (cm_surface){at.x, at.z, (int32_t)(layer - stack.layers)})) {
        tile = remembered_tile(tile, true);
        tile.text[0] = (char)(part % 2 ? ' ' : tile.text[0]);
    }
    return tile;
}

/* A zone, whose tile starts with a space, shows only in the air. */
static text_tile draw_part(section_view *section, int32_t index, int32_t part, int32_t row)
{
    text_tile over = *marked_at(section, row, index);
    text_tile cut = *cut_at(section, row, index * section->tile_width + part);
    if (cut.text[0])
        return cut;
    text_tile layer = draw_character(section, index, part, row);
    if (!over.text[0] || (over.text[0] == ' ' && layer.text[0] != ' '))
        return layer;
    return (text_tile){{over.text[part % 2]}, over.foreground, over.background};
}

/* Heights label the bottom of every other row. */
static void print_row(section_view *section, int32_t row, console *console)
{
    if (row % 2 == 0 || row == section->lowest_row)
        console_print(console, "%*s_", MARGIN - 2, METRES(row * section->row_height));
    console_tab(console, MARGIN);
    for (int32_t i = 0; i < section->strip.across; i++)
        for (int32_t part = 0; part < section->tile_width; part++)
            console_tile(console, draw_part(section, i, part, row));
    console_end_line(console);
}

/* Deep ground that is all alike is left out, so that what is on it fits a screen. */
static void print_rows(section_view *section, console *console)
{
    for (int32_t row = section->highest_row; row >= section->lowest_row; row--) {
        print_row(section, row, console);
        int32_t last = row;
        while (last > section->lowest_row && ground_repeats(section, last))
            last--;
        if (row - last <= LONGEST_REPEAT)
            continue;
        console_print(console, "%*s (%s m the same)", MARGIN - 1, ":",
                      METRES((row - last - 1) * section->row_height));
        console_end_line(console);
        row = last + 1;
    }
}

static void print_picture(section_view *section, console *console)
{
    const tile_grid *strip = &section->strip;
    console_print(console, "; a line is %s m high", METRES(section->row_height));
    console_end_line(console);
    captions_fog(section->map, console);
    if (strip->scale > 1) {
        console_print(console, "Scaled down: two characters are %d columns", strip->scale);
        console_end_line(console);
    }
    console_end_line(console);
    print_rows(section, console);
    int32_t starts[LONGEST_LINE];
    for (int32_t i = 0; i < strip->across; i++)
        starts[i] = i * section->tile_width;
    ruler_print(strip, section->along_x ? "x" : "z", starts, console);
    console_end_line(console);
    material_set_legend(&section->materials, section->map, console);
    strokes_legend(&section->strokes, section->map, console);
    if (section->has_slopes)
        console_legend(console, (text_tile){"/\\", NO_COLOUR, NO_COLOUR}, "a built slope");
    captions_legend(&section->scope, console);
}

cm_status view_section(const cm_map *map, const cm_view_options *view, console *console,
                       cm_error *error)
{
    section_view section = {.map = map, .along_x = view->kind == CM_VIEW_SECTION_Z};
    TRY(find_line(view, section.along_x, &section.line, error));
    TRY(start_strip(&section, console->line_width, error));
    section.scope = (view_scope){map, section.line, .y = NAN};
    bool has_layers = measure(&section);
    cm_status status = has_layers ? draw_things(&section, error) : CM_OK;
    console_print(console, "Section at %s=%d, looking %s", section.along_x ? "z" : "x",
                  section.along_x ? view->z : view->x, section.along_x ? "north" : "east");
    if (!has_layers)
        console_print(console, ": no layers");
    else if (status == CM_OK)
        print_picture(&section, console);
    cm_free(section.marked);
    cm_free(section.cut);
    cm_free(section.strip.slots);
    return status;
}
