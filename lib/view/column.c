/* One column's layers as a table, the highest first, with the air between them. */
#include "view/captions.h"
#include "view/view.h"

#include <math.h>
#include <string.h>

typedef struct face_text {
    char text[4 * sizeof(number_text)];
} face_text;

/* Where each part of a line begins, in characters. */
typedef struct stops {
    int32_t material, integrity, bottom, top;
} stops;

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

static stops find_stops(const cm_map *map, stack stack)
{
    size_t name = strlen("material"), bottom = strlen("bottom");
    for (size_t i = 0; i < stack.count; i++) {
        name = MAX(name, strlen(material_of(map, &stack.layers[i])->name));
        bottom = MAX(bottom, strlen(describe_face(stack.layers[i].bottom).text));
    }
    stops stops = {.material = (int32_t)strlen("layer ## ")};
    stops.integrity = stops.material + (int32_t)name + 2;
    stops.bottom = stops.integrity + (int32_t)strlen("integrity") + 2;
    stops.top = stops.bottom + (int32_t)bottom + 2;
    return stops;
}

static void print_cell(sheet *sheet, int32_t stop, const char *text)
{
    sheet_tab(sheet, stop);
    sheet_print(sheet, "%s", text);
}

static void print_heading(const stops *stops, sheet *sheet)
{
    print_cell(sheet, 0, "layer");
    print_cell(sheet, stops->material, "material");
    print_cell(sheet, stops->integrity, "integrity");
    print_cell(sheet, stops->bottom, "bottom");
    print_cell(sheet, stops->top, "top");
    sheet_end_line(sheet);
}

static void print_layer(const cm_material *material, const cm_layer *layer, const stops *stops,
                        sheet *sheet)
{
    sheet_tile(sheet, material_tile(material));
    print_cell(sheet, stops->material, material->name);
    sheet_tab(sheet, stops->integrity);
    if (material->hp > 0)
        sheet_print(sheet, "%d/%d", layer->integrity, material->hp);
    else
        sheet_print(sheet, "-");
    print_cell(sheet, stops->bottom, describe_face(layer->bottom).text);
    print_cell(sheet, stops->top, describe_face(layer->top).text);
    sheet_end_line(sheet);
}

static void print_air(const cm_layer *below, const cm_layer *above, const stops *stops,
                      sheet *sheet)
{
    if (faces_equal(below->top, above->bottom))
        return;
    sheet_tab(sheet, stops->material);
    sheet_print(sheet, "(%s m of air)",
                METRES(face_centre(above->bottom) - face_centre(below->top)));
    sheet_end_line(sheet);
}

static void print_layers(const cm_map *map, stack stack, sheet *sheet)
{
    stops stops = find_stops(map, stack);
    print_heading(&stops, sheet);
    for (size_t i = stack.count; i-- > 0;) {
        const cm_layer *layer = &stack.layers[i];
        sheet_print(sheet, "%5zu ", i);
        print_layer(material_of(map, layer), layer, &stops, sheet);
        if (i > 0)
            print_air(layer - 1, layer, &stops, sheet);
    }
}

cm_status view_column(const cm_map *map, const cm_view_options *view, sheet *sheet, cm_error *error)
{
    if (!map_contains(map, view->x, view->z))
        return fail(error, CM_INVALID, "column %d,%d is off the map, which is %d x %d", view->x,
                    view->z, map->header.width, map->header.height);
    stack stack = map_column(map, view->x, view->z);
    sheet_print(sheet, "Column %d,%d: %zu layer%s", view->x, view->z, stack.count,
                plural(stack.count));
    const cm_biome *biome = cm_map_biome_at(map, view->x, view->z);
    if (biome)
        sheet_print(sheet, ", biome %s", biome->name);
    sheet_end_line(sheet);
    if (stack.count > 0)
        print_layers(map, stack, sheet);
    captions_list(&(scope){map, {view->x, view->z, 1, 1}, .y = NAN}, sheet);
    return CM_OK;
}
