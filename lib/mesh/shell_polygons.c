/* Outlines a shell as convex polygons, by greedy meshing. Flat tops and bottoms merge into
 * rectangles, and others are four triangles each. Sides show wherever the next column has a gap,
 * and merge into strips. */
#include "mesh/shell.h"

static uint32_t add_pinned_vertex(shell *shell, double x, double y, double z)
{
    shell_vertex added = shell_vertex_at(shell, x, y, z);
    added.needed = added.pinned = true;
    shell_push(shell, &shell->vertices, added);
    return (uint32_t)shell->vertices.count - 1;
}

/* Where two edges cross. Swapping them, or their ends, negates both parts of each quotient, so the
 * position is the same whichever way they are given. */
static uint32_t add_crossing(shell *shell, cap_edge a, cap_edge b)
{
    const shell_vertex *vertices = shell->vertices.items, *from = &vertices[a.from],
                       *to = &vertices[a.to];
    double a0 = from->position[1], a1 = to->position[1];
    double b0 = vertices[b.from].position[1], b1 = vertices[b.to].position[1];
    double gap0 = a0 - b0, gap1 = a1 - b1, closing = gap0 - gap1;
    ASSERT(closing != 0);
    double x = from->x == to->x ? from->x : (to->x * gap0 - from->x * gap1) / closing;
    double z = from->z == to->z ? from->z : (to->z * gap0 - from->z * gap1) / closing;
    return add_pinned_vertex(shell, x, (a0 * b1 - a1 * b0) / closing, z);
}

/* Adds a corner to the polygon in progress. */
static void outline_turn(shell *shell, uint32_t vertex)
{
    shell->vertices.items[vertex].needed = true;
    shell_push(shell, &shell->points, (polygon_point){vertex, true});
}

/* Adds a point along one of its edges. */
static void outline_pass(shell *shell, uint32_t vertex)
{
    shell_push(shell, &shell->points, (polygon_point){vertex, false});
}

/* `normal` may have any length. */
static void outline_close(shell *shell, const double normal[3], uint8_t type, bool clockwise)
{
    shell_polygon closed = {shell->points.count, .type = type, .clockwise = clockwise};
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int axis = 0; axis < 3; axis++)
        closed.normal[axis] = (float)(normal[axis] / length) + 0.0f; /* never -0 */
    shell_push(shell, &shell->polygons, closed);
}

/* ---- Tops and bottoms ---- */

/* Caps of one material in one plane. */
typedef struct cap_rectangle {
    cm_region columns;
    cap *caps[CM_MESH_CHUNK][CM_MESH_CHUNK];
} cap_rectangle;

/* How many caps of a column are below a vertex, at that vertex's corner. */
static size_t caps_below(cap_stack stack, int corner, uint32_t vertex)
{
    size_t low = 0, high = stack.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (stack.caps[middle].vertices[corner] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds in order the points where the caps of the next column cross one edge of `own`. */
static void pass_crossings(shell *shell, int32_t x, int32_t z, const cap *own, int side)
{
    cap_stack next = *shell_caps(shell, x + side_dx(side), z + side_dz(side));
    cap_edge edge = own_edge(own, side);
    int start = (side + 2) & 3, end = (side + 3) & 3;
    size_t below = caps_below(next, start, edge.from), i = below;
    for (; i > 0 && next.caps[i - 1].vertices[end] > edge.to; i--)
        outline_pass(shell, add_crossing(shell, edge, facing_edge(&next.caps[i - 1], side)));
    for (i = below; i < next.count && next.caps[i].vertices[end] < edge.to; i++)
        if (next.caps[i].vertices[start] > edge.from)
            outline_pass(shell, add_crossing(shell, edge, facing_edge(&next.caps[i], side)));
}

/* `east` and `south` are the rises over one column. */
static void close_cap(shell *shell, const cap *cap, double east, double south)
{
    double sign = cap->top ? 1 : -1;
    double normal[3] = {-east * sign, shell->job->map->rules->cell * sign, -south * sign};
    outline_close(shell, normal, cap->type, !cap->top);
}

static void outline_quarters(shell *shell, int32_t x, int32_t z, const cap *cap)
{
    double height = face_centre(cap->heights);
    uint32_t centre = add_pinned_vertex(shell, x + 0.5, height, z + 0.5);
    for (int side = 0; side < 4; side++) {
        cap_edge edge = own_edge(cap, side);
        shell->vertices.items[edge.from].pinned = true;
        outline_turn(shell, centre);
        outline_turn(shell, edge.from);
        pass_crossings(shell, x, z, cap, side);
        outline_turn(shell, edge.to);
        double outward = 2 * (face_side(cap->heights, side) - height),
               along = edge_rise(shell, edge);
        int dx = side_dx(side), dz = side_dz(side);
        close_cap(shell, cap, outward * dx + along * dz, outward * dz - along * dx);
    }
}

static bool is_flat(const cap *cap)
{
    const float *heights = cap->heights;
    return (double)heights[CM_NW] + heights[CM_SE] == (double)heights[CM_NE] + heights[CM_SW];
}

static double rise_to(const cap *cap, int corner)
{
    return (double)cap->heights[corner] - cap->heights[CM_NW];
}

/* The cap of column x, z that carries `own` on across its `side`, or NULL. */
static cap *coplanar_neighbour(shell *shell, int32_t x, int32_t z, const cap *own, int side)
{
    if (!region_holds(shell->job->columns, x, z))
        return NULL;
    cap_stack next = *shell_caps(shell, x, z);
    cap_edge edge = own_edge(own, side);
    for (size_t i = caps_below(next, (side + 2) & 3, edge.from); i < next.count; i++) {
        cap *other = &next.caps[i];
        cap_edge met = facing_edge(other, side);
        if (met.from != edge.from)
            break;
        if (other->top == own->top && met.to == edge.to && !other->done &&
            other->type == own->type && is_flat(other) &&
            rise_to(other, CM_NE) == rise_to(own, CM_NE) &&
            rise_to(other, CM_SW) == rise_to(own, CM_SW))
            return other;
    }
    return NULL;
}

static bool grow_south(shell *shell, cap_rectangle *rectangle)
{
    cm_region *columns = &rectangle->columns;
    for (int32_t i = 0; i < columns->width; i++) {
        cap *next = coplanar_neighbour(shell, columns->x + i, columns->z + columns->height,
                                       rectangle->caps[columns->height - 1][i], CM_SOUTH);
        if (!next)
            return false;
        rectangle->caps[columns->height][i] = next;
    }
    columns->height++;
    return true;
}

/* Goes round anticlockwise from above, from the NW column down the west side. */
static void outline_rectangle(shell *shell, const cap_rectangle *rectangle)
{
    cm_region columns = rectangle->columns;
    int32_t east = 0, south = 0;
    for (int side = CM_WEST; side >= CM_NORTH; side--) {
        int32_t length = side_dx(side) ? columns.height : columns.width;
        for (int32_t i = 0; i < length; i++) {
            east += i ? side_dz(side) : 0;
            south -= i ? side_dx(side) : 0;
            const cap *cap = rectangle->caps[south][east];
            (i ? outline_pass : outline_turn)(shell, own_edge(cap, side).from);
            pass_crossings(shell, columns.x + east, columns.z + south, cap, side);
        }
    }
    const cap *first = rectangle->caps[0][0];
    close_cap(shell, first, rise_to(first, CM_NE), rise_to(first, CM_SW));
}

static void outline_flat(shell *shell, int32_t x, int32_t z, cap *first)
{
    cap_rectangle rectangle;
    rectangle.columns = (cm_region){x, z, 1, 1};
    rectangle.caps[0][0] = first;
    cap *next = first;
    while ((next = coplanar_neighbour(shell, x + rectangle.columns.width, z, next, CM_EAST)))
        rectangle.caps[0][rectangle.columns.width++] = next;
    while (grow_south(shell, &rectangle))
        continue;
    for (int32_t south = 0; south < rectangle.columns.height; south++)
        for (int32_t east = 0; east < rectangle.columns.width; east++)
            rectangle.caps[south][east]->done = true;
    outline_rectangle(shell, &rectangle);
}

static void outline_caps(shell *shell)
{
    cm_region columns = shell->job->columns;
    for (int32_t z = columns.z; z < columns.z + columns.height; z++)
        for (int32_t x = columns.x; x < columns.x + columns.width; x++) {
            cap_stack stack = *shell_caps(shell, x, z);
            for (size_t i = 0; i < stack.count; i++) {
                cap *cap = &stack.caps[i];
                if (cap->done)
                    continue;
                if (is_flat(cap))
                    outline_flat(shell, x, z, cap);
                else
                    outline_quarters(shell, x, z, cap);
            }
        }
}

/* ---- Sides ---- */

/* What lies between two edges on one side. */
typedef struct side_band {
    cap_edge low, high;
} side_band;

/* A band that shows from end to end. Those that carry one another on are outlined as one. */
typedef struct side_quad {
    side_band band;
    uint32_t left, right; /* indices, or NO_QUAD */
    uint8_t type;
} side_quad;

#define NO_QUAD UINT32_MAX

/* One side of a row of columns, from left to right. */
typedef struct side_row {
    shell *shell;
    int side;
    VEC(side_quad) quads;
    size_t open, open_end; /* those of the last column that might yet be carried on */
} side_row;

static bool ever_above(cap_edge a, cap_edge b)
{
    return a.from > b.from || a.to > b.to;
}

static bool edges_cross(cap_edge a, cap_edge b)
{
    return ever_above(a, b) && ever_above(b, a);
}

/* Up or down the edge of a column. */
static void outline_upright(shell *shell, uint32_t from, uint32_t to)
{
    outline_turn(shell, from);
    while (from != to) {
        from = from < to ? from + 1 : from - 1;
        (from == to ? outline_turn : outline_pass)(shell, from);
    }
}

static void close_side(const side_row *row, uint8_t type)
{
    double normal[3] = {side_dx(row->side), 0, side_dz(row->side)};
    outline_close(row->shell, normal, type, false);
}

static void turn_if_crossing(shell *shell, cap_edge a, cap_edge b)
{
    if (edges_cross(a, b))
        outline_turn(shell, add_crossing(shell, a, b));
}

/* The part of `solid` that shows through `gap`. `ends` has its heights at the column's edges, which
 * are upside down at an edge that it does not reach. */
static void outline_clipped(const side_row *row, side_band solid, side_band gap, side_band ends,
                            uint8_t type)
{
    shell *shell = row->shell;
    if (ends.low.from <= ends.high.from)
        outline_upright(shell, ends.high.from, ends.low.from);
    else if (solid.high.from < gap.low.from)
        turn_if_crossing(shell, solid.high, gap.low);
    else
        turn_if_crossing(shell, solid.low, gap.high);
    turn_if_crossing(shell, solid.low, gap.low);
    if (ends.low.to <= ends.high.to)
        outline_upright(shell, ends.low.to, ends.high.to);
    else if (solid.high.to < gap.low.to)
        turn_if_crossing(shell, solid.high, gap.low);
    else
        turn_if_crossing(shell, solid.low, gap.high);
    turn_if_crossing(shell, solid.high, gap.high);
    close_side(row, type);
}

static bool carries_on(const shell *shell, cap_edge left, cap_edge right)
{
    return left.to == right.from && edge_rise(shell, left) == edge_rise(shell, right);
}

static void add_quad(side_row *row, side_band band, uint8_t type)
{
    side_quad added = {band, NO_QUAD, NO_QUAD, type}, *quads = row->quads.items;
    while (row->open < row->open_end && quads[row->open].band.low.to < band.low.from)
        row->open++;
    for (size_t i = row->open; i < row->open_end && quads[i].band.low.to == band.low.from; i++)
        if (quads[i].type == type && carries_on(row->shell, quads[i].band.low, band.low) &&
            carries_on(row->shell, quads[i].band.high, band.high)) {
            added.left = (uint32_t)i;
            quads[i].right = (uint32_t)row->quads.count;
        }
    shell_push(row->shell, &row->quads, added);
}

static void show_through(side_row *row, side_band solid, side_band gap, uint8_t type)
{
    side_band ends = {{MAX(solid.low.from, gap.low.from), MAX(solid.low.to, gap.low.to)},
                      {MIN(solid.high.from, gap.high.from), MIN(solid.high.to, gap.high.to)}};
    if (ever_above(ends.low, ends.high) || edges_cross(solid.low, gap.low) ||
        edges_cross(solid.high, gap.high))
        outline_clipped(row, solid, gap, ends, type);
    else
        add_quad(row, ends, type);
}

/* The gap under cap `index`, which is a bottom or is past the last. */
static side_band gap_under(cap_stack stack, size_t index, int side)
{
    return (side_band){index ? facing_edge(&stack.caps[index - 1], side) : (cap_edge){0, 0},
                       index < stack.count ? facing_edge(&stack.caps[index], side)
                                           : (cap_edge){UINT32_MAX, UINT32_MAX}};
}

static void add_column(side_row *row, int32_t x, int32_t z)
{
    int side = row->side;
    cap_stack own = *shell_caps(row->shell, x, z);
    cap_stack next = *shell_caps(row->shell, x + side_dx(side), z + side_dz(side));
    row->open = row->open_end;
    row->open_end = row->quads.count;
    for (size_t i = 0, first = 0; i < own.count; i += 2) {
        side_band solid = {own_edge(&own.caps[i], side), own_edge(&own.caps[i + 1], side)};
        if (!ever_above(solid.high, solid.low))
            continue;
        while (!ever_above(gap_under(next, first, side).high, solid.low))
            first += 2;
        for (size_t j = first; j <= next.count; j += 2) {
            side_band gap = gap_under(next, j, side);
            if (!ever_above(solid.high, gap.low))
                break;
            if (ever_above(gap.high, gap.low))
                show_through(row, solid, gap, own.caps[i].type);
        }
    }
}

static void outline_strip(const side_row *row, const side_quad *first)
{
    const side_quad *quads = row->quads.items, *at = first;
    outline_upright(row->shell, at->band.high.from, at->band.low.from);
    for (; at->right != NO_QUAD; at = &quads[at->right])
        outline_pass(row->shell, at->band.low.to);
    outline_upright(row->shell, at->band.low.to, at->band.high.to);
    for (; at != first; at = &quads[at->left])
        outline_pass(row->shell, at->band.high.from);
    close_side(row, first->type);
}

static void outline_row(side_row *row, int32_t line)
{
    cm_region columns = row->shell->job->columns;
    int dx = side_dz(row->side), dz = -side_dx(row->side);
    int32_t x = columns.x + (dx ? (dx < 0) * (columns.width - 1) : line);
    int32_t z = columns.z + (dz ? (dz < 0) * (columns.height - 1) : line);
    row->quads.count = row->open_end = 0;
    for (; region_holds(columns, x, z); x += dx, z += dz)
        add_column(row, x, z);
    for (size_t i = 0; i < row->quads.count && !row->shell->builder->failed; i++)
        if (row->quads.items[i].left == NO_QUAD)
            outline_strip(row, &row->quads.items[i]);
}

void shell_outline(shell *shell)
{
    outline_caps(shell);
    cm_region columns = shell->job->columns;
    side_row row = {.shell = shell};
    for (row.side = 0; row.side < 4; row.side++)
        for (int32_t line = 0; line < (side_dx(row.side) ? columns.width : columns.height); line++)
            outline_row(&row, line);
    cm_free(row.quads.items);
}
