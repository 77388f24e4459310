#include "world/collapse.h"
#include "base/number.h"
#include "edit/carry.h"
#include "world/support.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_CACHED_COLUMNS = 1 << 14 /* bounds the memory of a scan, whatever the map's size */
};

/* ---- How layers fall ---- */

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

/* ---- After a substep ----
 *
 * Support can have been lost only in the columns that the substep weakened, and along the hanging
 * layers that lead away from them. A breadth-first search finds those. */

typedef struct collapse_candidate {
    int32_t x, z;
    int distance; /* in steps sideways from a weakened column */
    bool hanging;
} collapse_candidate;

typedef struct collapse_search {
    const edit *edit;
    support before, after;
    VEC(collapse_candidate) candidates; /* nearest first */
    keymap listed;                      /* the hanging ones */
    surface_keys loose;
} collapse_search;

/* Whether any layer is gone or altered. Adding layers loosens nothing, nor does wear. */
static bool is_weakened(stack before, stack after)
{
    size_t kept = 0;
    for (size_t i = 0; i < after.count && kept < before.count; i++) {
        const cm_layer *was = &before.layers[kept], *is = &after.layers[i];
        kept += (is->reserved & TAG_ORIGIN) == kept + 1 && is->type == was->type &&
                faces_equal(is->bottom, was->bottom) && faces_equal(is->top, was->top);
    }
    return kept < before.count;
}

/* The origin of the lowest solid that was removed or lowered; past all origins if none was. */
static size_t lowest_lost(const cm_map *map, stack before, stack after)
{
    bool stands[TAG_ORIGIN + 1] = {false};
    for (size_t i = 0; i < after.count; i++) {
        size_t origin = after.layers[i].reserved & TAG_ORIGIN;
        if (origin && origin <= before.count)
            stands[origin] |= face_under(before.layers[origin - 1].top, after.layers[i].top);
    }
    size_t origin = 1;
    while (origin <= before.count && (stands[origin] || !is_solid(map, &before.layers[origin - 1])))
        origin++;
    return origin;
}

/* A column at some distance can lean on a weakened one only by a layer that spans that far. */
static bool add_candidate(collapse_search *search, int32_t x, int32_t z, int distance)
{
    const cm_map *map = search->edit->map;
    int span = hanging_span(map, map_column(map, x, z));
    if (distance &&
        (span < distance || keymap_get(&search->listed, column_key(x, z)) != KEYMAP_ABSENT))
        return true;
    return vec_push(&search->candidates, (collapse_candidate){x, z, distance, span != GROUNDED}) &&
           (span == GROUNDED || keymap_put(&search->listed, column_key(x, z), 0));
}

static bool find_candidates(collapse_search *search)
{
    const journal *substep = &search->edit->substep;
    for (size_t i = 0; i < substep->columns.count; i++) {
        const saved_column *saved = &substep->columns.items[i];
        stack now = map_column(search->edit->map, saved->x, saved->z);
        if (is_weakened(journal_stack(substep, saved), now) &&
            !add_candidate(search, saved->x, saved->z, 0))
            return false;
    }
    for (size_t i = 0; search->after.spans && i < search->candidates.count; i++) {
        collapse_candidate from = search->candidates.items[i];
        for (int side = 0; side < 4; side++)
            if (!add_candidate(search, from.x + side_dx(side), from.z + side_dz(side),
                               from.distance + 1))
                return false;
    }
    return true;
}

/* A layer that is not held falls if it was held before, or is above a solid that was lost. One that
 * the substep inserted or lifted stays. */
static bool find_loose(collapse_search *search, int32_t x, int32_t z)
{
    const edit *edit = search->edit;
    const saved_column *saved = journal_find(&edit->substep, x, z);
    stack now = map_column(edit->map, x, z);
    size_t lost =
        saved ? lowest_lost(edit->map, journal_stack(&edit->substep, saved), now) : SIZE_MAX;
    for (uint32_t i = 0; i < now.count; i++) {
        size_t tag = saved ? now.layers[i].reserved : i + 1, origin = tag & TAG_ORIGIN;
        if (!origin || tag & TAG_LIFTED || support_holds(&search->after, x, z, i))
            continue;
        if ((origin > lost || support_holds(&search->before, x, z, origin - 1)) &&
            !vec_push(&search->loose, surface_key((cm_surface){x, z, (int32_t)i})))
            return false;
    }
    return !search->before.out_of_memory && !search->after.out_of_memory;
}

cm_status collapse_after(edit *edit)
{
    /* A substep that has falls already is a collapse commit's. */
    if (edit->options.no_collapse || edit->falls.count)
        return CM_OK;
    bool no_span = edit->options.no_span;
    collapse_search search = {edit, .before = support_start(edit->map, &edit->substep, no_span),
                              .after = support_start(edit->map, NULL, no_span)};
    bool ok = find_candidates(&search);
    for (size_t i = 0; ok && i < search.candidates.count; i++)
        if (search.candidates.items[i].hanging)
            ok = find_loose(&search, search.candidates.items[i].x, search.candidates.items[i].z);
    support_clear(&search.before);
    support_clear(&search.after);
    keymap_free(&search.listed);
    free(search.candidates.items);
    vec_sort(&search.loose, compare_uint64);
    cm_status status = ok ? drop_layers(edit, &search.loose) : fail_memory(edit->error);
    free(search.loose.items);
    return status;
}

/* ---- A whole region ---- */

static bool scan_chunk(support *support, const chunk *chunk, cm_region part, surface_keys *loose)
{
    for (int32_t z = part.z; z < part.z + part.height; z++)
        for (int32_t x = part.x; x < part.x + part.width; x++) {
            stack stack = chunk_column(chunk, chunk_slot(x, z));
            if (FAST_PATH(FAST_EARLY_OUTS) && hanging_span(support->map, stack) == GROUNDED)
                continue;
            for (uint32_t i = 0; i < stack.count; i++)
                if (!support_holds(support, x, z, i) &&
                    !vec_push(loose, surface_key((cm_surface){x, z, (int32_t)i})))
                    return false;
        }
    return !support->out_of_memory;
}

cm_status find_unheld(const cm_map *map, cm_region region, bool no_span, surface_keys *loose,
                      cm_error *error)
{
    support support = support_start(map, NULL, no_span);
    store_cursor cursor = cursor_over(&map->store, region);
    bool ok = true;
    for (const chunk *chunk; ok && (chunk = cursor_next_chunk(&cursor));) {
        cm_region square = {cursor.x, cursor.z, CHUNK_SIDE, CHUNK_SIDE};
        ok = scan_chunk(&support, chunk, region_overlap(region, square), loose);
        if (support.columns.count > MAX_CACHED_COLUMNS)
            support_clear(&support);
    }
    support_clear(&support);
    vec_sort(loose, compare_uint64);
    return ok ? CM_OK : fail_memory(error);
}

cm_status drop_unheld(edit *edit, cm_region region, bool no_span)
{
    surface_keys loose = {0};
    cm_status status = find_unheld(edit->map, region, no_span, &loose, edit->error);
    if (status == CM_OK)
        status = drop_layers(edit, &loose);
    free(loose.items);
    return status;
}
