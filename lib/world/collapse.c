/* The collapse after a step, which looks only where support can have been lost: in the columns
 * that the step weakened, and along the hanging layers that lead away from them. */
#include "world/collapse.h"
#include "world/drop.h"
#include "world/support.h"

#include <stdlib.h>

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
    layer_refs loose;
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
    const journal *step = &search->edit->step;
    for (size_t i = 0; i < step->columns.count; i++) {
        const saved_column *saved = &step->columns.items[i];
        stack now = map_column(search->edit->map, saved->x, saved->z);
        if (is_weakened(journal_stack(step, saved), now) &&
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

static bool find_loose(collapse_search *search, int32_t x, int32_t z)
{
    const edit *edit = search->edit;
    const saved_column *saved = journal_find(&edit->step, x, z);
    stack now = map_column(edit->map, x, z);
    size_t lost = saved ? lowest_lost(edit->map, journal_stack(&edit->step, saved), now) : SIZE_MAX;
    for (uint32_t i = 0; i < now.count; i++) {
        size_t tag = saved ? now.layers[i].reserved : i + 1, origin = tag & TAG_ORIGIN;
        if (!origin || tag & TAG_LIFTED || support_holds(&search->after, x, z, i))
            continue;
        if ((origin > lost || support_holds(&search->before, x, z, origin - 1)) &&
            !vec_push(&search->loose, (layer_ref){column_key(x, z), i}))
            return false;
    }
    return !search->before.out_of_memory && !search->after.out_of_memory;
}

cm_status collapse_after(edit *edit)
{
    /* A step that has falls already is a collapse commit's. */
    if (edit->options.no_collapse || edit->falls.count)
        return CM_OK;
    bool spans = edit->map->rules->spans && !edit->options.no_span;
    collapse_search search = {
        .edit = edit,
        .before = {.map = edit->map, .old_columns = &edit->step, .spans = spans},
        .after = {.map = edit->map, .spans = spans}};
    bool ok = find_candidates(&search);
    for (size_t i = 0; ok && i < search.candidates.count; i++)
        if (search.candidates.items[i].hanging)
            ok = find_loose(&search, search.candidates.items[i].x, search.candidates.items[i].z);
    support_clear(&search.before);
    support_clear(&search.after);
    keymap_free(&search.listed);
    free(search.candidates.items);
    loose_sort(&search.loose);
    cm_status status = ok ? drop_layers(edit, &search.loose) : fail_memory(edit->error);
    free(search.loose.items);
    return status;
}
