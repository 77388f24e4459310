/* Heights belong to vertices, the corners that pads share. Each pad limits the difference between
 * any two of its corners, which makes a system of difference constraints. Heights are in fixed
 * point, so the limits hold exactly.
 *
 * From any heights, `relax` finds the lowest solution that is nowhere below them. It is Dijkstra's
 * method, highest vertex first: each pulls its neighbours up to within the limit. On negated
 * heights it finds the highest solution that is nowhere above. The mean of two solutions is a
 * solution too.
 *
 *  1. Clamp the height that each vertex wants to what can be reached from the towns' levels.
 *  2. Solve by filling alone and by cutting alone, and take the mean.
 *  3. Raise whatever is too near water, and relax once more.
 *
 * Nothing bounds a final height from above, so there is always a solution and no plan is retried.
 */
#include "gen/earthworks.h"

#include "base/heap.h"

enum {
    FIXED_ONE = 256,            /* a metre, in fixed point */
    LEVEL_STEP = FIXED_ONE / 4, /* level ground is at a multiple of this */
    FAR = 1 << 28               /* beyond any height */
};

#define NO_PAD UINT32_MAX

/* Those that can only fall are kept negated, so that one `relax` serves all. */
typedef enum height_kind {
    FINAL,
    TOWN_FLOOR,   /* the lowest from which every town can be reached; -FAR if none constrains it */
    TOWN_CEILING, /* the highest, negated */
    FILLED,       /* by filling alone */
    CUT,          /* by cutting alone, negated */
    HEIGHT_KINDS
} height_kind;

typedef struct pad_vertex {
    int32_t x, z;
    uint32_t pads[4]; /* by the corner of theirs that it is */
    int32_t heights[HEIGHT_KINDS];
    bool level; /* it is a corner of a town's level pad */
} pad_vertex;

typedef struct bank_corner {
    int32_t x, z;
    float height;
    uint32_t source; /* the vertex that its bank runs from */
} bank_corner;

typedef struct grading {
    earthworks *works;
    VEC(pad_vertex) vertices;
    keymap vertex_at;
    VEC(bank_corner) corners; /* the vertices, and then the corners that banks have moved */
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
    ASSERT(land_contains(works->land, x, z));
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
    cm_free(works->pads.items);
    keymap_free(&works->pad_at);
}

/* ---- The heights of pads ---- */

/* Corner x, z is the NW one of column x, z. Gives the cell whose `corner` it is, or NULL. */
static land_cell *cell_at_corner(const land *land, int32_t x, int32_t z, int corner)
{
    x -= corner_dx(corner);
    z -= corner_dz(corner);
    return land_contains(land, x, z) ? land_at(land, x, z) : NULL;
}

/* The highest water that touches a corner; 0 for none. */
static float water_at_corner(const land *land, int32_t x, int32_t z)
{
    float water = 0;
    for (int corner = 0; corner < 4; corner++) {
        const land_cell *cell = cell_at_corner(land, x, z, corner);
        if (cell)
            water = MAX(water, cell->water);
    }
    return water;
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
            return (int32_t)(pad->wanted * FIXED_ONE);
        sum += pad->wanted;
        count++;
    }
    return (int32_t)(sum / count * FIXED_ONE);
}

static bool enqueue_vertex(grading *grading, uint32_t index, height_kind kind)
{
    int32_t value = grading->vertices.items[index].heights[kind];
    return value == -FAR ||
           heap_push(&grading->queue, (float)MAX(FIXED_ONE * CM_MAX_VERTICAL_BOUNDS - value, 0),
                     index);
}

/* True if it had to rise. A town's final height goes up by whole steps. */
static bool raise_to(pad_vertex *vertex, height_kind kind, int32_t least)
{
    if (vertex->heights[kind] >= least)
        return false;
    bool stepped = kind == FINAL && vertex->level;
    vertex->heights[kind] = stepped ? (least + LEVEL_STEP - 1) / LEVEL_STEP * LEVEL_STEP : least;
    return true;
}

/* Raises the other corners of a pad to within its limits of one. */
static bool relax_pad(grading *grading, const pad *pad, int from, height_kind kind)
{
    int32_t here = grading->vertices.items[pad->vertices[from]].heights[kind];
    for (int turn = 1; turn < 4; turn++) {
        uint32_t other = pad->vertices[(from + turn) & 3];
        int32_t drop = (int32_t)MIN(pad->rise * FIXED_ONE * (turn == 2 ? sqrt(2) : 1), FAR);
        if (raise_to(&grading->vertices.items[other], kind, here - drop) &&
            !enqueue_vertex(grading, other, kind))
            return false;
    }
    return true;
}

/* Raises one height of every vertex by as little as brings it within the limits. */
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

/* Step 1. Where two towns are too far apart in height for the road between them, the floor is above
 * the ceiling, and the vertex takes the middle. */
static bool clamp_to_towns(grading *grading)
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

/* Steps 2 and 3. */
static bool balance_cut_and_fill(grading *grading)
{
    if (!relax(grading, FILLED) || !relax(grading, CUT))
        return false;
    for (pad_vertex *vertex = grading->vertices.items; vertex < vec_end(&grading->vertices);
         vertex++) {
        double water = water_at_corner(grading->works->land, vertex->x, vertex->z);
        int32_t lowest = (int32_t)ceil((water + FREEBOARD) * FIXED_ONE);
        vertex->heights[FINAL] = 0;
        raise_to(vertex, FINAL, MAX((vertex->heights[FILLED] - vertex->heights[CUT]) / 2, lowest));
    }
    return relax(grading, FINAL);
}

static float final_height(const pad_vertex *vertex)
{
    return (float)vertex->heights[FINAL] / FIXED_ONE;
}

/* ---- Embankments and cuttings ---- */

/* A bank's slope is FIRST_SLOPE, and STEEPENING more for each column from its vertex, so that it
 * ends even on a mountainside. */
#define FIRST_SLOPE 0.4
#define STEEPENING 0.03

enum {
    FILLING = 1,
    CUTTING = -1
};

/* Moves the dry land at a corner to `height`, if that is the given direction. True if any moved. */
static bool move_corner(const land *land, int32_t x, int32_t z, float height, int direction)
{
    bool moved = false;
    for (int corner = 0; corner < 4; corner++) {
        land_cell *cell = cell_at_corner(land, x, z, corner);
        if (cell && !is_gap(cell) && ORDER(height, cell->top[corner]) == direction) {
            cell->top[corner] = height;
            moved = true;
        }
    }
    return moved;
}

/* Filling starts from the highest, and cutting from the lowest. */
static bool enqueue_corner(grading *grading, size_t index, int direction)
{
    float height = grading->corners.items[index].height;
    return heap_push(&grading->queue,
                     direction == CUTTING ? height : MAX(CM_MAX_VERTICAL_BOUNDS - height, 0),
                     (uint32_t)index);
}

/* Shores stay where they are, but for being cut down toward the water. */
static bool extend_bank(grading *grading, bank_corner from, int dx, int dz, int direction)
{
    const land *land = grading->works->land;
    int32_t x = from.x + dx, z = from.z + dz;
    if (x < 0 || z < 0 || keymap_get(&grading->vertex_at, column_key(x, z)) != KEYMAP_ABSENT)
        return true;
    const bank_corner *source = &grading->corners.items[from.source];
    double run = length_2d(x - source->x, z - source->z);
    double fall = run * land->map->rules->cell * (FIRST_SLOPE + STEEPENING * run);
    float height = (float)(source->height - direction * fall);
    float water = water_at_corner(land, x, z);
    if (direction == FILLING && water > 0)
        return true;
    height = MAX(height, water);
    return !move_corner(land, x, z, height, direction) ||
           (vec_push(&grading->corners, (bank_corner){x, z, height, from.source}) &&
            enqueue_corner(grading, grading->corners.count - 1, direction));
}

/* Spreads from every vertex for as long as the land is below the bank, or above it when cutting. */
static bool spread_banks(grading *grading, int direction)
{
    size_t fixed = grading->corners.count;
    for (size_t i = 0; i < fixed; i++)
        if (!enqueue_corner(grading, i, direction))
            return false;
    while (grading->queue.count) {
        bank_corner from = grading->corners.items[heap_pop(&grading->queue).item];
        for (int i = 0; i < 9; i++)
            if (i != 4 && !extend_bank(grading, from, i % 3 - 1, i / 3 - 1, direction))
                return false;
    }
    grading->corners.count = fixed;
    return true;
}

static bool move_land(grading *grading)
{
    earthworks *works = grading->works;
    for (pad *pad = works->pads.items; pad < vec_end(&works->pads); pad++)
        for (int corner = 0; corner < 4; corner++) {
            pad->top[corner] = final_height(&grading->vertices.items[pad->vertices[corner]]);
            ASSERT(corner == 0 || fabsf(pad->top[corner] - pad->top[corner - 1]) <= pad->rise);
        }
    for (uint32_t i = 0; i < grading->vertices.count; i++) {
        const pad_vertex *vertex = &grading->vertices.items[i];
        bank_corner fixed = {vertex->x, vertex->z, final_height(vertex), i};
        move_corner(works->land, fixed.x, fixed.z, fixed.height, FILLING);
        move_corner(works->land, fixed.x, fixed.z, fixed.height, CUTTING);
        if (!vec_push(&grading->corners, fixed))
            return false;
    }
    return spread_banks(grading, FILLING) && spread_banks(grading, CUTTING);
}

bool earthworks_grade(earthworks *works)
{
    grading grading = {.works = works};
    bool done = true;
    for (uint32_t i = 0; i < works->pads.count; i++)
        for (int corner = 0; done && corner < 4; corner++)
            done = add_vertex(&grading, i, corner);
    if (done && grading.vertices.count)
        done = clamp_to_towns(&grading) && balance_cut_and_fill(&grading) && move_land(&grading);
    cm_free(grading.vertices.items);
    cm_free(grading.corners.items);
    cm_free(grading.queue.items);
    keymap_free(&grading.vertex_at);
    return done;
}
