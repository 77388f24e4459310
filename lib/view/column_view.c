/* The column view: one column's layers as a table, the highest first, with the air between them. */
#include "base/words.h"
#include "view/awareness.h"
#include "view/captions.h"
#include "view/views.h"

#include <math.h>
#include <string.h>

typedef struct face_text {
    char text[4 * sizeof(number_text)];
} face_text;

enum {
    TABLE_CELLS = 4 /* after a layer's number and tile: material, integrity, bottom and top */
};

/* Exact, and one number if the face is level. */
static face_text describe_face(const float face[4])
{
    face_text described;
    if (face_is_level(face))
        (void)snprintf(described.text, sizeof described.text, "%s", FLOAT(face[0]));
    else
        (void)snprintf(described.text, sizeof described.text, "%s,%s,%s,%s", FLOAT(face[0]),
                       FLOAT(face[1]), FLOAT(face[2]), FLOAT(face[3]));
    return described;
}

/* Where each cell of a row begins, in characters. */
static void find_stops(const cm_map *map, stack stack, int32_t stops[TABLE_CELLS])
{
    size_t name = strlen("material"), bottom = strlen("bottom");
    for (size_t i = 0; i < stack.count; i++) {
        name = MAX(name, strlen(material_of(map, &stack.layers[i])->name));
        bottom = MAX(bottom, strlen(describe_face(stack.layers[i].bottom).text));
    }
    stops[0] = (int32_t)strlen("layer ## ");
    stops[1] = stops[0] + (int32_t)name + 2;
    stops[2] = stops[1] + (int32_t)strlen("integrity") + 2;
    stops[3] = stops[2] + (int32_t)bottom + 2;
}

static void print_row(const int32_t stops[TABLE_CELLS], const char *const cells[TABLE_CELLS],
                      console *console)
{
    for (int i = 0; i < TABLE_CELLS; i++) {
        console_tab(console, stops[i]);
        console_print(console, "%s", cells[i]);
    }
}

static void print_awareness(const cm_map *map, cm_surface at, console *console)
{
    stack stack = map_column(map, at.x, at.z);
    const cm_layer *layer = &stack.layers[at.layer], *shown = layer_shown(map, stack, layer);
    if (shown != layer)
        console_print(console, "  (%s)", shown ? "a top never seen" : "supposed");
    else if (is_layer_remembered(map, at))
        console_print(console, "  (remembered)");
}

static void print_layers(const cm_map *map, int32_t x, int32_t z, console *console)
{
    stack stack = map_column(map, x, z);
    int32_t stops[TABLE_CELLS];
    find_stops(map, stack, stops);
    console_print(console, "layer");
    print_row(stops, (const char *[]){"material", "integrity", "bottom", "top"}, console);
    console_end_line(console);
    for (size_t i = stack.count; i-- > 0;) {
        const cm_layer *layer = &stack.layers[i];
        const cm_material *material = material_of(map, layer);
        face_text bottom = describe_face(layer->bottom), top = describe_face(layer->top);
        char integrity[32] = "-";
        if (material->hp > 0)
            (void)snprintf(integrity, sizeof integrity, "%d/%d", layer->integrity, material->hp);
        console_print(console, "%5zu ", i);
        console_tile(console, material_tile(material));
        print_row(stops, (const char *[]){material->name, integrity, bottom.text, top.text},
                  console);
        print_awareness(map, (cm_surface){x, z, (int32_t)i}, console);
        console_end_line(console);
        if (i > 0 && !faces_equal(layer[-1].top, layer->bottom)) {
            double air = face_centre(layer->bottom) - face_centre(layer[-1].top);
            console_tab(console, stops[0]);
            console_print(console, "(%s m of air)", METRES(air));
            console_end_line(console);
        }
    }
}

static void print_place(const piece *piece, int32_t x, int32_t z, console *console)
{
    cm_line ends = line_ends(&piece->line);
    bool upright = ends.from.x == ends.to.x;
    bool whole = upright ? ends.to.z - ends.from.z == 1 : ends.to.x - ends.from.x == 1;
    if (line_on_side(&piece->line) && whole)
        console_print(console, " on the %s side,",
                      upright ? (ends.from.x == x ? "west" : "east")
                              : (ends.from.z == z ? "north" : "south"));
    else
        console_print(console, " from %s,%s to %s,%s,", METRES(ends.from.x), METRES(ends.from.z),
                      METRES(ends.to.x), METRES(ends.to.z));
}

static void print_piece(const cm_map *map, const piece *piece, int32_t x, int32_t z,
                        console *console)
{
    char text[LONGEST_PHRASE] = "";
    console_swatch(console, stroke_tile(stroke_of(map, piece).kind, piece->material, '|'));
    console_print(console, " panel%s%s", piece->name ? " " : "", piece->name ? piece->name : "");
    print_place(piece, x, z, console);
    text_append(text, sizeof text, "%s, %s to %s m", piece->material->name, FLOAT(piece->bottom),
                FLOAT(piece->top));
    if (piece->material->hp > 0)
        text_append(text, sizeof text, ", integrity %d/%d", piece->integrity, piece->material->hp);
    if (piece->thickness != PANEL_THICKNESS)
        text_append(text, sizeof text, ", %s m thick", REAL(piece->thickness));
    console_wrap(console, text);
    console_end_line(console);
}

cm_status view_column(const cm_map *map, const cm_view_options *view, console *console,
                      cm_error *error)
{
    if (!map_contains(map, view->x, view->z))
        return fail(error, CM_INVALID, "column %d,%d is off the map, which is %d x %d", view->x,
                    view->z, map->header.width, map->header.height);
    stack stack = map_column(map, view->x, view->z);
    console_print(console, "Column %d,%d: %zu layer%s", view->x, view->z, stack.count,
                  plural(stack.count));
    if (!stack.count && is_team_map(map))
        console_print(console, " that %s has seen", cm_map_viewer(map));
    const cm_biome *biome = cm_map_biome_at(map, view->x, view->z);
    if (biome)
        console_print(console, ", biome %s", biome->name);
    console_end_line(console);
    if (stack.count > 0)
        print_layers(map, view->x, view->z, console);
    cm_region column = {view->x, view->z, 1, 1};
    for (pieces near = pieces_touching(map, column, PANEL_PIECES); next_piece_in(&near);)
        print_piece(map, &near.found, view->x, view->z, console);
    captions_list(&(view_scope){map, column, .y = NAN}, console);
    return CM_OK;
}
