/* The walls that stop the flood of a fog mask. */
#include "base/vectors.h"
#include "map/pieces.h"
#include "render/fog_lattice.h"

#define GUESS 1.5 /* columns */
#define CHINK 0.3 /* columns: a smaller gap in a known wall is taken for wall */

/* Cuts the ways east that a line crosses or, with x and z swapped, the ways south. */
static void cut_ways(fog_mask *mask, cm_vertex a, cm_vertex b, bool south, int flags)
{
    for (int32_t row = (int32_t)floor(MIN(a.z, b.z) + 0.5); row + 0.5 < MAX(a.z, b.z); row++) {
        int32_t at = (int32_t)floor(a.x + (b.x - a.x) * (row + 0.5 - a.z) / (b.z - a.z) - 0.5);
        int32_t i = south ? row : at, j = south ? at : row;
        flag_cell(mask, i, j, flags);
        flag_cell(mask, i + !south, j + south, flags & CELL_PARTED);
    }
}

static bool parts_a_floor(const fog_mask *mask, const piece *piece)
{
    cm_region beside = columns_beside(mask->map, &piece->line);
    for (store_cursor at = cursor_over(&mask->map->store, beside); cursor_next(&at);) {
        double y = height_shown(mask, column_opened(mask->map, at.x, at.z, mask->below));
        if (piece_overlaps(piece, y, y + STOREY))
            return true;
    }
    return false;
}

/* It is nudged, so that no centre of a cell is on it. */
static void add_line(fog_mask *mask, cm_line line, int flags)
{
    cm_vertex a = on_lattice(mask, line.from.x + 1e-6, line.from.z + 0.618034e-6);
    cm_vertex b = on_lattice(mask, line.to.x + 1e-6, line.to.z + 0.618034e-6);
    cut_ways(mask, a, b, false, flags & ~(WALL_TO_SOUTH | SHUT_TO_SOUTH));
    cut_ways(mask, (cm_vertex){a.z, a.x}, (cm_vertex){b.z, b.x}, true,
             flags & ~(WALL_TO_EAST | SHUT_TO_EAST));
}

static double distance_between(cm_vertex a, cm_vertex b)
{
    cm_vertex way = plan_offset(a, b);
    return sqrt(plan_dot(way, way));
}

static pieces pieces_round(const fog_mask *mask, cm_vertex at)
{
    cm_region near = region_grown((cm_region){(int32_t)at.x, (int32_t)at.z, 1, 1}, 1);
    return pieces_touching(mask->map, region_overlap(near, map_region(mask->map)),
                           SOLID_PIECES | OPEN_DOOR_PIECES);
}

/* Whether no other known wall, or doorway, goes on from the end of a piece. */
static bool ends_loose(const fog_mask *mask, cm_line own)
{
    for (pieces near = pieces_round(mask, own.to); next_piece(&near);) {
        cm_line other = line_ends(&near.found.line);
        for (int end = 0; end < 2; end++, other = line_reversed(other))
            if (distance_between(other.to, own.to) < SLACK &&
                distance_between(other.from, own.from) >= SLACK &&
                (near.found.door || parts_a_floor(mask, &near.found)))
                return false;
    }
    return true;
}

/* The team may not have seen the rest of a wall. So no flood goes round a loose end: the wall is
 * taken to go straight on, and to each loose end nearby. */
static void guess_beyond(fog_mask *mask, cm_line own)
{
    cm_vertex end = own.to;
    double times = GUESS / distance_between(own.from, end);
    add_line(mask, (cm_line){end, plan_moved(end, plan_offset(own.from, end), times)}, CELL_SHUT);
    for (pieces near = pieces_round(mask, end); next_piece(&near);) {
        cm_line other = line_ends(&near.found.line);
        for (int i = 0; i < 2; i++, other = line_reversed(other))
            if (distance_between(other.to, end) < 1 && ends_loose(mask, other))
                add_line(mask, (cm_line){end, other.to},
                         distance_between(other.to, end) < CHINK ? CELL_WALLED | CELL_PARTED
                                                                 : CELL_SHUT);
    }
}

void fog_add_walls(fog_mask *mask)
{
    for (pieces near = pieces_touching(mask->map, mask->region, SOLID_PIECES); next_piece(&near);) {
        if (!parts_a_floor(mask, &near.found))
            continue;
        cm_line ends = line_ends(&near.found.line);
        bool parts = !line_on_side(&near.found.line);
        add_line(mask, ends, CELL_WALLED | (parts ? CELL_PARTED : 0));
        for (int end = 0; parts && end < 2; end++, ends = line_reversed(ends))
            if (distance_between(ends.from, ends.to) >= SLACK && ends_loose(mask, ends))
                guess_beyond(mask, ends);
    }
}
