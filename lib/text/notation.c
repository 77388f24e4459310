#include "text/notation.h"
#include "base/number.h"
#include "map/catalog.h"
#include "text/write.h"

#include <math.h>

static const field size_spec_fields[] = {
    FIELD(size_spec, width, FIELD_INT, REQUIRED, .min = 1, .max = CM_MAX_SIDE),
    FIELD(size_spec, height, FIELD_INT, REQUIRED, .min = 1, .max = CM_MAX_SIDE),
};
const form size_spec_form = {FORM("a size", size_spec, size_spec_fields), .tuple = true};

bool parse_region(const char *text, cm_region *region)
{
    cm_region read;
    bool whole = scan_int(&text, &read.x) && *text++ == ',' && scan_int(&text, &read.z) &&
                 *text++ == ',' && scan_int(&text, &read.width) && *text++ == ',' &&
                 scan_int(&text, &read.height) && !*text && !region_is_empty(read);
    if (whole)
        *region = read;
    return whole;
}

/* ---- Layers ---- */

static const char *check_layer_spec(const void *value)
{
    const layer_spec *spec = value;
    bool has_top = !isnan(spec->top[0]), has_bottom = !isnan(spec->bottom[0]);
    if (spec->shape != NO_SHAPE)
        return has_top || has_bottom ? "a layer takes a 'shape', or 'bottom' and 'top', not both"
                                     : NULL;
    if (!isnan(spec->y) || !isnan(spec->height))
        return "'y' and 'height' go with a 'shape'; otherwise give 'bottom' and 'top'";
    return has_top && has_bottom ? NULL : "a layer needs 'bottom' and 'top', or a 'shape'";
}

static const char *const shape_names[] = {"FULL", "HALF", "SLAB", "SLOPE", "WEDGE", NULL};
static const field layer_spec_fields[] = {
    FIELD(layer_spec, type, FIELD_WORD, REQUIRED, .help = "a material"),
    FIELD(layer_spec, bottom, FIELD_HEIGHTS, .help = "one height, or four: NW, NE, SE, SW"),
    FIELD(layer_spec, top, FIELD_HEIGHTS, .help = "likewise"),
    FIELD(layer_spec, shape, FIELD_ENUM, .names = shape_names,
          .help = "or FULL, HALF, SLAB, SLOPE or WEDGE"),
    FIELD(layer_spec, y, FIELD_REAL, IN_METRES, .min = -CM_MAX_VERTICAL_BOUNDS,
          .max = CM_MAX_VERTICAL_BOUNDS, .help = "where the shape stands (0)"),
    FIELD(layer_spec, height, FIELD_REAL, IN_METRES, .min = 0.0001, .max = CM_MAX_VERTICAL_BOUNDS,
          .help = "scales the shape (1)"),
    FIELD(layer_spec, rot, FIELD_INT, .min = -INT32_MAX, .max = INT32_MAX,
          .help = "quarter turns clockwise"),
    FIELD(layer_spec, integrity, FIELD_INT, .max = UINT8_MAX, .help = "full by default"),
};
static const layer_spec unset_layer = {.bottom = {NAN, NAN, NAN, NAN},
                                       .top = {NAN, NAN, NAN, NAN},
                                       .shape = NO_SHAPE,
                                       .y = NAN,
                                       .height = NAN,
                                       .integrity = INT_UNSET};
const form layer_spec_form = {FORM("a layer", layer_spec, layer_spec_fields),
                              .defaults = &unset_layer, .check = check_layer_spec};

cm_status read_material(const reader *reader, const cm_map *map, const word *name,
                        const cm_material **material)
{
    return error_at(reader, name, material_named(map, name->text, material, reader->error));
}

cm_status layer_from_spec(const reader *reader, const cm_map *map, const layer_spec *spec,
                          cm_layer *layer)
{
    const cm_material *material;
    TRY(read_material(reader, map, &spec->type, &material));
    *layer = (cm_layer){
        .type = (uint8_t)material->type,
        .integrity = (uint8_t)(spec->integrity == INT_UNSET ? material->hp : spec->integrity)};
    memcpy(layer->bottom, spec->bottom, sizeof layer->bottom);
    memcpy(layer->top, spec->top, sizeof layer->top);
    if (spec->shape != NO_SHAPE)
        TRY(cm_layer_shape(layer, (cm_shape)spec->shape, isnan(spec->y) ? 0 : spec->y,
                           isnan(spec->height) ? 1 : spec->height, reader->error));
    cm_layer_turn(layer, spec->rot);
    return CM_OK;
}

layer_spec layer_to_spec(const cm_map *map, const cm_layer *layer)
{
    const cm_material *material = material_of(map, layer);
    layer_spec spec = unset_layer;
    spec.type.text = material->name;
    memcpy(spec.bottom, layer->bottom, sizeof spec.bottom);
    memcpy(spec.top, layer->top, sizeof spec.top);
    if (layer->integrity != material->hp)
        spec.integrity = layer->integrity;
    return spec;
}

/* ---- Columns ---- */

static const field column_spec_fields[] = {
    FIELD(column_spec, x, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(column_spec, z, FIELD_INT, REQUIRED, .max = CM_MAX_SIDE),
    FIELD(column_spec, layers, FIELD_LIST, REQUIRED,
          .item = ITEM(layer_spec, FIELD_STRUCT, .form = &layer_spec_form)),
};
const form column_spec_form = {FORM("a column", column_spec, column_spec_fields)};

cm_status column_from_spec(const reader *reader, const cm_map *map, const column_spec *spec,
                           column *column)
{
    /* One too many is enough for the invariants to refuse. */
    column->count = MIN(spec->layers.count, CM_MAX_LAYERS + 1U);
    for (size_t i = 0; i < column->count; i++)
        TRY(layer_from_spec(reader, map, &spec->layers.items[i], &column->layers[i]));
    return CM_OK;
}

/* ---- Places ---- */

static cm_status read_place(const reader *reader, const node *given, void *value)
{
    static const field coordinate = {
        .key = "x and z", .type = FIELD_INT, .min = -INT32_MAX, .max = INT32_MAX};
    place *place = value;
    if (given->kind == NODE_LIST && given->count == 2) {
        *place = (struct place){.kind = PLACE_COLUMN};
        TRY(read_field(reader, given->items[0], &coordinate, &place->x));
        return read_field(reader, given->items[1], &coordinate, &place->z);
    }
    if (given->kind != NODE_SCALAR || given->never_text)
        return fail_at(reader, given, "a place is text such as \"3,4\" or \"3,4:0\", not %s",
                       describe(given).text);
    const char *text = arena_text(reader->arena, given->text);
    if (!text)
        return fail_memory(reader->error);
    return error_at(reader, given, place_parse(text, place, reader->error));
}

static void write_place(writer *writer, const void *value)
{
    const place *place = value;
    char text[80];
    if (place->kind == PLACE_SPAWN)
        (void)snprintf(text, sizeof text, "spawn:%d", place->index);
    else if (place->kind == PLACE_LAYER)
        (void)snprintf(text, sizeof text, "%d,%d:%d", place->x, place->z, place->index);
    else if (place->kind == PLACE_HEIGHT || place->kind == PLACE_AIR)
        (void)snprintf(text, sizeof text, "%d,%d%c%s%s", place->x, place->z,
                       place->kind == PLACE_AIR ? '^' : '@', REAL(place->y),
                       length_unit_name(place->y_unit));
    else
        (void)snprintf(text, sizeof text, "%d,%d", place->x, place->z);
    write_string(writer, place->kind == PLACE_LABEL ? place->label : text);
}

const custom_field place_field = {read_place, write_place};
