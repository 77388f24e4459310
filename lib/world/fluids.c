#include "world/fluids.h"
#include "world/piece_damage.h"

#include <math.h>

/* Where a fluid tapers to nothing, its top is the bank's and says nothing of its level. */
static float highest_wet_corner(const cm_layer *layer)
{
    float highest = -INFINITY;
    for (int corner = 0; corner < 4; corner++)
        if (layer->top[corner] > layer->bottom[corner])
            highest = MAX(highest, layer->top[corner]);
    return highest;
}

/* The top of what is piled up without a gap from the lowest layer. */
static float ground_height(stack stack)
{
    size_t last = 0;
    while (last + 1 < stack.count &&
           faces_equal(stack.layers[last].top, stack.layers[last + 1].bottom))
        last++;
    return face_lowest(stack.layers[last].top);
}

/* How high a fluid stands in a region; where there is none, the height of the lowest ground. */
static float fluid_level(const cm_map *map, cm_region region, const cm_material *fluid)
{
    float level = -INFINITY, ground = INFINITY;
    for (store_cursor cursor = cursor_over(&map->store, region); cursor_next(&cursor);) {
        ground = MIN(ground, ground_height(cursor.stack));
        for (size_t i = 0; i < cursor.stack.count; i++)
            if (cursor.stack.layers[i].type == fluid->type)
                level = MAX(level, highest_wet_corner(&cursor.stack.layers[i]));
    }
    return level >= 0 ? level : ground;
}

/* Gives whether there was room to fill between layer `index` and the next. */
static bool fill_over(column *column, size_t index, const cm_material *fluid, float level)
{
    cm_layer *under = &column->layers[index], added = {0};
    for (int corner = 0; corner < 4; corner++) {
        float ceiling = index + 1 < column->count ? under[1].bottom[corner] : level;
        added.bottom[corner] = under->top[corner];
        added.top[corner] = MAX(under->top[corner], MIN(level, ceiling));
    }
    if (!layer_has_volume(&added))
        return false;
    layer_retype(&added, fluid);
    if (under->type == fluid->type)
        memcpy(under->top, added.top, sizeof added.top);
    else
        column_insert(column, index + 1, &added);
    return true;
}

cm_status fluid_rise(edit *edit, cm_region region, const cm_material *fluid, double level,
                     double by)
{
    column column;
    if (!isnan(by))
        level = fmin(level, fluid_level(edit->map, region, fluid) + by);
    for (store_cursor cursor = cursor_over(&edit->map->store, region); cursor_next(&cursor);) {
        bool changed = false;
        edit_take_column(edit, cursor.x, cursor.z, &column);
        for (size_t i = column.count; i-- > 0;)
            changed |= fill_over(&column, i, fluid, (float)level);
        if (changed)
            TRY(edit_put_column(edit, cursor.x, cursor.z, &column));
    }
    return CM_OK;
}

static bool holds_a_unit(const cm_map *map, int32_t x, int32_t z, const cm_layer *layer)
{
    nearby tokens = nearby_start(map, RECORD_TOKEN, (cm_region){x, z, 1, 1});
    for (const token *unit; (unit = nearby_next(&tokens));)
        if (unit->token.kind == CM_TOKEN_UNIT &&
            unit->token.at.y < face_centre(layer->top) - SLACK &&
            unit->token.at.y + unit->walker.height > face_centre(layer->bottom) + SLACK)
            return true;
    return false;
}

typedef struct phase_change {
    const cm_material *only;
    bool freeze;
} phase_change;

/* NULL if it stays as it is. */
static const char *next_phase(const phase_change *change, const cm_material *material)
{
    if (change->only && change->only != material)
        return NULL;
    return change->freeze ? material->freezes_to : material->thaws_to;
}

static cm_status change_phase_of_piece(edit *edit, const void *context, piece_list *list,
                                       size_t index)
{
    const phase_change *change = context;
    const char *next = next_phase(change, list->items[index].material);
    return next ? turn_piece_into(edit, next, change->freeze ? "freeze" : "thaw", list, index)
                : CM_OK;
}

cm_status change_phase(edit *edit, cm_region region, const cm_material *only, bool freeze)
{
    phase_change change = {only, freeze};
    column column;
    for (store_cursor cursor = cursor_over(&edit->map->store, region); cursor_next(&cursor);) {
        bool changed = false;
        edit_take_column(edit, cursor.x, cursor.z, &column);
        for (cm_layer *layer = column.layers; layer < column.layers + column.count; layer++) {
            const char *next = next_phase(&change, material_of(edit->map, layer));
            if (!next || (freeze && holds_a_unit(edit->map, cursor.x, cursor.z, layer)))
                continue;
            layer_retype(layer, cm_map_find_material(edit->map, next));
            changed = true;
        }
        if (changed)
            TRY(edit_put_column(edit, cursor.x, cursor.z, &column));
    }
    return change_pieces_in(edit, region, change_phase_of_piece, &change);
}
