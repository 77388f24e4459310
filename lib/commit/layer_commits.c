#include "commit/layer_commits.h"
#include "base/number.h"
#include "edit/carry.h"

#include <math.h>

#define REGION_FIELD(owner)                                            \
    FIELD(owner, region, FIELD_STRUCT, REQUIRED, .form = &region_form, \
          .help = "[x, z, width, height]")
#define SELECTION_FIELD(owner) \
    FIELD(owner, selection, FIELD_STRUCT, INLINE, .form = &selection_form)

/* ---- Selections ---- */

static const char *check_filter(const void *filter)
{
    return ((const struct layer_filter *)filter)->types.count
               ? NULL
               : "'where' needs at least one material";
}

static const field filter_fields[] = {
    FIELD_AS("type", struct layer_filter, types, FIELD_LIST, REQUIRED,
             .item = ITEM(word, FIELD_WORD)),
};
const form layer_filter_form = {FORM("'where'", struct layer_filter, filter_fields),
                                .check = check_filter};
static const field selection_fields[] = {
    REGION_FIELD(selection),
    FIELD(selection, surface, FIELD_INT, .min = INT16_MIN, .max = INT16_MAX,
          .help = "the layer: 0 is the lowest, -1 (the default) the topmost"),
    FIELD(selection, where, FIELD_STRUCT, .form = &layer_filter_form,
          .help = "{type: MATERIALS}: pass over columns that do not match"),
};
static const form selection_form = {FORM("this commit", selection, selection_fields),
                                    .defaults = &(const selection){.surface = -1}};

static cm_status change_one(edit *edit, int32_t x, int32_t z, int index, layer_change *change,
                            const void *context)
{
    column column;
    edit_take_column(edit, x, z, &column);
    TRY(change(edit, context, x, z, &column, (size_t)index));
    return edit_put_column(edit, x, z, &column);
}

static cm_status change_matching(edit *edit, const selection *selection, layer_change *change,
                                 const void *context)
{
    bool wanted[UINT8_MAX + 1] = {false};
    for (size_t i = 0; i < selection->where.types.count; i++) {
        const cm_material *material;
        TRY(read_material(&edit->reader, edit->map, &selection->where.types.items[i], &material));
        wanted[material->type] = true;
    }
    for (store_cursor cursor = cursor_over(&edit->map->store, selection->region);
         cursor_next(&cursor);) {
        int index = stack_index(cursor.stack, selection->surface);
        if (index >= 0 && wanted[cursor.stack.layers[index].type])
            TRY(change_one(edit, cursor.x, cursor.z, index, change, context));
    }
    return CM_OK;
}

cm_status change_selected(edit *edit, const selection *selection, layer_change *change,
                          const void *context)
{
    cm_region region = selection->region;
    TRY(map_check_region(edit->map, region, CM_REFUSED, edit->error));
    if (selection->where.types.count) {
        edit_count_scan(edit, region);
        return change_matching(edit, selection, change, context);
    }
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++) {
            stack stack = map_column(edit->map, x, z);
            int index = stack_index(stack, selection->surface);
            if (index < 0)
                return refuse(edit, "column %d,%d has no layer %d: it has %zu", x, z,
                              selection->surface, stack.count);
            TRY(change_one(edit, x, z, index, change, context));
        }
    return CM_OK;
}

/* ---- set_layer ---- */

cm_status insert_layer(edit *edit, int32_t x, int32_t z, const cm_layer *layer, bool replace)
{
    column column;
    edit_take_column(edit, x, z, &column);
    if (replace)
        column_carve(&column, layer);
    size_t index = column_place_for(&column, layer);
    for (int corner = 0; index < column.count && corner < 4; corner++) {
        const cm_layer *above = &column.layers[index];
        if (layer->top[corner] > above->bottom[corner])
            return refuse(edit,
                          "column %d,%d, layer %zu, corner %s: the new layer overlaps %s from %s "
                          "to %s (\"replace\": true carves room)",
                          x, z, index, corner_names[corner], material_of(edit->map, above)->name,
                          FLOAT(above->bottom[corner]), FLOAT(above->top[corner]));
    }
    column_insert(&column, index, layer);
    return edit_put_column(edit, x, z, &column);
}

cm_status check_room_to_insert(const edit *edit, uint64_t layers, bool replace)
{
    uint64_t replaced = replace ? MIN(layers, cm_map_layer_count(edit->map)) : 0;
    return map_check_room(edit->map, layers - replaced, edit->error);
}

static cm_status apply_set_layer(edit *edit, const void *arguments)
{
    const set_layer_arguments *set = arguments;
    cm_region region = set->region;
    cm_layer layer;
    TRY(layer_from_spec(&edit->reader, edit->map, &set->layer, &layer));
    TRY(map_check_region(edit->map, region, CM_REFUSED, edit->error));
    TRY(edit_check_layer(edit, region.x, region.z, &layer));
    TRY(check_room_to_insert(edit, region_area(region), set->replace));
    for (int32_t z = region.z; z < region.z + region.height; z++)
        for (int32_t x = region.x; x < region.x + region.width; x++)
            TRY(insert_layer(edit, x, z, &layer, set->replace));
    return CM_OK;
}

static const field set_layer_fields[] = {
    REGION_FIELD(set_layer_arguments),
    FIELD(set_layer_arguments, layer, FIELD_STRUCT, REQUIRED, .form = &layer_spec_form,
          .help = "the new layer:"),
    FIELD(set_layer_arguments, replace, FIELD_BOOL,
          .help = "carve room for it, instead of refusing an overlap"),
};
const commit_kind set_layer_kind = {
    .name = "set_layer",
    .alias = "insert_layer",
    .form = &(const form){FORM("set_layer", set_layer_arguments, set_layer_fields)},
    .apply = apply_set_layer,
    .summary = "add a layer to each column of a region",
    .example = "{kind: set_layer, region: [2,2,4,3], layer: {type: brick, bottom: 1, top: 3}}",
};

/* ---- remove_layer ---- */

static cm_status remove_one(edit *edit, const void *context, int32_t x, int32_t z, column *column,
                            size_t index)
{
    (void)edit, (void)context, (void)x, (void)z;
    column_remove(column, index);
    return CM_OK;
}

static cm_status apply_remove_layer(edit *edit, const void *arguments)
{
    return change_selected(edit, arguments, remove_one, NULL);
}

const commit_kind remove_layer_kind = {
    .name = "remove_layer",
    .form = &selection_form,
    .apply = apply_remove_layer,
    .summary = "take a layer out of each column of a region",
    .example = "{kind: remove_layer, region: [2,2,1,1], surface: 0}",
};

/* ---- resize_layer ---- */

static cm_status resize_one(edit *edit, const void *context, int32_t x, int32_t z, column *column,
                            size_t index)
{
    const resize_layer_arguments *resize = context;
    (void)edit, (void)x, (void)z;
    if (!isnan(resize->bottom[0]) && !face_under(resize->bottom, column->layers[index].bottom))
        column->layers[index].reserved |= TAG_LIFTED;
    if (!isnan(resize->bottom[0]))
        memcpy(column->layers[index].bottom, resize->bottom, sizeof resize->bottom);
    if (!isnan(resize->top[0]))
        memcpy(column->layers[index].top, resize->top, sizeof resize->top);
    return CM_OK;
}

static cm_status apply_resize_layer(edit *edit, const void *arguments)
{
    const resize_layer_arguments *resize = arguments;
    return change_selected(edit, &resize->selection, resize_one, resize);
}

static const char *check_resize(const void *arguments)
{
    const resize_layer_arguments *resize = arguments;
    return isnan(resize->bottom[0]) && isnan(resize->top[0])
               ? "resize_layer needs 'top' or 'bottom'"
               : NULL;
}

static const field resize_fields[] = {
    SELECTION_FIELD(resize_layer_arguments),
    FIELD(resize_layer_arguments, bottom, FIELD_HEIGHTS,
          .help = "one height, or four: NW, NE, SE, SW"),
    FIELD(resize_layer_arguments, top, FIELD_HEIGHTS, .help = "likewise"),
};
const commit_kind resize_layer_kind = {
    .name = "resize_layer",
    .form =
        &(const form){FORM("resize_layer", resize_layer_arguments, resize_fields),
                      .check = check_resize,
                      .defaults = &(const resize_layer_arguments){.bottom = {NAN, NAN, NAN, NAN},
                                                                  .top = {NAN, NAN, NAN, NAN}}},
    .apply = apply_resize_layer,
    .summary = "move the top or bottom of a layer",
    .example = "{kind: resize_layer, region: [3,2,1,1], top: [4,5,5,4]}",
};

/* ---- retype_layer ---- */

typedef struct retype_arguments {
    selection selection;
    word type;
} retype_arguments;

static cm_status retype_one(edit *edit, const void *material, int32_t x, int32_t z, column *column,
                            size_t index)
{
    (void)edit, (void)x, (void)z;
    if (column->layers[index].type != ((const cm_material *)material)->type)
        layer_retype(&column->layers[index], material);
    return CM_OK;
}

static cm_status apply_retype_layer(edit *edit, const void *arguments)
{
    const retype_arguments *retype = arguments;
    const cm_material *material;
    TRY(read_material(&edit->reader, edit->map, &retype->type, &material));
    return change_selected(edit, &retype->selection, retype_one, material);
}

static const field retype_fields[] = {
    SELECTION_FIELD(retype_arguments),
    FIELD(retype_arguments, type, FIELD_WORD, REQUIRED, .help = "the new material"),
};
const commit_kind retype_layer_kind = {
    .name = "retype_layer",
    .form = &(const form){FORM("retype_layer", retype_arguments, retype_fields)},
    .apply = apply_retype_layer,
    .summary = "change a layer's material; a new one starts at full integrity",
    .example = "{kind: retype_layer, region: [0,0,8,8], where: {type: water}, type: ice}",
};

/* ---- split_layer ---- */

typedef struct split_arguments {
    selection selection;
    float y[4];
} split_arguments;

static cm_status split_one(edit *edit, const void *y, int32_t x, int32_t z, column *column,
                           size_t index)
{
    cm_layer *layer = &column->layers[index], lower, upper;
    layer_cut(layer, y, &lower, &upper);
    if (!layer_has_volume(&lower) || !layer_has_volume(&upper))
        return refuse(
            edit,
            "column %d,%d, layer %zu: it lies from %s to %s, so the %s part would have no volume",
            x, z, index, FLOAT(face_lowest(layer->bottom)), FLOAT(face_highest(layer->top)),
            layer_has_volume(&lower) ? "upper" : "lower");
    *layer = lower;
    column_insert(column, index + 1, &upper);
    return CM_OK;
}

static cm_status apply_split_layer(edit *edit, const void *arguments)
{
    const split_arguments *split = arguments;
    return change_selected(edit, &split->selection, split_one, split->y);
}

static const field split_fields[] = {
    SELECTION_FIELD(split_arguments),
    FIELD(split_arguments, y, FIELD_HEIGHTS, REQUIRED, .help = "the height of the cut"),
};
const commit_kind split_layer_kind = {
    .name = "split_layer",
    .form = &(const form){FORM("split_layer", split_arguments, split_fields)},
    .apply = apply_split_layer,
    .summary = "cut a layer in two; both parts keep its integrity",
    .example = "{kind: split_layer, region: [3,2,1,1], y: 0.5}",
};
