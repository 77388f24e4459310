#include "sight/piece_occluder.h"

#include <stdlib.h>

/* The share of its length by which a piece is sure beyond a joint. The piece that goes on from it
 * must be long enough to hold that. */
#define JOINT_SHARE 0x1p-5F

enum {
    MOST_STACKED = UINT16_MAX
};

typedef struct homed_piece {
    piece_occluder occluder;
    unsigned slot;
} homed_piece;

typedef VEC(homed_piece) homed_pieces;

static piece_occluder occluder_of(const piece *piece)
{
    cm_line ends = line_ends(&piece->line);
    unsigned effects = piece_effects(piece);
    return (piece_occluder){.low = piece->bottom,
                            .high = piece->top,
                            .effects = (uint8_t)effects,
                            .stacked = 1,
                            .sure = {0, 1},
                            .x = ends.from.x,
                            .z = ends.from.z,
                            .east = ends.to.x - ends.from.x,
                            .south = ends.to.z - ends.from.z,
                            .line = piece->line,
                            .loss = effects & DIMS_RAY ? piece->material->opacity * piece->thickness
                                                       : 0};
}

static int compare_homed(const void *first, const void *second)
{
    const homed_piece *a = first, *b = second;
    int by_line = line_order(&a->occluder.line, &b->occluder.line);
    return a->slot != b->slot ? ORDER(a->slot, b->slot)
           : by_line          ? by_line
                              : ORDER(a->occluder.low, b->occluder.low);
}

/* Sorts them, joins those that are alike, and counts the stacks. */
static void merge_stacks(homed_pieces *list)
{
    size_t kept = 0;
    vec_sort(list, compare_homed);
    for (size_t i = 0; i < list->count; i++) {
        piece_occluder *next = &list->items[i].occluder;
        piece_occluder *last = kept ? &list->items[kept - 1].occluder : NULL;
        if (last && !line_order(&last->line, &next->line) && last->high == next->low &&
            last->effects == next->effects && last->loss == next->loss)
            last->high = next->high;
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    for (size_t i = kept; i-- > 1;) {
        piece_occluder *lower = &list->items[i - 1].occluder, *upper = &list->items[i].occluder;
        if (!line_order(&lower->line, &upper->line))
            lower->stacked = (uint16_t)(upper->stacked % MOST_STACKED + 1);
    }
}

/* Notes that `next` goes on from an end of a piece, if it does so at all of its heights. Each piece
 * that dims counts for itself. */
static void note_joint(piece_occluder *piece, const piece_occluder *next)
{
    if (next->low > piece->low || next->high < piece->high || piece->effects & DIMS_RAY ||
        piece->effects & ~next->effects || !lines_collinear(&piece->line, &next->line) ||
        !lines_touch(&piece->line, &next->line))
        return;
    bool along_x = fabs(piece->east) > fabs(piece->south);
    double start = along_x ? next->x - piece->x : next->z - piece->z;
    double length = along_x ? piece->east : piece->south;
    if (start / length < -2 * JOINT_SHARE)
        piece->sure[0] = -JOINT_SHARE;
    if ((start + (along_x ? next->east : next->south)) / length > 1 + 2 * JOINT_SHARE)
        piece->sure[1] = 1 + JOINT_SHARE;
}

/* Slots count along the rows of `round`. Each piece is paired with those that come after it, up to
 * the last column that it can touch. */
static void note_joints(homed_pieces *list, cm_region round)
{
    unsigned row = (unsigned)round.width;
    for (homed_piece *a = list->items, *end = vec_end(list); a != end; a++)
        for (homed_piece *b = a + 1; b != end && b->slot <= a->slot + row + 1; b++)
            if (b->slot <= a->slot + 1 || b->slot + 1 >= a->slot + row) {
                note_joint(&a->occluder, &b->occluder);
                note_joint(&b->occluder, &a->occluder);
            }
}

static bool list_pieces(const cm_map *map, cm_region square, cm_region round, homed_pieces *list)
{
    for (pieces near = pieces_touching(map, square, SOLID_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        unsigned slot = (unsigned)region_cell(round, found->home.x, found->home.z);
        if (piece_effects(found) && !vec_push(list, (homed_piece){occluder_of(found), slot}))
            return false;
    }
    return true;
}

/* Keeps those whose home is in the square. */
static chunk_pieces *keep_own(const homed_pieces *list, cm_region square, cm_region round)
{
    chunk_pieces *made = cm_malloc(sizeof *made + list->count * sizeof *made->all);
    if (!made)
        return NULL;
    memset(made, 0, sizeof *made);
    for (const homed_piece *at = list->items, *end = vec_end(list); at != end; at++) {
        int32_t x = round.x + (int32_t)at->slot % round.width,
                z = round.z + (int32_t)at->slot / round.width;
        if (!region_holds(square, x, z))
            continue;
        piece_occluder *next = &made->all[made->count++];
        if (!made->first[chunk_slot(x, z)])
            made->first[chunk_slot(x, z)] = next;
        *next = at->occluder;
        next->ends_column = at + 1 == end || at[1].slot != at->slot;
    }
    return made;
}

bool chunk_pieces_make(const cm_map *map, cm_region square, chunk_pieces **made)
{
    cm_region round = region_grown(square, 1);
    homed_pieces list = {0};
    bool listed = list_pieces(map, square, round, &list);
    *made = NULL;
    if (listed && list.count) {
        merge_stacks(&list);
        note_joints(&list, round);
        *made = keep_own(&list, square, round);
    }
    cm_free(list.items);
    return listed && (*made || !list.count);
}
