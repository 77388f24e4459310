#include "map/door_frame.h"
#include "map/fixture_fit.h"
#include "map/fixtures.h"

#include <math.h>

static bool is_solid_at_height(const cm_map *map, stack stack, double y)
{
    height_range open = tallest_opening(map, stack, (height_range){y - CM_SLACK, y + CM_SLACK});
    return open.high <= open.low;
}

/* These two add what is round one part of a door, and give whether they leave that room. */
static bool add_layers_to_frame(const cm_map *map, const cm_aperture *door,
                                const clipped_line *part, door_frame *frame)
{
    cm_region beside = line_columns(part);
    bool room = true;
    for (store_cursor at =
             cursor_over(&map->store, region_overlap(region_grown(beside, 1), map_region(map)));
         cursor_next(&at);) {
        if (region_holds(beside, at.x, at.z)) {
            frame->sill |= !isnan(sill_at(map, at.stack, door->y));
            room &= has_room_for_door(map, at.stack, door->y, door->height);
        } else if (line_meets_box(part, region_box((cm_region){at.x, at.z, 1, 1}))) {
            frame->jamb |= is_solid_at_height(map, at.stack, door->y + door->height / 2);
        }
    }
    return room;
}

static bool add_pieces_to_frame(const cm_map *map, const cm_aperture *door,
                                const clipped_line *part, door_frame *frame)
{
    double half = door->y + door->height / 2;
    bool room = true;
    for (pieces near = pieces_touching(map, line_columns(part), PANEL_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        if (!lines_overlap(&found->line, part))
            frame->jamb |= piece_overlaps(found, door->y, door->y + door->height) &&
                           lines_touch(&found->line, part);
        else if (found->bottom < half && found->top > half)
            room &= is_glazing(found);
        else
            frame->sill |= fabs(found->top - door->y) <= CM_SLACK;
    }
    return room;
}

static size_t count_openings(const cm_map *map, const clipped_line *part)
{
    size_t count = 0;
    for (pieces near =
             pieces_touching(map, line_columns(part), CLOSED_DOOR_PIECES | OPEN_DOOR_PIECES);
         next_piece(&near);)
        count += !near.found.door->wall && lines_touch(&near.found.line, part);
    return count;
}

door_frame frame_of_door(const cm_map *map, const cm_aperture *door)
{
    door_frame frame = {0};
    for (line_parts walk = parts_of(aperture_line(door), map_region(map)); next_line_part(&walk);) {
        bool among_layers = add_layers_to_frame(map, door, &walk.part, &frame),
             among_pieces = add_pieces_to_frame(map, door, &walk.part, &frame);
        frame.room |= among_layers && among_pieces;
        frame.openings += count_openings(map, &walk.part);
    }
    return frame;
}
