/* Outlines tops and bottoms: rectangles where they are flat, and otherwise four triangles. */
#include "mesh/shell.h"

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
static void close_cap(shell *shell, const cap *cap, bool top, double east, double south)
{
    double sign = top ? 1 : -1;
    double normal[3] = {-east * sign, shell->job->map->rules->cell * sign, -south * sign};
    outline_close(shell, normal, cap->type, !top);
}

static void outline_quarters(shell *shell, int32_t x, int32_t z, const cap *cap, bool top)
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
        close_cap(shell, cap, top, outward * dx + along * dz, outward * dz - along * dx);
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
static cap *coplanar_neighbour(shell *shell, int32_t x, int32_t z, const cap *own, bool top,
                               int side)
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
        if (i % 2 == top && met.to == edge.to && !other->done && other->type == own->type &&
            is_flat(other) && rise_to(other, CM_NE) == rise_to(own, CM_NE) &&
            rise_to(other, CM_SW) == rise_to(own, CM_SW))
            return other;
    }
    return NULL;
}

static bool grow_south(shell *shell, cap_rectangle *rectangle, bool top)
{
    cm_region *columns = &rectangle->columns;
    for (int32_t i = 0; i < columns->width; i++) {
        cap *next = coplanar_neighbour(shell, columns->x + i, columns->z + columns->height,
                                       rectangle->caps[columns->height - 1][i], top, CM_SOUTH);
        if (!next)
            return false;
        rectangle->caps[columns->height][i] = next;
    }
    columns->height++;
    return true;
}

static bool grow_east(shell *shell, cap_rectangle *rectangle, bool top)
{
    cm_region *columns = &rectangle->columns;
    cap *next = coplanar_neighbour(shell, columns->x + columns->width, columns->z,
                                   rectangle->caps[0][columns->width - 1], top, CM_EAST);
    if (next)
        rectangle->caps[0][columns->width++] = next;
    return next;
}

/* Goes round anticlockwise from above, from the NW column down the west side. */
static void outline_rectangle(shell *shell, const cap_rectangle *rectangle, bool top)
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
    close_cap(shell, first, top, rise_to(first, CM_NE), rise_to(first, CM_SW));
}

static void outline_flat(shell *shell, int32_t x, int32_t z, cap *first, bool top)
{
    cap_rectangle rectangle;
    rectangle.columns = (cm_region){x, z, 1, 1};
    rectangle.caps[0][0] = first;
    while (grow_east(shell, &rectangle, top))
        continue;
    while (grow_south(shell, &rectangle, top))
        continue;
    for (int32_t south = 0; south < rectangle.columns.height; south++)
        for (int32_t east = 0; east < rectangle.columns.width; east++)
            rectangle.caps[south][east]->done = true;
    outline_rectangle(shell, &rectangle, top);
}

void outline_caps(shell *shell)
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
                    outline_flat(shell, x, z, cap, i % 2);
                else
                    outline_quarters(shell, x, z, cap, i % 2);
            }
        }
}
