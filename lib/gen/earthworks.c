/* Heights are settled at pegs, the corners that pads share, in whole ticks, so limits hold exactly.
 * If two sets of heights keep to the limits, so do their mean, their greatest and their least. */
#include "gen/earthworks.h"
#include "gen/banks.h"
#include "route/heap.h"

#include <math.h>
#include <stdlib.h>

enum {
    TICKS = 256,            /* to a metre */
    LEVEL_STEP = TICKS / 4, /* level ground is at a multiple of this */
    FAR = 1 << 28           /* ticks beyond any height */
};

#define NO_PAD UINT32_MAX

/* What is known of a peg's height. Those that only fall are kept negated, so all spread alike. */
typedef enum height_kind {
    FINAL,
    TOWN_FLOOR,
    TOWN_CEILING,
    FILLED,
    CUT,
    HEIGHT_KINDS
} height_kind;

typedef struct pad_vertex {
    int32_t x, z;
    uint32_t pads[4]; /* by the corner of theirs that it is */
    int32_t heights[HEIGHT_KINDS];
    bool level;
} pad_vertex;

typedef struct grading {
    earthworks *works;
    VEC(pad_vertex) vertices;
    keymap vertex_at;
    heap queue;
} grading;

pad *pad_find(const earthworks *works, int32_t x, int32_t z)
{
    size_t index = land_contains(works->land, x, z) ? keymap_get(&works->pad_at, column_key(x, z))
                                                    : KEYMAP_ABSENT;
    return index == KEYMAP_ABSENT ? NULL : &works->pads.items[index];
}

pad *pad_add(earthworks *works, int32_t x, int32_t z)
{
    pad *known = pad_find(works, x, z);
    if (known)
        return known;
    if (!vec_push(&works->pads, (pad){.x = x, .z = z, .rise = INFINITY, .offset = INFINITY}) ||
        !keymap_put(&works->pad_at, column_key(x, z), works->pads.count - 1))
        return NULL;
    return &works->pads.items[works->pads.count - 1];
}

void earthworks_free(earthworks *works)
{
    free(works->pads.items);
    keymap_free(&works->pad_at);
}

static bool add_vertex(grading *grading, uint32_t pad_index, int corner)
{
    pad *pad = &grading->works->pads.items[pad_index];
    int32_t x = pad->x + corner_dx(corner), z = pad->z + corner_dz(corner);
    size_t index = keymap_get(&grading->vertex_at, column_key(x, z));
    if (index >= grading->vertices.count) {
        index = grading->vertices.count;
        pad_vertex fresh = {.x = x, .z = z, .pads = {NO_PAD, NO_PAD, NO_PAD, NO_PAD}};
        if (!vec_push(&grading->vertices, fresh) ||
            !keymap_put(&grading->vertex_at, column_key(x, z), index))
            return false;
    }
    pad->vertices[corner] = (uint32_t)index;
    grading->vertices.items[index].pads[corner] = pad_index;
    grading->vertices.items[index].level |= pad->rise == 0;
    return true;
}

/* A town's level if it is on one, or else the mean of what its pads want. */
static int32_t wanted_at(const grading *grading, const pad_vertex *vertex)
{
    double sum = 0, count = 0;
    for (int corner = 0; corner < 4; corner++) {
        if (vertex->pads[corner] == NO_PAD)
            continue;
        const pad *pad = &grading->works->pads.items[vertex->pads[corner]];
        if (pad->rise == 0)
            return (int32_t)(pad->wanted * TICKS);
        sum += pad->wanted;
        count++;
    }
    return (int32_t)(sum / count * TICKS);
}

static bool enqueue_vertex(grading *grading, uint32_t index, height_kind kind)
{
    int32_t value = grading->vertices.items[index].heights[kind];
    return value == -FAR ||
           heap_push(&grading->queue, (float)MAX(TICKS * CM_MAX_VERTICAL_BOUNDS - value, 0), index);
}

/* Raises a peg's mark to at least `least`. A town's final height goes up by whole steps. */
static bool raise_to(pad_vertex *vertex, height_kind kind, int32_t least)
{
    if (vertex->heights[kind] >= least)
        return false;
    bool stepped = kind == FINAL && vertex->level;
    vertex->heights[kind] = stepped ? (least + LEVEL_STEP - 1) / LEVEL_STEP * LEVEL_STEP : least;
    return true;
}

/* Lifts the other corners of a pad to within its limits of one. */
static bool relax_pad(grading *grading, const pad *pad, int from, height_kind kind)
{
    int32_t here = grading->vertices.items[pad->vertices[from]].heights[kind];
    for (int turn = 1; turn < 4; turn++) {
        uint32_t other = pad->vertices[(from + turn) & 3];
        int32_t drop = (int32_t)MIN(pad->rise * TICKS * (turn == 2 ? M_SQRT2 : 1), FAR);
        if (raise_to(&grading->vertices.items[other], kind, here - drop) &&
            !enqueue_vertex(grading, other, kind))
            return false;
    }
    return true;
}

/* Raises one mark of every peg by as little as brings it within the limits. */
static bool relax(grading *grading, height_kind kind)
{
    for (uint32_t i = 0; i < grading->vertices.count; i++)
        if (!enqueue_vertex(grading, i, kind))
            return false;
    while (grading->queue.count) {
        const pad_vertex *vertex = &grading->vertices.items[heap_pop(&grading->queue).item];
        for (int corner = 0; corner < 4; corner++)
            if (vertex->pads[corner] != NO_PAD &&
                !relax_pad(grading, &grading->works->pads.items[vertex->pads[corner]], corner,
                           kind))
                return false;
    }
    return true;
}

/* Towns have the first say: a road is held to what can be reached from them. */
static bool favour_towns(grading *grading)
{
    pad_vertex *end = vec_end(&grading->vertices);
    for (pad_vertex *vertex = grading->vertices.items; vertex < end; vertex++) {
        int32_t wanted = vertex->heights[FINAL] = wanted_at(grading, vertex);
        vertex->heights[TOWN_FLOOR] = vertex->level ? wanted : -FAR;
        vertex->heights[TOWN_CEILING] = vertex->level ? -wanted : -FAR;
    }
    if (!relax(grading, TOWN_FLOOR) || !relax(grading, TOWN_CEILING))
        return false;
    for (pad_vertex *vertex = grading->vertices.items; vertex < end; vertex++) {
        int32_t floor = vertex->heights[TOWN_FLOOR], ceiling = -vertex->heights[TOWN_CEILING];
        int32_t held = MIN(MAX(vertex->heights[FINAL], floor), ceiling);
        vertex->heights[FILLED] = floor > ceiling ? (floor + ceiling) / 2 : held;
        vertex->heights[CUT] = -vertex->heights[FILLED];
    }
    return true;
}

/* Half way between filling alone and cutting alone, and then up clear of any water. */
static bool balance(grading *grading)
{
    if (!relax(grading, FILLED) || !relax(grading, CUT))
        return false;
    for (pad_vertex *vertex = grading->vertices.items; vertex < vec_end(&grading->vertices);
         vertex++) {
        double water = water_at_corner(grading->works->land, vertex->x, vertex->z);
        int32_t lowest = (int32_t)ceil((water + FREEBOARD) * TICKS);
        vertex->heights[FINAL] = 0;
        raise_to(vertex, FINAL, MAX((vertex->heights[FILLED] - vertex->heights[CUT]) / 2, lowest));
    }
    return relax(grading, FINAL);
}

static float final_height(const pad_vertex *vertex)
{
    return (float)vertex->heights[FINAL] / TICKS;
}

static bool move_land(const grading *grading)
{
    earthworks *works = grading->works;
    for (pad *pad = works->pads.items; pad < vec_end(&works->pads); pad++)
        for (int corner = 0; corner < 4; corner++)
            pad->top[corner] = final_height(&grading->vertices.items[pad->vertices[corner]]);
    banks banks = {.land = works->land, .fixed = &grading->vertex_at};
    bool done = true;
    for (size_t i = 0; done && i < grading->vertices.count; i++) {
        const pad_vertex *vertex = &grading->vertices.items[i];
        done = banks_fix(&banks, vertex->x, vertex->z, final_height(vertex));
    }
    done = done && banks_raise(&banks);
    banks_free(&banks);
    return done;
}

bool earthworks_grade(earthworks *works)
{
    grading grading = {.works = works};
    bool done = true;
    for (uint32_t i = 0; i < works->pads.count; i++)
        for (int corner = 0; done && corner < 4; corner++)
            done = add_vertex(&grading, i, corner);
    if (done && grading.vertices.count)
        done = favour_towns(&grading) && balance(&grading) && move_land(&grading);
    free(grading.vertices.items);
    free(grading.queue.items);
    keymap_free(&grading.vertex_at);
    return done;
}
