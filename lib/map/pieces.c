#include "map/pieces.h"
#include "map/catalog.h"
#include "map/detection.h"
#include "map/door_leaf.h"
#include "map/fixtures.h"

enum {
    WHOLE_MAP_SHIFT = 16
};

static pieces start_pieces(const cm_map *map, cm_region region, unsigned kinds, bool touching)
{
    cm_region scan = region_overlap(region_grown(region, touching), map_region(map));
    kinds &= (map->tables.of[RECORD_PIECES] ? PANEL_PIECES : 0U) |
             (map->tables.line_apertures ? CLOSED_DOOR_PIECES | OPEN_DOOR_PIECES : 0U);
    return (pieces){map,
                    region,
                    region_is_empty(scan) ? 0 : kinds,
                    touching,
                    .scan = scan,
                    .next = {scan.x, scan.z},
                    .row_shift = WHOLE_MAP_SHIFT};
}

pieces pieces_kept_in(const cm_map *map, cm_region region, unsigned kinds)
{
    return start_pieces(map, region, kinds, false);
}

pieces pieces_touching(const cm_map *map, cm_region region, unsigned kinds)
{
    return start_pieces(map, region, kinds, true);
}

/* Passes over the empty squares of the trie whole. */
static const column_pieces *next_record(pieces *near)
{
    cm_region scan = near->scan;
    for (cm_column *at = &near->next; at->z < scan.z + scan.height;) {
        while (at->x < scan.x + scan.width) {
            int shift;
            const void *record =
                trie_find(near->map->tables.pieces_by_column, at->x, at->z, &shift);
            near->row_shift = MIN(near->row_shift, shift);
            at->x = ((at->x >> shift) + 1) << shift;
            if (record)
                return record;
        }
        *at = (cm_column){scan.x, ((at->z >> near->row_shift) + 1) << near->row_shift};
        near->row_shift = WHOLE_MAP_SHIFT;
    }
    return NULL;
}

static bool next_panel_piece(pieces *near)
{
    fixed_box wanted = region_box(near->region);
    for (;;) {
        while (near->record && near->index < near->record->pieces.count) {
            clipped_line line = stored_line(&near->record->pieces.items[near->index++]);
            if (near->touching && !line_meets_box(&line, wanted))
                continue;
            near->found = piece_from_record(near->map, near->record, near->index - 1);
            return true;
        }
        near->index = 0;
        if (!(near->record = next_record(near)))
            return false;
    }
}

static bool next_part_of_door(pieces *near)
{
    const cm_aperture *door = near->door;
    while (next_line_part(&near->parts)) {
        const clipped_line *line = &near->parts.part;
        cm_column home = piece_home(near->map, line);
        if (near->touching ? !line_meets_box(line, region_box(near->region))
                           : !region_holds(near->region, home.x, home.z))
            continue;
        piece *found = &near->found;
        *found = (piece){*line,          (float)door->y,     (float)(door->y + door->height),
                         DOOR_THICKNESS, .name = door->name, .door = door,
                         .home = home};
        if (is_secret_from(door, near->team)) {
            piece wall = door_disguise(near->map, door);
            *found = (piece){*line,         found->bottom,  found->top, wall.thickness,
                             wall.material, wall.integrity, wall.name,  .home = home};
        }
        return true;
    }
    return false;
}

static bool next_door_piece(pieces *near)
{
    if (!near->doors.table)
        near->doors = nearby_start(near->map, RECORD_APERTURE, near->scan);
    while (!near->door || !next_part_of_door(near)) {
        const cm_aperture *door = near->door = nearby_next(&near->doors);
        if (!door)
            return false;
        if (line_is_given(door->line) &&
            near->kinds & (door->closed ? CLOSED_DOOR_PIECES : OPEN_DOOR_PIECES))
            near->parts = parts_of(aperture_line(door), near->scan);
        else
            near->door = NULL;
    }
    return true;
}

bool next_piece(pieces *near)
{
    if (near->kinds & PANEL_PIECES && next_panel_piece(near))
        return true;
    near->kinds &= ~(unsigned)PANEL_PIECES;
    if (near->kinds && next_door_piece(near))
        return true;
    near->kinds = 0;
    return false;
}

void cm_map_list_pieces(const cm_map *map, const cm_region *region, cm_piece_fn *visit,
                        void *context)
{
    cm_region wanted = region ? region_overlap(*region, map_region(map)) : map_region(map);
    for (pieces near = pieces_kept_in(map, wanted, PANEL_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        visit(context, &(cm_piece){found->home.x,
                                   found->home.z,
                                   line_ends(&found->line),
                                   {fixed_vertex(found->line.from), fixed_vertex(found->line.to)},
                                   found->bottom,
                                   found->top,
                                   found->thickness,
                                   found->material,
                                   found->integrity,
                                   found->name});
    }
}

/* ---- Secret doors ---- */

/* The first opaque solid round some columns that is beside or just above a door. */
static bool find_wall_in_layers(const cm_map *map, const cm_aperture *door, cm_region columns,
                                piece *wall)
{
    cm_region round = region_overlap(region_grown(columns, 1), map_region(map));
    for (store_cursor at = cursor_over(&map->store, round); cursor_next(&at);)
        for (const cm_layer *layer = at.stack.layers; layer < at.stack.layers + at.stack.count;
             layer++) {
            const cm_material *material = material_of(map, layer);
            double bottom = face_centre(layer->bottom), top = face_centre(layer->top);
            if (top > door->y + door->height / 2 && bottom <= door->y + door->height + CM_SLACK &&
                is_solid(map, layer) && material->opacity == INFINITY) {
                *wall = (piece){
                    .bottom = (float)bottom, (float)top, PANEL_THICKNESS, material, material->hp};
                return true;
            }
        }
    return false;
}

/* 3 for a piece in line with a door and to its side, 2 for its lintel, 1 for any other wall that
 * touches it, and 0 for the rest. */
static int likeness(const piece *wall, const cm_aperture *door, const clipped_line *line)
{
    if (wall->material->opacity < INFINITY || wall->top <= (float)door->y ||
        wall->bottom > (float)(door->y + door->height) || !lines_touch(&wall->line, line))
        return 0;
    return lines_collinear(&wall->line, line)
               ? 2 + piece_overlaps(wall, door->y, door->y + door->height)
               : 1;
}

/* The columns beside the parts at the two ends of a line, where a door meets its wall. */
static void find_end_columns(const cm_map *map, clipped_line line, cm_region ends[2])
{
    (void)line_clip(&line, region_box(map_region(map)));
    clipped_line diagonal = line_diagonal(&line);
    const fixed_point points[] = {diagonal.from, diagonal.to};
    for (int end = 0; end < 2; end++)
        ends[end] = region_overlap(line_columns(&(clipped_line){.box = {points[end], points[end]}}),
                                   line_columns(&line));
}

piece door_disguise(const cm_map *map, const cm_aperture *door)
{
    const cm_material *brick = catalog_material(CM_MATERIAL_BRICK);
    piece best = {.bottom = -1, .thickness = PANEL_THICKNESS, brick, brick->hp};
    if (!line_is_given(door->line)) {
        (void)find_wall_in_layers(map, door, door->region, &best);
        return best;
    }
    clipped_line line = aperture_line(door);
    cm_region ends[2];
    int most = 0;
    find_end_columns(map, line, ends);
    for (int end = 0; end < 2; end++)
        for (pieces near = pieces_touching(map, ends[end], PANEL_PIECES); next_piece(&near);)
            if (likeness(&near.found, door, &line) > most) {
                most = likeness(&near.found, door, &line);
                best = near.found;
            }
    if (!most && !find_wall_in_layers(map, door, ends[0], &best))
        (void)find_wall_in_layers(map, door, ends[1], &best);
    return best;
}
