#include "world/collapse.h"
#include "world/piece_damage.h"

#include <math.h>
#include <stdlib.h>

/* The face that stops a layer falling onto `pile`; NULL if it leaves the map. */
static const float *landing_face(const cm_map *map, const column *pile, const cm_layer *layer)
{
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
    cm_effect effect =
        layer_effect(edit->map, fall.x, fall.z, &fall.layer,
                     landed ? CM_EFFECT_DROPPED : CM_EFFECT_DESTROYED, landed ? NULL : "void");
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
    const float *face = landing_face(edit->map, pile, layer);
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
static cm_status drop_column(edit *edit, const uint64_t **next, const uint64_t *end)
{
    cm_surface at = key_surface(**next);
    size_t falls = edit->falls.count;
    column standing, pile;
    edit_take_column(edit, at.x, at.z, &standing);
    pile.count = 0;
    for (at.layer = 0; at.layer < (int32_t)standing.count; at.layer++) {
        if (*next < end && **next == surface_key(at)) {
            ++*next;
            TRY(drop_onto(edit, at.x, at.z, &pile, &standing.layers[at.layer]));
        } else {
            pile.layers[pile.count++] = standing.layers[at.layer];
        }
    }
    return edit->falls.count > falls ? edit_put_column(edit, at.x, at.z, &pile) : CM_OK;
}

/* They are sorted, so that each lands on those beneath it. */
static cm_status drop_layers(edit *edit, const surface_keys *loose)
{
    ASSERT(!edit->falls.count);
    for (const uint64_t *next = loose->items; next < vec_end(loose);)
        TRY(drop_column(edit, &next, vec_end(loose)));
    return CM_OK;
}

cm_status bring_down(edit *edit, loose_parts *loose)
{
    if (loose->pieces.count)
        TRY(change_pieces(edit, &loose->pieces, destroy_piece, "fall"));
    TRY(drop_layers(edit, &loose->layers));
    edit->has_collapsed = edit->falls.count || loose->pieces.count;
    return CM_OK;
}

cm_status collapse_after(edit *edit)
{
    /* A substep that has collapsed already is a collapse commit's. */
    if (edit->options.no_collapse || edit->has_collapsed)
        return CM_OK;
    loose_parts loose = {0};
    cm_status status =
        find_loosened(edit, &loose) ? bring_down(edit, &loose) : fail_memory(edit->error);
    loose_parts_free(&loose);
    return status;
}
