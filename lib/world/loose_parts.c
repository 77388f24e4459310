#include "world/loose_parts.h"
#include "base/number.h"
#include "world/support.h"

enum {
    MAX_CACHED_COLUMNS = 1 << 14, /* bounds the memory of a scan, whatever the map's size */
    UNDERMINED = -1,              /* as a distance: it stood on something that is gone */
    UNREACHED = INT8_MAX
};

static uint64_t part_key(const support_column *column, size_t index)
{
    return surface_key((cm_surface){column->x, column->z, (int32_t)index});
}

static void sort_parts(loose_parts *loose)
{
    vec_sort(&loose->layers, compare_uint64);
    vec_sort(&loose->pieces, compare_uint64);
}

/* ---- After a substep ----
 *
 * Support can have been lost only by what leant, however indirectly, on something that the substep
 * took away or altered. A breadth-first search from there finds the columns to ask about. */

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
    VEC(int8_t) distances;              /* for the first of the loads of `before` */
    VEC(uint32_t) queue;                /* of those; one comes again if it is found nearer */
    loose_parts *loose;
} collapse_search;

/* The index of the first layer from `first` on that is gone or altered; the count if there is none.
 * Adding layers loosens nothing, nor does wear. */
static inline size_t first_weakened(stack before, stack after, size_t first)
{
    size_t kept = first;
    for (size_t i = 0; i < after.count && kept < before.count; i++) {
        const cm_layer *was = &before.layers[kept], *is = &after.layers[i];
        kept += (is->reserved & TAG_ORIGIN) == kept + 1 && is->type == was->type &&
                faces_equal(is->bottom, was->bottom) && faces_equal(is->top, was->top);
    }
    return kept;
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

static bool is_listed(const collapse_search *search, int32_t x, int32_t z)
{
    return keymap_get(&search->listed, column_key(x, z)) != KEYMAP_ABSENT;
}

static bool list_candidate(collapse_search *search, collapse_candidate candidate)
{
    return vec_push(&search->candidates, candidate) &&
           (!candidate.hanging ||
            keymap_put(&search->listed, column_key(candidate.x, candidate.z), 0));
}

/* -- Without pieces, the search can go by whole columns, and needs no contacts -- */

/* A column at some distance can lean on a weakened one only by a layer that spans that far. */
static bool add_candidate(collapse_search *search, int32_t x, int32_t z, int distance)
{
    const cm_map *map = search->edit->map;
    int span = hanging_span(map, map_column(map, x, z));
    return (distance && (span < distance || is_listed(search, x, z))) ||
           list_candidate(search, (collapse_candidate){x, z, distance, span != GROUNDED});
}

static bool search_by_columns(collapse_search *search)
{
    const journal *substep = &search->edit->substep;
    for (size_t i = 0; i < substep->columns.count; i++) {
        const saved_column *saved = &substep->columns.items[i];
        stack now = map_column(search->edit->map, saved->x, saved->z);
        if (first_weakened(journal_stack(substep, saved), now, 0) < saved->count &&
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

/* -- With them, it follows the contacts that there were before -- */

static int distance_of(const collapse_search *search, uint32_t load)
{
    return load < search->distances.count ? search->distances.items[load] : UNREACHED;
}

static void reach_load(collapse_search *search, uint32_t load, int distance)
{
    bool ok = true;
    if (distance >= distance_of(search, load))
        return;
    while (ok && search->distances.count <= load)
        ok = vec_push(&search->distances, UNREACHED);
    if (ok && vec_push(&search->queue, load))
        search->distances.items[load] = (int8_t)distance;
    else
        search->before.out_of_memory = true;
}

/* Passes a distance on to all that the load bears. A layer undermines all that are above it. */
static void reach_upward(collapse_search *search, uint32_t from, int distance)
{
    support *before = &search->before;
    load own = support_contacts(before, from);
    const support_column *column = &before->columns.items[own.column];
    const cm_layer *layers = column->stack.layers;
    for (size_t index = from - column->first_load, i = index + 1; i < column->stack.count; i++) {
        if (distance == UNDERMINED || rests_on(layers[i].bottom, layers[index].top))
            reach_load(search, column->first_load + (uint32_t)i, distance);
        if (is_solid(before->map, &layers[i]))
            break;
    }
    for (uint32_t i = own.first_contact; i < own.end_of_contacts; i++)
        if (before->contacts.items[i].kind == CONTACT_BEARS)
            reach_load(search, before->contacts.items[i].other, distance);
}

/* What had a shorter way to the ground did not lean on this one. */
static void reach_sideways(collapse_search *search, uint32_t from, int distance)
{
    support *before = &search->before;
    load own = support_contacts(before, from);
    for (uint32_t i = own.first_contact; i < own.end_of_contacts; i++) {
        uint32_t other = before->contacts.items[i].other;
        if (before->loads.items[other].span >= distance && distance < distance_of(search, other) &&
            !has_reach_within(before, other, distance - 1))
            reach_load(search, other, distance);
    }
}

static void start_at_layers(collapse_search *search, const saved_column *saved)
{
    const cm_map *map = search->edit->map;
    stack was = journal_stack(&search->edit->substep, saved),
          now = map_column(map, saved->x, saved->z);
    size_t weakened = first_weakened(was, now, 0);
    if (weakened == was.count)
        return;
    support_column column = support_column_at(&search->before, saved->x, saved->z);
    size_t lost = lowest_lost(map, was, now);
    for (; weakened < column.stack.count; weakened = first_weakened(was, now, weakened + 1))
        reach_load(search, column.first_load + (uint32_t)weakened, 0);
    if (lost <= column.stack.count)
        reach_upward(search, column.first_load + (uint32_t)lost - 1, UNDERMINED);
}

static bool can_turn_into(const cm_material *was, const cm_material *is)
{
    const char *const next[] = {was->burns_to, was->freezes_to, was->thaws_to};
    bool can = was == is;
    for (size_t i = 0; !can && i < COUNT_OF(next); i++)
        can = next[i] && same_word(next[i], is->name);
    return can;
}

/* Whether a piece is what is left of an earlier one: they share some room, and their name. */
static bool is_remnant_of(const piece *is, const piece *was)
{
    return was->bottom < is->top && is->bottom < was->top && same_text(was->name, is->name) &&
           can_turn_into(was->material, is->material) && lines_overlap(&was->line, &is->line);
}

static void start_at_pieces(collapse_search *search, cm_column home)
{
    support_column old = support_column_at(&search->before, home.x, home.z), now = {0};
    if (old.piece_count)
        now = support_column_at(&search->after, home.x, home.z);
    for (size_t i = 0; i < old.piece_count; i++) {
        piece was = search->before.pieces.items[old.first_piece + i];
        bool kept = false, stands = false;
        for (size_t j = 0; j < now.piece_count && !kept; j++) {
            const piece *is = &search->after.pieces.items[now.first_piece + j];
            if (is->top < was.top || !is_remnant_of(is, &was))
                continue;
            stands = true;
            kept = is->material == was.material && is->top == was.top && is->bottom == was.bottom &&
                   line_order(&is->line, &was.line) == 0;
        }
        if (!kept)
            reach_load(search, piece_load(&old, i), 0);
        if (!stands)
            reach_upward(search, piece_load(&old, i), UNDERMINED);
    }
}

static bool search_by_contacts(collapse_search *search)
{
    const edit *edit = search->edit;
    support *before = &search->before;
    for (size_t i = 0; i < edit->substep.columns.count; i++)
        start_at_layers(search, &edit->substep.columns.items[i]);
    for (size_t i = 0; i < edit->tracking.pieces.count; i++)
        start_at_pieces(search, edit->tracking.pieces.items[i].home);
    for (size_t i = 0; i < search->queue.count && !before->out_of_memory; i++) {
        uint32_t from = search->queue.items[i];
        int distance = distance_of(search, from);
        support_column column = before->columns.items[before->loads.items[from].column];
        if (!is_listed(search, column.x, column.z) &&
            !list_candidate(search, (collapse_candidate){column.x, column.z, .hanging = true}))
            return false;
        reach_upward(search, from, distance);
        reach_sideways(search, from, MAX(distance, 0) + 1);
    }
    return !before->out_of_memory && !search->after.out_of_memory;
}

/* -- Asking -- */

/* Of a load of `before`. */
static bool had_footing(collapse_search *search, uint32_t load)
{
    return distance_of(search, load) == UNDERMINED || support_holds(&search->before, load);
}

/* A layer that is not held falls if it was held before, or is above a solid that was lost. One that
 * the substep inserted or lifted stays. */
static bool find_loose_layers(collapse_search *search, const support_column *now)
{
    const edit *edit = search->edit;
    const saved_column *saved = journal_find(&edit->substep, now->x, now->z);
    size_t lost =
        saved ? lowest_lost(edit->map, journal_stack(&edit->substep, saved), now->stack) : SIZE_MAX;
    for (uint32_t i = 0; i < now->stack.count; i++) {
        size_t tag = saved ? now->stack.layers[i].reserved : i + 1, origin = tag & TAG_ORIGIN;
        if (!origin || tag & TAG_LIFTED || support_holds(&search->after, now->first_load + i))
            continue;
        support_column old = origin > lost ? (support_column){0}
                                           : support_column_at(&search->before, now->x, now->z);
        if ((origin > lost || (origin <= old.stack.count &&
                               had_footing(search, old.first_load + (uint32_t)origin - 1))) &&
            !vec_push(&search->loose->layers, part_key(now, i)))
            return false;
    }
    return true;
}

/* The same for a piece, which counts as the one that it is a remnant of. */
static bool find_loose_pieces(collapse_search *search, const support_column *now)
{
    for (size_t i = 0; i < now->piece_count; i++) {
        if (support_holds(&search->after, piece_load(now, i)))
            continue;
        support_column old = support_column_at(&search->before, now->x, now->z);
        bool loose = false;
        for (size_t j = 0; j < old.piece_count && !loose; j++)
            loose = is_remnant_of(&search->after.pieces.items[now->first_piece + i],
                                  &search->before.pieces.items[old.first_piece + j]) &&
                    had_footing(search, piece_load(&old, j));
        if (loose && !vec_push(&search->loose->pieces, part_key(now, i)))
            return false;
    }
    return true;
}

bool find_loosened(const edit *edit, loose_parts *loose)
{
    bool no_span = edit->options.no_span;
    if (FAST_PATH(FAST_EARLY_OUTS) && !edit->substep.columns.count && !edit->tracking.pieces.count)
        return true;
    collapse_search search = {edit, support_start(edit->map, edit, no_span),
                              support_start(edit->map, NULL, no_span), .loose = loose};
    bool ok = FAST_PATH(FAST_EARLY_OUTS) && !search.before.has_pieces ? search_by_columns(&search)
                                                                      : search_by_contacts(&search);
    for (size_t i = 0; ok && i < search.candidates.count; i++) {
        collapse_candidate at = search.candidates.items[i];
        if (!at.hanging)
            continue;
        support_column now = support_column_at(&search.after, at.x, at.z);
        ok = find_loose_layers(&search, &now) && find_loose_pieces(&search, &now) &&
             !search.before.out_of_memory && !search.after.out_of_memory;
    }
    support_clear(&search.before);
    support_clear(&search.after);
    keymap_free(&search.listed);
    cm_free(search.candidates.items);
    cm_free(search.distances.items);
    cm_free(search.queue.items);
    sort_parts(loose);
    return ok;
}

/* ---- A whole region ---- */

/* Empties a cache that has grown large. It keeps twice what one question has added, or else each
 * would walk a long way to the ground afresh. */
static void trim_cache(support *support, size_t count_before, size_t *most_added)
{
    *most_added = MAX(*most_added, support->columns.count - count_before);
    if (support->columns.count > MAX_CACHED_COLUMNS + 2 * *most_added)
        support_clear(support);
}

static bool scan_chunk(support *support, const chunk *chunk, cm_region part, surface_keys *loose)
{
    for (int32_t z = part.z; z < part.z + part.height; z++)
        for (int32_t x = part.x; x < part.x + part.width; x++) {
            stack stack = chunk_column(chunk, chunk_slot(x, z));
            if (FAST_PATH(FAST_EARLY_OUTS) && hanging_span(support->map, stack) == GROUNDED)
                continue;
            support_column column = support_column_at(support, x, z);
            for (uint32_t i = 0; i < column.stack.count; i++)
                if (!support_holds(support, column.first_load + i) &&
                    !vec_push(loose, part_key(&column, i)))
                    return false;
        }
    return !support->out_of_memory;
}

static bool scan_pieces(support *support, cm_region region, piece_keys *loose)
{
    size_t most_added = 0;
    for (pieces near = pieces_touching(support->map, region, PANEL_PIECES); next_piece_in(&near);) {
        uint64_t key = found_key(&near);
        size_t cached = support->columns.count;
        support_column column = support_column_at(support, near.found.home.x, near.found.home.z);
        if (support->out_of_memory ||
            (!support_holds(support, piece_load(&column, (size_t)key_surface(key).layer)) &&
             !vec_push(loose, key)))
            return false;
        trim_cache(support, cached, &most_added);
    }
    return !support->out_of_memory;
}

cm_status find_unheld(const cm_map *map, cm_region region, bool no_span, loose_parts *loose,
                      cm_error *error)
{
    support support = support_start(map, NULL, no_span);
    store_cursor cursor = cursor_over(&map->store, region);
    size_t most_added = 0;
    bool ok = scan_pieces(&support, region, &loose->pieces);
    for (const chunk *chunk; ok && (chunk = cursor_next_chunk(&cursor));) {
        cm_region square = {cursor.x, cursor.z, CHUNK_SIDE, CHUNK_SIDE};
        size_t cached = support.columns.count;
        ok = scan_chunk(&support, chunk, region_overlap(region, square), &loose->layers);
        trim_cache(&support, cached, &most_added);
    }
    support_clear(&support);
    sort_parts(loose);
    return ok ? CM_OK : fail_memory(error);
}
