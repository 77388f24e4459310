/* Finds the map's panels and thin doors that are in a template's way: those that its own panels run
 * along, and those among its layers. One on the edge of its footprint is a neighbour's wall. */
#include "base/number.h"
#include "stamp/stamper.h"

#include <math.h>

#define OVERSHOOT 0.0625 /* columns: enough to give a cut the direction of the shortest piece */

enum {
    EVERY_PIECE = SOLID_PIECES | OPEN_DOOR_PIECES
};

/* The ends of a line that takes in all of a piece, whose own may be no points of the grid. */
static void cover_line(const clipped_line *line, cm_vertex ends[2])
{
    cm_line exact = line_ends(line);
    cm_vertex from = fixed_vertex(line->from), to = fixed_vertex(line->to);
    bool on_grid = exact.from.x == from.x && exact.from.z == from.z && exact.to.x == to.x &&
                   exact.to.z == to.z;
    double dx = to.x - from.x, dz = to.z - from.z;
    double more = on_grid ? 0 : OVERSHOOT / fmax(fabs(dx), fabs(dz));
    ends[0] =
        fixed_vertex(snap_to_grid((cm_vertex){exact.from.x - more * dx, exact.from.z - more * dz}));
    ends[1] =
        fixed_vertex(snap_to_grid((cm_vertex){exact.to.x + more * dx, exact.to.z + more * dz}));
}

/* Unless an earlier cut has taken it already. */
static cm_status remove_piece(stamper *stamper, const piece *old)
{
    cm_vertex ends[2];
    cover_line(&old->line, ends);
    remove_panel_arguments cut = {
        NULL, {{ends, 2}, false}, as_typed(old->bottom), as_typed(old->top)};
    cut.line.clip = !polyline_is_within(&cut.line, map_region(stamper->map));
    for (pieces near = pieces_kept_in(stamper->draft, (cm_region){old->home.x, old->home.z, 1, 1},
                                      PANEL_PIECES);
         next_piece(&near);)
        if (piece_overlaps(&near.found, old->bottom, old->top) &&
            lines_overlap(&near.found.line, &old->line))
            return add_commit(stamper, &remove_panel_kind, &cut);
    return CM_OK;
}

static cm_status clear_piece(stamper *stamper, const piece *old, source_position cause)
{
    if (!stamper->replace)
        return fail_from(stamper, cause, CM_REFUSED,
                         "this meets %s%s%s at %d,%d, height %s" USE_REPLACE,
                         old->door ? "the aperture '" : "a panel of ",
                         old->door ? old->name : old->material->name, old->door ? "'" : "",
                         old->home.x, old->home.z, FLOAT(old->bottom));
    if (!old->door)
        TRY(remove_piece(stamper, old));
    else if (map_find(stamper->draft, RECORD_APERTURE, named(old->name)))
        TRY(add_commit(stamper, &remove_aperture_kind, (const void *)&old->name));
    return update_draft(stamper, cause);
}

/* ---- Among layers ---- */

/* From the lowest to the highest of what the template has in a column, and of the ground that
 * levelling moves there. */
static height_range room_taken(const stamper *stamper, const stamp_column *target)
{
    height_range room = {INFINITY, -INFINITY};
    float datum[4];
    seat_datum(stamper, target->x, target->z, datum);
    for (size_t i = 0; i < target->count; i++)
        for (int corner = 0; corner < 4; corner++) {
            const placed_layer *placed = column_layer(stamper, target, i);
            room.low = MIN(room.low, datum[corner] + placed->bottom[corner]);
            room.high = MAX(room.high, datum[corner] + placed->top[corner]);
        }
    stack layers = map_column(stamper->map, target->x, target->z);
    int ground = stamper->seat == CM_SEAT_LEVEL ? ground_index(stamper->map, layers) : -1;
    if (ground < 0 || paving_index(stamper, layers) >= 0)
        return room;
    const float *top = layers.layers[ground].top;
    if (face_lowest(top) < stamper->y - SLACK)
        room.low = fmin(room.low, face_lowest(top));
    if (face_highest(top) > stamper->y + SLACK)
        room.high = fmax(room.high, face_highest(top) + 2 * SLACK);
    return room;
}

/* Whether the template takes its room in its column, or on both sides. */
static bool is_among_layers(const stamper *stamper, const piece *old)
{
    cm_region beside = line_columns(&old->line);
    for (int32_t z = beside.z; z < beside.z + beside.height; z++)
        for (int32_t x = beside.x; x < beside.x + beside.width; x++) {
            const stamp_column *target =
                map_contains(stamper->map, x, z) ? footprint_at(stamper, x, z) : NULL;
            if (!target)
                return false;
            height_range room = room_taken(stamper, target);
            if (!piece_overlaps(old, room.low, room.high))
                return false;
        }
    return true;
}

static cm_status clear_column(stamper *stamper, const stamp_column *target)
{
    cm_region cell = {target->x, target->z, 1, 1};
    for (pieces near = pieces_kept_in(stamper->map, cell, EVERY_PIECE); next_piece(&near);)
        if (is_among_layers(stamper, &near.found))
            TRY(clear_piece(stamper, &near.found, column_layer(stamper, target, 0)->source));
    return CM_OK;
}

/* ---- Along panels ---- */

static cm_status clear_along(stamper *stamper, const placed_thing *placed, const clipped_line *part)
{
    height_range heights = piece_heights(stamper, placed, part);
    cm_column home = piece_home(stamper->map, part);
    for (pieces near = pieces_kept_in(stamper->map, (cm_region){home.x, home.z, 1, 1}, EVERY_PIECE);
         next_piece(&near);) {
        piece shared = near.found;
        if (!piece_overlaps(&shared, heights.low, heights.high) ||
            !lines_collinear(part, &shared.line) || !line_clip(&shared.line, part->box))
            continue;
        shared.bottom = MAX(shared.bottom, (float)heights.low);
        shared.top = MIN(shared.top, (float)heights.high);
        TRY(clear_piece(stamper, &shared, placed->source));
    }
    return CM_OK;
}

cm_status clear_panels(stamper *stamper)
{
    if (!map_has_pieces(stamper->map))
        return CM_OK;
    for (size_t i = 0; i < stamper->columns.count && stamper->columns.items[i].count; i++)
        TRY(clear_column(stamper, &stamper->columns.items[i]));
    for (size_t i = 0; i < stamper->things.count; i++) {
        const placed_thing *placed = &stamper->things.items[i];
        if (!is_panel(placed))
            continue;
        for (panel_parts walk = parts_of_panel(stamper, placed); next_panel_part(&walk);)
            TRY(clear_along(stamper, placed, &walk.parts.part));
    }
    return CM_OK;
}
