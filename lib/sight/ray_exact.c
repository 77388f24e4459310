#include "sight/ray_exact.h"
#include "base/vec.h"
#include "sight/exact_arithmetic.h"

enum {
    SQUARE = 4 /* in place of a triangle's side, for a column whose faces are all level */
};

typedef struct free_cell {
    int32_t x, z;
    int part;                     /* the side of its triangle, or SQUARE */
    const float *floor, *ceiling; /* faces of layers; NULL for none */
    double low, high;             /* faces of boxes; infinite for none */
    exact_span visit;             /* from when a curve can first be in it */
    bool explored;
} free_cell;

typedef struct cell_search {
    const prepared_ray *ray;
    unsigned effect;
    exact_span whole;
    VEC(free_cell) cells; /* those reached, and not yet left behind */
    intersection farthest;
    bool started, through, failed;
} cell_search;

/* ---- Portals ---- */

static int centre_order(const float face[4], double height)
{
    bigfloat sum;
    bigfloat_set(&sum, -height);
    for (int corner = 0; corner < 4; corner++)
        bigfloat_add_double(&sum, (double)face[corner] / 4);
    return sum.sign;
}

/* Whether a face gets to that side of a height, at its centre or at either of two corners. */
static bool gets_past(const float face[4], double height, int side, int a, int b)
{
    return !face || isinf(height) || ORDER(face[a], height) == side ||
           ORDER(face[b], height) == side || centre_order(face, height) == side;
}

/* Whether boxes leave any of the gap between layers, over the centre and two corners. */
static bool is_open_over(const free_cell *cell, int a, int b)
{
    return gets_past(cell->floor, cell->high, -1, a, b) &&
           gets_past(cell->ceiling, cell->low, 1, a, b);
}

/* The heights of a floor or ceiling at the two ends of a column's side. */
typedef struct edge_heights {
    double at[2];
} edge_heights;

typedef struct edge_gap {
    edge_heights floor, ceiling;
} edge_gap;

static edge_heights edge_of(const float face[4], int a, int b, double otherwise)
{
    return face ? (edge_heights){{face[a], face[b]}} : (edge_heights){{otherwise, otherwise}};
}

/* Whether a gap that closes along the side does so after another has opened. */
static bool gaps_overlap(const edge_gap *closing, const edge_gap *opening)
{
    bigfloat u[2], v[2];
    for (int end = 0; end < 2; end++) {
        bigfloat_set_difference(&u[end], closing->ceiling.at[end], closing->floor.at[end]);
        bigfloat_set_difference(&v[end], opening->ceiling.at[end], opening->floor.at[end]);
    }
    return bigfloat_compare_products(&u[0], &v[1], &u[1], &v[0]) > 0;
}

/* Whether, somewhere along the side between two columns, each ceiling is above each floor. */
static bool is_open_across(const free_cell *a, int side, const free_cell *b)
{
    int p = side, q = (side + 1) & 3, r = (side + 3) & 3, s = (side + 2) & 3;
    edge_heights floors[3] = {edge_of(a->floor, p, q, -INFINITY),
                              edge_of(b->floor, r, s, -INFINITY),
                              edge_of(NULL, 0, 0, MAX(a->low, b->low))};
    edge_heights ceilings[3] = {edge_of(a->ceiling, p, q, INFINITY),
                                edge_of(b->ceiling, r, s, INFINITY),
                                edge_of(NULL, 0, 0, MIN(a->high, b->high))};
    edge_gap closing[9], opening[9];
    size_t closings = 0, openings = 0;
    for (int i = 0; i < 9; i++) {
        edge_gap pair = {floors[i % 3], ceilings[i / 3]};
        bool first = pair.ceiling.at[0] > pair.floor.at[0];
        bool second = pair.ceiling.at[1] > pair.floor.at[1];
        if (!first && !second)
            return false;
        if (!second)
            closing[closings++] = pair;
        if (!first)
            opening[openings++] = pair;
    }
    for (size_t i = 0; i < closings; i++)
        for (size_t j = 0; j < openings; j++)
            if (!gaps_overlap(&closing[i], &opening[j]))
                return false;
    return true;
}

/* ---- Where the ray touches a cell ---- */

static bool clip(const cell_search *search, exact_span *span, plane plane, int sign)
{
    return exact_span_clip(span, &search->ray->exact, plane, sign);
}

/* Keeps what is on the inner side of a column's side, or with a sign of -1 on the outer. */
static bool clip_to_side(const cell_search *search, exact_span *span, const free_cell *cell,
                         int side, int sign)
{
    int axis = side_dx(side) ? AXIS_X : AXIS_Z, outward = side_dx(side) + side_dz(side);
    double offset = (axis == AXIS_X ? cell->x : cell->z) + (outward > 0);
    return clip(search, span, simple_plane(axis, offset), -outward * sign);
}

static bool clip_to_plan(const cell_search *search, free_cell *cell)
{
    int part = cell->part;
    for (int side = 0; side < 4; side++)
        if ((part == SQUARE || part == side) && !clip_to_side(search, &cell->visit, cell, side, 1))
            return false;
    return part == SQUARE ||
           (clip(search, &cell->visit, simple_plane(PLANE_SUM, cell->x + cell->z + 1),
                 part == CM_EAST || part == CM_SOUTH ? 1 : -1) &&
            clip(search, &cell->visit, simple_plane(PLANE_DIFFERENCE, cell->x - cell->z),
                 part == CM_EAST || part == CM_NORTH ? 1 : -1));
}

static bool clip_to_face(const cell_search *search, free_cell *cell, const float *face, int sign)
{
    return !face ||
           clip(search, &cell->visit, face_plane(face, cell->part, cell->x, cell->z), sign);
}

static bool clip_to_level(const cell_search *search, free_cell *cell, double height, int sign)
{
    return isinf(height) || clip(search, &cell->visit, simple_plane(PLANE_Y, height), sign);
}

static bool clip_to_heights(const cell_search *search, free_cell *cell)
{
    return clip_to_face(search, cell, cell->ceiling, -1) &&
           clip_to_face(search, cell, cell->floor, 1) &&
           clip_to_level(search, cell, cell->low, 1) && clip_to_level(search, cell, cell->high, -1);
}

/* ---- The search ---- */

static int order(const cell_search *search, const intersection *a, const intersection *b)
{
    return intersection_order(&search->ray->exact, a, b);
}

static bool is_known(const cell_search *search, const free_cell *cell)
{
    for (size_t i = 0; i < search->cells.count; i++) {
        const free_cell *known = &search->cells.items[i];
        if (known->x == cell->x && known->z == cell->z && known->part == cell->part &&
            known->floor == cell->floor && known->low == cell->low)
            return true;
    }
    return false;
}

/* Enters a cell whose visit is so far that of its plan, if the ray touches it by `deadline`. */
static void enter(cell_search *search, free_cell cell, const intersection *deadline)
{
    if (is_known(search, &cell) || !clip_to_heights(search, &cell) ||
        order(search, &cell.visit.first, deadline) > 0)
        return;
    if (!search->started || order(search, &cell.visit.last, &search->farthest) > 0)
        search->farthest = cell.visit.last;
    search->started = true;
    search->through |= order(search, &cell.visit.last, &search->whole.last) == 0;
    search->failed |= !vec_push(&search->cells, cell);
}

static bool matters(const cell_search *search, const occluder *occluder, bool boxes)
{
    return effects_on(search->ray, occluder) & search->effect && is_box(occluder) == boxes;
}

/* Enters a cell from across `side` of another or, if that is NULL, at the start. */
static void try_cell(cell_search *search, const free_cell *cell, const free_cell *from, int side)
{
    if (from ? is_open_across(from, side, cell)
             : is_open_over(cell, cell->part & 3, (cell->part + 1) & 3))
        enter(search, *cell, from ? &from->visit.last : &search->whole.first);
}

static void try_between_boxes(cell_search *search, occluder_span column, free_cell cell,
                              const free_cell *from, int side)
{
    if (cell.floor && cell.ceiling && faces_equal(cell.floor, cell.ceiling))
        return;
    cell.low = -INFINITY;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        if (!matters(search, occluder, true))
            continue;
        cell.high = occluder->box.bottom;
        if (cell.low < cell.high)
            try_cell(search, &cell, from, side);
        cell.low = MAX(cell.low, occluder->box.top);
    }
    cell.high = INFINITY;
    try_cell(search, &cell, from, side);
}

/* Tries each cell over one triangle of a column, or over all of it if it is level. */
static void try_column(cell_search *search, free_cell cell, const free_cell *from, int side)
{
    occluder_span column;
    if (!occluders_at(search->ray->cache, cell.x, cell.z, &column)) {
        search->failed = true;
        return;
    }
    bool level = true;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++)
        level &= occluder->level;
    if (level && !from && cell.part != CM_NORTH)
        return;
    cell.part = level ? SQUARE : cell.part;
    if (!clip_to_plan(search, &cell))
        return;
    for (const occluder *occluder = column.first; occluder < column.end; occluder++) {
        if (!matters(search, occluder, false))
            continue;
        cell.ceiling = occluder->bottom;
        try_between_boxes(search, column, cell, from, side);
        cell.floor = occluder->top;
    }
    cell.ceiling = NULL;
    try_between_boxes(search, column, cell, from, side);
}

/* Tries what lies beyond each side of a cell: the next column, or the next triangle of its own. */
static void explore(cell_search *search, free_cell from)
{
    exact_span rest = {from.visit.first, search->whole.last};
    for (int side = 0; side < 4 && !search->through; side++) {
        free_cell next = {from.x,   from.z,    side, from.floor, from.ceiling,
                          from.low, from.high, rest, false};
        exact_span beyond = from.visit;
        if (from.part == SQUARE || from.part == side) {
            if (clip_to_side(search, &beyond, &from, side, -1))
                try_column(search,
                           (free_cell){.x = from.x + side_dx(side),
                                       .z = from.z + side_dz(side),
                                       .part = side_opposite(side),
                                       .visit = rest},
                           &from, side);
        } else if (side != side_opposite(from.part)) {
            int corner = side == ((from.part + 1) & 3) ? side : from.part;
            if (!is_known(search, &next) && clip_to_plan(search, &next) &&
                is_open_over(&next, corner, corner))
                enter(search, next, &from.visit.last);
        }
    }
}

/* Takes the unexplored cell that is reached soonest, and drops those that end before then. */
static bool take_next(cell_search *search, free_cell *next)
{
    free_cell *cells = search->cells.items, *soonest = NULL;
    for (size_t i = 0; i < search->cells.count; i++)
        if (!cells[i].explored &&
            (!soonest || order(search, &cells[i].visit.first, &soonest->visit.first) < 0))
            soonest = &cells[i];
    if (!soonest)
        return false;
    soonest->explored = true;
    *next = *soonest;
    for (size_t i = search->cells.count; i-- > 0;)
        if (order(search, &cells[i].visit.last, &next->visit.first) < 0)
            cells[i] = cells[--search->cells.count];
    return true;
}

bool exact_span_round(const prepared_ray *ray, ray_span span, exact_span *part)
{
    int axis = fabs(ray->delta[AXIS_X]) > fabs(ray->delta[AXIS_Z]) ? AXIS_X : AXIS_Z;
    axis = fabs(ray->delta[AXIS_Y]) > fabs(ray->delta[axis]) ? AXIS_Y : axis;
    double a = ray_at(ray, axis, span.first), b = ray_at(ray, axis, span.last);
    *part = whole_segment();
    return exact_span_clip(part, &ray->exact, simple_plane(axis, MIN(a, b) - RAY_EPSILON), 1) &&
           exact_span_clip(part, &ray->exact, simple_plane(axis, MAX(a, b) + RAY_EPSILON), -1);
}

/* Bounds the search, and enters the cells at its start. False if none of the ray is there. */
static bool begin(cell_search *search, ray_span span)
{
    const prepared_ray *ray = search->ray;
    if (!exact_span_round(ray, span, &search->whole))
        return false;
    search->farthest = search->whole.first;
    cm_region near = columns_near(ray_at(ray, AXIS_X, span.first), ray_at(ray, AXIS_Z, span.first));
    for (int32_t z = near.z; z < near.z + near.height; z++)
        for (int32_t x = near.x; x < near.x + near.width; x++)
            for (int part = 0; part < 4; part++)
                try_column(search,
                           (free_cell){.x = x, .z = z, .part = part, .visit = search->whole}, NULL,
                           0);
    return true;
}

exact_result trace_exactly(const prepared_ray *ray, ray_span span, unsigned effect, double point[3])
{
    ASSERT(span.first <= span.last && effect && !(effect & (effect - 1)));
    cell_search search = {.ray = ray, .effect = effect};
    if (!begin(&search, span))
        return RAY_PASSES;
    for (free_cell next; !search.through && !search.failed && take_next(&search, &next);)
        explore(&search, next);
    cm_free(search.cells.items);
    if (search.failed)
        return RAY_NO_MEMORY;
    if (!search.through && point)
        intersection_point(&ray->exact, &search.farthest, point);
    return search.through ? RAY_PASSES : RAY_STOPPED;
}
