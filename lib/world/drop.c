#include "world/drop.h"

#include <math.h>
#include <stdlib.h>

static int compare_loose(const void *first, const void *second)
{
    const layer_ref *a = first, *b = second;
    return a->column != b->column ? ORDER(a->column, b->column) : ORDER(a->index, b->index);
}

void loose_sort(layer_refs *loose)
{
    vec_sort(loose, compare_loose);
}

/* The face that stops a layer falling onto `pile`; NULL if it leaves the map. */
static const float *landing(const cm_map *map, const column *pile, const cm_layer *layer)
{
    static const float height_zero[4] = {0};
    for (size_t i = pile->count; i-- > 0;)
        if (!is_solid(map, layer) || is_solid(map, &pile->layers[i]))
            return pile->layers[i].top;
    bool has_bed = pile->count && face_lowest(pile->layers[0].bottom) == 0;
    return has_bed || map->rules->floor == CM_FLOOR_SOLID ? height_zero : NULL;
}

static double gap_beneath(const cm_layer *layer, const float face[4])
{
    double gap = INFINITY;
    for (int corner = 0; corner < 4; corner++)
        gap = MIN(gap, (double)layer->bottom[corner] - face[corner]);
    return gap;
}

static cm_layer lowered(const cm_layer *layer, double drop, const float face[4])
{
    cm_layer low = *layer;
    for (int corner = 0; corner < 4; corner++) {
        float bottom = (float)(layer->bottom[corner] - drop),
              top = (float)(layer->top[corner] - drop);
        bool meets = (double)layer->bottom[corner] - face[corner] == drop;
        bottom = meets ? face[corner] : MAX(bottom, face[corner]);
        /* Rounding must not give a tapered corner thickness, nor take all of another's. */
        if (layer->top[corner] == layer->bottom[corner])
            top = bottom;
        else if (top <= bottom)
            top = nextafterf(bottom, INFINITY);
        low.bottom[corner] = bottom;
        low.top[corner] = top;
    }
    return low;
}

static cm_status note_fall(edit *edit, fall fall, const cm_layer *landed)
{
    if (!vec_push(&edit->falls, fall))
        return fail_memory(edit->error);
    cm_effect effect = {.kind = landed ? CM_EFFECT_DROPPED : CM_EFFECT_DESTROYED,
                        .what = "layer",
                        .name = material_of(edit->map, &fall.layer)->name,
                        .region = {fall.x, fall.z, 1, 1},
                        .y = face_centre(fall.layer.top),
                        .detail = landed ? NULL : "void"};
    if (landed) {
        effect.amount = fall.drop;
        effect.to = (cm_position){fall.x, fall.z, face_centre(landed->top)};
    }
    return edit_report(edit, effect);
}

static cm_status check_count(edit *edit, int32_t x, int32_t z, const column *pile)
{
    if (pile->count <= CM_MAX_LAYERS)
        return CM_OK;
    return refuse(edit, "column %d,%d: what falls would part its fluids, making over %d layers", x,
                  z, CM_MAX_LAYERS);
}

/* Lets a layer fall onto the part of column x, z that lay beneath it. */
static cm_status drop_onto(edit *edit, int32_t x, int32_t z, column *pile, const cm_layer *layer)
{
    const float *face = landing(edit->map, pile, layer);
    if (!face)
        return note_fall(edit, (fall){x, z, *layer, face_lowest(layer->bottom), true}, NULL);
    double drop = gap_beneath(layer, face);
    if (drop == 0) {
        pile->layers[pile->count++] = *layer;
        return CM_OK;
    }
    TRY(check_count(edit, x, z, pile));
    cm_layer landed = lowered(layer, drop, face);
    if (is_solid(edit->map, layer))
        column_carve(pile, &landed);
    column_insert(pile, column_place_for(pile, &landed), &landed);
    TRY(check_count(edit, x, z, pile));
    return note_fall(edit, (fall){x, z, *layer, drop, false}, &landed);
}

/* Drops the layers from `*next` on that share its column, and moves `*next` past them. */
static cm_status drop_column(edit *edit, const layer_ref **next, const layer_ref *end)
{
    uint32_t key = (*next)->column;
    size_t falls = edit->falls.count;
    column standing, pile;
    edit_take_column(edit, key_x(key), key_z(key), &standing);
    pile.count = 0;
    for (size_t i = 0; i < standing.count; i++) {
        if (*next < end && (*next)->column == key && (*next)->index == i) {
            ++*next;
            TRY(drop_onto(edit, key_x(key), key_z(key), &pile, &standing.layers[i]));
        } else {
            pile.layers[pile.count++] = standing.layers[i];
        }
    }
    return edit->falls.count > falls ? edit_put_column(edit, key_x(key), key_z(key), &pile) : CM_OK;
}

cm_status drop_layers(edit *edit, const layer_refs *loose)
{
    for (const layer_ref *next = loose->items; next < vec_end(loose);)
        TRY(drop_column(edit, &next, vec_end(loose)));
    return CM_OK;
}
