/* The column view: one column's layers as a table, the highest first, with the air between them. */
#include "view/captions.h"
#include "view/views.h"

#include <math.h>
#include <string.h>

typedef struct face_text {
    char text[4 * sizeof(number_text)];
} face_text;

/* Where each part of a line begins, in characters. */
typedef struct tab_stops {
    int32_t material, integrity, bottom, top;
} tab_stops;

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

static tab_stops find_stops(const cm_map *map, stack stack)
{
    size_t name = strlen("material"), bottom = strlen("bottom");
    for (size_t i = 0; i < stack.count; i++) {
        name = MAX(name, strlen(material_of(map, &stack.layers[i])->name));
        bottom = MAX(bottom, strlen(describe_face(stack.layers[i].bottom).text));
    }
    tab_stops stops = {.material = (int32_t)strlen("layer ## ")};
    stops.integrity = stops.material + (int32_t)name + 2;
    stops.bottom = stops.integrity + (int32_t)strlen("integrity") + 2;
    stops.top = stops.bottom + (int32_t)bottom + 2;
    return stops;
}

static void print_cell(console *console, int32_t stop, const char *text)
{
    console_tab(console, stop);
    console_print(console, "%s", text);
}

static void print_heading(const tab_stops *stops, console *console)
{
    print_cell(console, 0, "layer");
    print_cell(console, stops->material, "material");
    print_cell(console, stops->integrity, "integrity");
    print_cell(console, stops->bottom, "bottom");
    print_cell(console, stops->top, "top");
    console_end_line(console);
}

static void print_layer(const cm_material *material, const cm_layer *layer, const tab_stops *stops,
                        console *console)
{
    console_tile(console, material_tile(material));
    print_cell(console, stops->material, material->name);
    console_tab(console, stops->integrity);
    if (material->hp > 0)
        console_print(console, "%d/%d", layer->integrity, material->hp);
    else
        console_print(console, "-");
    print_cell(console, stops->bottom, describe_face(layer->bottom).text);
    print_cell(console, stops->top, describe_face(layer->top).text);
    console_end_line(console);
}

static void print_air(const cm_layer *below, const cm_layer *above, const tab_stops *stops,
                      console *console)
{
    if (faces_equal(below->top, above->bottom))
        return;
    console_tab(console, stops->material);
    console_print(console, "(%s m of air)",
                  METRES(face_centre(above->bottom) - face_centre(below->top)));
    console_end_line(console);
}

static void print_layers(const cm_map *map, stack stack, console *console)
{
    tab_stops stops = find_stops(map, stack);
    print_heading(&stops, console);
    for (size_t i = stack.count; i-- > 0;) {
        const cm_layer *layer = &stack.layers[i];
        console_print(console, "%5zu ", i);
        print_layer(material_of(map, layer), layer, &stops, console);
        if (i > 0)
            print_air(layer - 1, layer, &stops, console);
    }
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
    const cm_biome *biome = cm_map_biome_at(map, view->x, view->z);
    if (biome)
        console_print(console, ", biome %s", biome->name);
    console_end_line(console);
    if (stack.count > 0)
        print_layers(map, stack, console);
    captions_list(&(view_scope){map, {view->x, view->z, 1, 1}, .y = NAN}, console);
    return CM_OK;
}
