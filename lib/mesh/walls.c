/* Outlines the sides of columns, wherever the next column has a gap. */
#include "mesh/shell.h"

#include <stdlib.h>

/* What lies between two edges on one side. */
typedef struct side_band {
    cap_edge low, high;
} side_band;

/* A band that shows from end to end. Those that carry one another on are outlined as one. */
typedef struct side_quad {
    side_band band;
    uint32_t left, right; /* indices, or NO_PANEL */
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

void outline_sides(shell *shell)
{
    cm_region columns = shell->job->columns;
    side_row row = {.shell = shell};
    for (row.side = 0; row.side < 4; row.side++)
        for (int32_t line = 0; line < (side_dx(row.side) ? columns.width : columns.height); line++)
            outline_row(&row, line);
    free(row.quads.items);
}
