/* A breadth-first flood fill over the air gaps of columns, from the unit, in squares that double in
 * size. Each gap keeps the least height that a way there must rise to, since the sky joins both
 * sides of any wall. */
#include "world/displacement.h"
#include "base/arena.h"
#include "base/keymap.h"
#include "base/vec.h"
#include "map/obstacles.h"
#include "map/piece_crossing.h"

#include <math.h>
#include <stdlib.h>

#define NARROWEST 0.25 /* metres; a lower gap is a crack */

enum {
    FIRST_MARGIN = 4, /* columns */
    LAST_MARGIN = 256,
    MAX_GAPS = 2 * CM_MAX_LAYERS
};

/* What lies between two solids or closed doors of a column. Fluid is open. */
typedef struct air_gap {
    float floor[4], ceiling[4];
} air_gap;

/* Those of one column. They are in order of height, unless doors have split some. */
typedef struct air_gaps {
    air_gap *items;
    size_t count;
    bool split;
} air_gaps;

typedef struct fill_entry {
    int32_t x, z;
    air_gap gap;
    double rise;
    int32_t steps;  /* across sides, from the unit */
    size_t shorter; /* its place in the queue by a shorter and higher way; or KEYMAP_ABSENT */
} fill_entry;

typedef struct gap_fill {
    const cm_map *map;
    const displacement *unit;
    cm_region square;
    VEC(fill_entry) queue;          /* a gap comes again if a lower way to it is found */
    keymap latest;                  /* from gap_key to a place in the queue */
    bool out_of_memory, meets_edge; /* of the square, short of the map's */
    keymap columns;                 /* from column_key to its gaps in `listed` */
    VEC(air_gaps) listed;
    arena gaps;
} gap_fill;

/* ---- Air gaps ---- */

static void split_gaps(air_gaps *all, body_box box)
{
    float sill = (float)box.low, head = (float)box.high;
    for (size_t i = 0, count = all->count; i < count && all->count < MAX_GAPS; i++) {
        air_gap *lower = &all->items[i];
        if (face_centre(lower->floor) >= head || face_centre(lower->ceiling) <= sill)
            continue;
        all->split = true;
        all->items[all->count] = *lower;
        face_fill(all->items[all->count++].floor, head);
        face_fill(lower->ceiling, sill);
    }
}

/* Some have no room in them. Layers are read directly, since their faces may slope. */
static void list_gaps(const cm_map *map, int32_t x, int32_t z, air_gaps *all)
{
    stack stack = map_column(map, x, z);
    air_gap *next = all->items;
    face_fill(next->floor, 0);
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(map, layer)) {
            memcpy(next->ceiling, layer->bottom, sizeof layer->bottom);
            memcpy((++next)->floor, layer->top, sizeof layer->top);
        }
    face_fill(next->ceiling, INFINITY);
    all->count = (size_t)(next + 1 - all->items);
    obstacles near = {.map = map, .region = {x, z, 1, 1}, .kinds = OBSTACLE_DOOR};
    while (next_obstacle(&near))
        split_gaps(all, near.found.box);
}

/* The same, listed only once. There are none if memory has run out. */
static air_gaps gaps_of(gap_fill *fill, int32_t x, int32_t z)
{
    size_t known = keymap_get(&fill->columns, column_key(x, z));
    if (known != KEYMAP_ABSENT)
        return fill->listed.items[known];
    air_gap room[MAX_GAPS];
    air_gaps all = {.items = room};
    list_gaps(fill->map, x, z, &all);
    all.items = arena_copy(&fill->gaps, room, all.count * sizeof *room);
    fill->out_of_memory |= !all.items || !vec_push(&fill->listed, all) ||
                           !keymap_put(&fill->columns, column_key(x, z), fill->listed.count - 1);
    return fill->out_of_memory ? (air_gaps){0} : all;
}

/* The gaps that may meet some heights at a side. */
static layer_range gaps_between(const air_gaps *all, int side, double low, double high)
{
    size_t first = 0, end = all->count;
    if (all->split)
        return (layer_range){0, (int32_t)end};
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (face_side(all->items[middle].ceiling, side) < low)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < all->count && face_side(all->items[end].floor, side) <= high)
        end++;
    return (layer_range){(int32_t)first, (int32_t)end};
}

static uint64_t gap_key(int32_t x, int32_t z, size_t index)
{
    return (uint64_t)column_key(x, z) << 16 | index;
}

/* The index of the gap in which feet at height `y` are; the count if there is none. */
static size_t gap_holding(const air_gaps *all, double y)
{
    size_t index = 0;
    for (; index < all->count; index++) {
        double low = face_centre(all->items[index].floor),
               high = face_centre(all->items[index].ceiling);
        if (high > low && y >= low - SLACK && y <= high + SLACK)
            break;
    }
    return index;
}

/* ---- Flooding ---- */

static void reach_gap(gap_fill *fill, int32_t x, int32_t z, const air_gaps *all, size_t index,
                      double rise, int32_t steps)
{
    uint64_t key = gap_key(x, z, index);
    size_t known = keymap_get(&fill->latest, key);
    if (known == KEYMAP_ABSENT || rise < fill->queue.items[known].rise)
        fill->out_of_memory |=
            !vec_push(&fill->queue, (fill_entry){x, z, all->items[index], rise, steps, known}) ||
            !keymap_put(&fill->latest, key, fill->queue.count - 1);
}

/* Whether a piece bars the line between two centres, for a body whose feet pass at `y`. It climbs
 * over none. One that is through the centre that it starts from lets it go either way. */
static bool is_barred(const gap_fill *fill, const fill_entry *from, int32_t x, int32_t z, double y)
{
    const cm_walker *walker = fill->unit->walker;
    cm_surface start = {from->x, from->z, 0}, end = {x, z, 0};
    clipped_line step = step_line(start, end);
    cm_region both = step_columns(start, end);
    double low = y + MIN(walker->free_step, walker->height / 2), high = y + walker->height;
    for (pieces near = pieces_kept_in(fill->map, both, SOLID_PIECES); next_piece(&near);)
        if (piece_overlaps(&near.found, low, high) && lines_touch(&near.found.line, &step) &&
            (from->steps || !line_meets_box(&near.found.line, (fixed_box){step.from, step.from})))
            return true;
    return false;
}

/* Crosses a side of `at`, which is `from` or else beside it, on the way round a corner. Only pieces
 * make a diagonal worth trying: between slanting ones, there may be no other way. The feet have
 * passed at `y` so far. */
static void cross_to_gaps(gap_fill *fill, const fill_entry *from, const fill_entry *at, int side,
                          double y)
{
    double narrowest = MIN(NARROWEST, fill->unit->walker->height) - SLACK;
    int32_t x = at->x + side_dx(side), z = at->z + side_dz(side);
    int back = side_opposite(side);
    bool has_pieces = map_has_pieces(fill->map);
    if (!region_holds(fill->square, x, z)) {
        fill->meets_edge |= map_contains(fill->map, x, z);
        return;
    }
    const air_gaps gaps = gaps_of(fill, x, z), *all = &gaps;
    double floor = face_side(at->gap.floor, side), ceiling = face_side(at->gap.ceiling, side);
    layer_range near = gaps_between(all, back, floor, ceiling);
    for (int32_t i = near.first; i < near.end; i++) {
        double low = MAX(floor, face_side(all->items[i].floor, back));
        double high = MIN(ceiling, face_side(all->items[i].ceiling, back));
        if (high - low < narrowest)
            continue;
        if (!has_pieces || !is_barred(fill, from, x, z, MAX(y, low)))
            reach_gap(fill, x, z, all, (size_t)i, MAX(at->rise, low), at->steps + 1);
        for (int turn = 1; has_pieces && at == from && turn < 4; turn += 2)
            cross_to_gaps(
                fill, from,
                &(fill_entry){x, z, all->items[i], MAX(at->rise, low), .steps = at->steps + 1},
                (side + turn) & 3, low);
    }
}

static void spread(gap_fill *fill, fill_entry from)
{
    for (int side = 0; side < 4; side++)
        cross_to_gaps(fill, &from, &from, side, 0);
}

/* One that is inside something leaves it sideways or, if that fell on it, upward too. */
static void start_in(gap_fill *fill, int32_t x, int32_t z)
{
    const displacement *unit = fill->unit;
    const air_gaps gaps = gaps_of(fill, x, z), *all = &gaps;
    double y = unit->from.y, head = y + unit->walker->height;
    size_t own = gap_holding(all, y), above = all->count;
    bool is_free = own < all->count;
    if (is_free)
        reach_gap(fill, x, z, all, own, y, 0);
    for (size_t i = all->count; unit->crushed && i--;) {
        double low = face_centre(all->items[i].floor);
        if (low > y && face_centre(all->items[i].ceiling) > low &&
            (above == all->count || low < face_centre(all->items[above].floor)))
            above = i;
    }
    if (above < all->count && !(is_free && face_centre(all->items[own].ceiling) >= head - SLACK))
        reach_gap(fill, x, z, all, above, face_centre(all->items[above].floor), 0);
    fill_entry body = {x, z, .rise = y};
    face_fill(body.gap.floor, (float)y);
    face_fill(body.gap.ceiling, (float)head);
    if (!is_free || unit->crushed)
        spread(fill, body);
}

static void fill_square(gap_fill *fill)
{
    cm_position from = fill->unit->from;
    int32_t size = fill->unit->walker->size;
    keymap_free(&fill->latest);
    fill->queue.count = 0;
    fill->meets_edge = false;
    for (int32_t i = 0; i < size * size; i++)
        start_in(fill, from.x + i % size, from.z + i / size);
    for (size_t i = 0; i < fill->queue.count && !fill->out_of_memory; i++)
        spread(fill, fill->queue.items[i]);
}

/* Metres by which the shortest way there is longer than on open ground; INFINITY if there is none.
 * A way may rise by less than the body's height above both its ends. */
static double detour_to(gap_fill *fill, cm_position to)
{
    cm_position from = fill->unit->from;
    air_gaps all = gaps_of(fill, to.x, to.z);
    size_t index = gap_holding(&all, to.y);
    double steps = INFINITY, too_high = MAX(from.y, to.y) + fill->unit->walker->height;
    for (size_t place = keymap_get(&fill->latest, gap_key(to.x, to.z, index));
         place != KEYMAP_ABSENT && fill->queue.items[place].rise < too_high;
         place = fill->queue.items[place].shorter)
        steps = fill->queue.items[place].steps;
    int32_t direct = abs(to.x - from.x) + abs(to.z - from.z) + 2 * (fill->unit->walker->size - 1);
    return MAX(steps - direct, 0) * fill->map->rules->cell;
}

/* ---- Searching ---- */

static bool is_free_surface(const cm_map *map, const displacement *unit, cm_surface at)
{
    pose pose;
    return pose_standing(map, unit->walker, at, &pose) == CM_REASON_VALID &&
           !unit_in_box(map, pose.box, NULL) && !bar_to_stopping(map, pose.box, unit->team);
}

/* Gives the square of the distance, with any detour, to what it finds. `fill` is NULL to go
 * through anything. */
static double search_square(const cm_map *map, gap_fill *fill, cm_region square, displacement *unit)
{
    double least = INFINITY, cell = map->rules->cell;
    for (store_cursor cursor = cursor_over(&map->store, square); cursor_next(&cursor);)
        for (int32_t i = 0; i < (int32_t)cursor.stack.count; i++) {
            cm_position to = {cursor.x, cursor.z, face_centre(cursor.stack.layers[i].top)};
            double east = to.x - unit->from.x, south = to.z - unit->from.z,
                   up = to.y - unit->from.y;
            double distance = (east * east + south * south) * cell * cell + up * up;
            if (distance >= least || !is_free_surface(map, unit, (cm_surface){to.x, to.z, i}))
                continue;
            double detour = fill ? detour_to(fill, to) : 0;
            if (detour > 0)
                distance = (sqrt(distance) + detour) * (sqrt(distance) + detour);
            if (distance < least) {
                least = distance;
                unit->to = to;
            }
        }
    return least;
}

static void search(const cm_map *map, gap_fill *fill, int32_t last_margin, displacement *unit)
{
    cm_region own = {unit->from.x, unit->from.z, unit->walker->size, unit->walker->size};
    last_margin = MIN(last_margin, MAX(map->header.width, map->header.height));
    for (int32_t margin = FIRST_MARGIN;; margin *= 2) {
        cm_region square = region_overlap(region_grown(own, margin), map_region(map));
        if (fill) {
            fill->square = square;
            fill_square(fill);
        }
        double least = search_square(map, fill, square, unit), searched = margin * map->rules->cell;
        unit->found = least < INFINITY;
        if (least <= searched * searched || margin >= last_margin || (fill && !fill->meets_edge))
            return;
    }
}

bool find_displacement(const cm_map *map, displacement *displacement)
{
    gap_fill fill = {.map = map, .unit = displacement};
    displacement->found = false;
    if (!map->version_1_rules)
        search(map, &fill, LAST_MARGIN, displacement);
    if (!displacement->found)
        search(map, NULL, CM_MAX_SIDE, displacement);
    cm_free(fill.queue.items);
    keymap_free(&fill.latest);
    keymap_free(&fill.columns);
    cm_free(fill.listed.items);
    arena_free(&fill.gaps);
    return !fill.out_of_memory;
}
