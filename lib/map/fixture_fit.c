#include "map/fixture_fit.h"
#include "map/fixtures.h"
#include "map/grid_line.h"
#include "map/obstacles.h"

#include <math.h>

#define SILL_REACH 0.5   /* metres between a door and a top that still counts as its sill */
#define WAY_ABOVE 0x1p-7 /* metres; a way runs just over its ends, and not within them */

/* ---- Doors ---- */

double sill_at(const cm_map *map, stack stack, double y)
{
    double sill = NAN;
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(map, layer) && y >= face_lowest(layer->top) - SILL_REACH &&
            y <= face_highest(layer->top) + SILL_REACH &&
            !(fabs(sill - y) < fabs(face_centre(layer->top) - y)))
            sill = face_centre(layer->top);
    return sill;
}

height_range tallest_opening(const cm_map *map, stack stack, height_range within)
{
    height_range best = {within.low, within.low}, next = within;
    for (size_t i = 0; i <= stack.count; i++) {
        bool above_all = i == stack.count;
        if (!above_all && !is_solid(map, &stack.layers[i]))
            continue;
        next.high = above_all ? within.high : MIN(within.high, face_centre(stack.layers[i].bottom));
        if (next.high - next.low > best.high - best.low)
            best = next;
        next.low = above_all ? next.low : MAX(next.low, face_centre(stack.layers[i].top));
    }
    return best;
}

static bool has_solid_within(const cm_map *map, stack stack, height_range heights)
{
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(map, layer) && face_lowest(layer->bottom) <= heights.high &&
            face_highest(layer->top) >= heights.low)
            return true;
    return false;
}

bool has_room_for_door(const cm_map *map, stack stack, double y, double height)
{
    height_range open = tallest_opening(map, stack, (height_range){y, y + height});
    return open.high - open.low + SLACK >= least_door_room(height);
}

bool door_is_attached(const cm_map *map, const cm_aperture *door)
{
    height_range heights = {door->y - SLACK, door->y + door->height + SLACK};
    cm_region round = region_overlap(region_grown(door->region, 1), map_region(map));
    for (store_cursor at = cursor_over(&map->store, round); cursor_next(&at);)
        if (has_solid_within(map, at.stack, heights))
            return true;
    for (pieces near = pieces_touching(map, door->region, PANEL_PIECES); next_piece(&near);)
        if (near.found.bottom <= heights.high && near.found.top >= heights.low)
            return true;
    return false;
}

/* ---- Links ---- */

static bool is_open_above(const cm_map *map, cm_position foot, double up_to)
{
    height_range way = {foot.y + WAY_ABOVE / 2, up_to + WAY_ABOVE};
    height_range open = tallest_opening(map, map_column(map, foot.x, foot.z), way);
    return open.low == way.low && open.high == way.high;
}

bool link_end_is_open(const cm_map *map, cm_position end)
{
    return is_open_above(map, end, end.y);
}

static bool is_solid_at(const cm_map *map, int32_t x, int32_t z, double y)
{
    return !is_open_above(map, (cm_position){x, z, y}, y);
}

/* A link's way is up from its lower end, and then level to the higher. */
typedef struct link_way {
    cm_position low, high;
} link_way;

static link_way way_of(const cm_link *link)
{
    return link->from.y <= link->to.y ? (link_way){link->from, link->to}
                                      : (link_way){link->to, link->from};
}

/* For a body of this height. */
static bool is_across_way(const piece *piece, link_way way, double height)
{
    cm_position low = way.low, high = way.high;
    fixed_point foot = column_centre(low.x, low.z), head = column_centre(high.x, high.z);
    clipped_line level = line_between(foot, head);
    if (line_meets_box(&piece->line, (fixed_box){foot, foot}))
        return piece_overlaps(piece, low.y, high.y + height);
    return piece_overlaps(piece, high.y, high.y + height) && !same_fixed_point(foot, head) &&
           lines_touch(&piece->line, &level);
}

/* Through a corner it is stopped only between two solids. */
bool link_way_is_open(const cm_map *map, const cm_link *link)
{
    link_way way = way_of(link);
    cm_position at = way.low, high = way.high;
    if (!is_open_above(map, at, high.y) || !link_end_is_open(map, high))
        return false;
    for (line line = {high.x - at.x, high.z - at.z, 0, 0}; !line_ended(line);) {
        cm_column step = line_step(&line);
        if (step.x && step.z && is_solid_at(map, at.x + step.x, at.z, high.y) &&
            is_solid_at(map, at.x, at.z + step.z, high.y))
            return false;
        at.x += step.x;
        at.z += step.z;
        if (!line_ended(line) && is_solid_at(map, at.x, at.z, high.y))
            return false;
    }
    for (pieces near = pieces_touching(map, link_extent(link), PANEL_PIECES); next_piece(&near);)
        if (is_across_way(&near.found, way, WAY_ABOVE))
            return false;
    return true;
}

/* The doors that are looked for across a link's way. */
typedef struct door_search {
    const cm_walker *walker; /* those that are shut to it */
    door_keys keys;
    bool secret; /* and are secret, or else are not */
} door_search;

static bool is_sought(const cm_aperture *door, door_search search)
{
    return door->secret == search.secret && is_shut_to(door, search.walker, search.keys);
}

/* Of those that fill columns. */
static const cm_aperture *sought_door_in(const cm_map *map, body_box box, door_search search)
{
    nearby near = nearby_start(map, RECORD_APERTURE, box.region);
    for (const cm_aperture *door; (door = nearby_next(&near));)
        if (!line_is_given(door->line) && is_sought(door, search) && bars_stopping(map, door, box))
            return door;
    return NULL;
}

/* A secret door counts at the ends too, and for a body of the usual height whoever asks. So it bars
 * just those links that a team's map of the map lacks. */
static const cm_aperture *door_across(const cm_map *map, const cm_link *link, door_search search)
{
    link_way way = way_of(link);
    cm_position low = way.low, high = way.high;
    double height = search.secret ? ((cm_walker)DEFAULT_WALKER).height : search.walker->height;
    body_box box = {{low.x, low.z, 1, 1}, low.y + (search.secret ? 0 : height), high.y + height};
    const cm_aperture *door = box.high > box.low ? sought_door_in(map, box, search) : NULL;
    box.low = high.y;
    for (line line = {high.x - low.x, high.z - low.z, 0, 0}; !door && !line_ended(line);) {
        cm_column step = line_step(&line);
        box.region.x += step.x;
        box.region.z += step.z;
        door = line_ended(line) && !search.secret ? NULL : sought_door_in(map, box, search);
    }
    for (pieces near = pieces_touching(map, link_extent(link), CLOSED_DOOR_PIECES);
         !door && next_piece(&near);)
        if (is_sought(near.found.door, search) && is_across_way(&near.found, way, height))
            door = near.found.door;
    return door;
}

const cm_aperture *closed_door_across(const cm_map *map, const cm_link *link,
                                      const cm_walker *walker, door_keys keys)
{
    const cm_aperture *door = door_across(map, link, (door_search){walker, keys, false});
    return door || !map->tables.secret_doors
               ? door
               : door_across(map, link, (door_search){walker, keys, true});
}

bool link_is_secret_from(const cm_map *map, const cm_link *link, const char *team)
{
    const cm_walker opener = {.opens_doors = true};
    return map->tables.secret_doors &&
           door_across(map, link, (door_search){&opener, {team, .unlocks = true}, true});
}
