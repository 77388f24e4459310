/* Open space is flooded from the unit, in ever wider squares. Each pocket of it keeps the least
 * height that a way there must rise to, since the sky joins both sides of any wall. */
#include "world/displace.h"
#include "base/keymap.h"
#include "base/vec.h"
#include "map/obstacles.h"

#include <math.h>
#include <stdlib.h>

#define NARROWEST 0.25 /* metres; a lower gap is a crack */

enum {
    FIRST_REACH = 4, /* columns */
    LAST_REACH = 256,
    MOST_POCKETS = 2 * CM_MAX_LAYERS
};

/* What lies between two solids or closed doors of a column. Fluid is open. */
typedef struct pocket {
    float floor[4], ceiling[4];
} pocket;

typedef struct pockets {
    size_t count;
    pocket items[MOST_POCKETS];
} pockets;

typedef struct flooded {
    int32_t x, z;
    pocket pocket;
    double rise;
    int32_t steps;  /* across sides, from the unit */
    size_t shorter; /* its place in the queue by a shorter and higher way; or KEYMAP_ABSENT */
} flooded;

typedef struct flood {
    const cm_map *map;
    const displacement *unit;
    cm_region square;
    VEC(flooded) queue;             /* a pocket comes again if a lower way to it is found */
    keymap latest;                  /* from pocket_key to a place in the queue */
    bool out_of_memory, meets_edge; /* of the square, short of the map's */
    pockets column;                 /* scratch */
} flood;

/* ---- Pockets ---- */

static void split_at_door(pockets *all, const cm_aperture *door)
{
    float sill = (float)door->y, head = (float)(door->y + door->height);
    for (size_t i = 0, count = all->count; i < count && all->count < MOST_POCKETS; i++) {
        pocket *lower = &all->items[i];
        if (face_centre(lower->floor) >= head || face_centre(lower->ceiling) <= sill)
            continue;
        all->items[all->count] = *lower;
        face_fill(all->items[all->count++].floor, head);
        face_fill(lower->ceiling, sill);
    }
}

/* Some have no room in them. */
static const pockets *list_pockets(flood *flood, int32_t x, int32_t z)
{
    pockets *all = &flood->column;
    stack stack = map_column(flood->map, x, z);
    pocket *next = all->items;
    face_fill(next->floor, 0);
    for (const cm_layer *layer = stack.layers; stack.count--; layer++)
        if (is_solid(flood->map, layer)) {
            memcpy(next->ceiling, layer->bottom, sizeof layer->bottom);
            memcpy((++next)->floor, layer->top, sizeof layer->top);
        }
    face_fill(next->ceiling, INFINITY);
    all->count = (size_t)(next + 1 - all->items);
    nearby doors = nearby_start(flood->map, RECORD_APERTURE, (cm_region){x, z, 1, 1});
    for (const cm_aperture *door; (door = nearby_next(&doors));)
        if (door->closed)
            split_at_door(all, door);
    return all;
}

static uint64_t pocket_key(int32_t x, int32_t z, size_t index)
{
    return (uint64_t)column_key(x, z) << 16 | index;
}

/* The index of the pocket in which feet at height `y` are; the count if there is none. */
static size_t pocket_holding(const pockets *all, double y)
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

/* The pocket is of the column last listed. */
static void reach_pocket(flood *flood, int32_t x, int32_t z, size_t index, double rise,
                         int32_t steps)
{
    uint64_t key = pocket_key(x, z, index);
    size_t known = keymap_get(&flood->latest, key);
    if (known == KEYMAP_ABSENT || rise < flood->queue.items[known].rise)
        flood->out_of_memory |= !vec_push(&flood->queue, (flooded){x, z, flood->column.items[index],
                                                                   rise, steps, known}) ||
                                !keymap_put(&flood->latest, key, flood->queue.count - 1);
}

static void spread(flood *flood, flooded from)
{
    double narrowest = MIN(NARROWEST, flood->unit->walker->height) - SLACK;
    for (int side = 0; side < 4; side++) {
        int32_t x = from.x + side_dx(side), z = from.z + side_dz(side);
        int back = side_opposite(side);
        if (!region_holds(flood->square, x, z)) {
            flood->meets_edge |= map_contains(flood->map, x, z);
            continue;
        }
        const pockets *all = list_pockets(flood, x, z);
        for (size_t i = 0; i < all->count; i++) {
            double low =
                MAX(face_side(from.pocket.floor, side), face_side(all->items[i].floor, back));
            double high =
                MIN(face_side(from.pocket.ceiling, side), face_side(all->items[i].ceiling, back));
            if (high - low >= narrowest)
                reach_pocket(flood, x, z, i, MAX(from.rise, low), from.steps + 1);
        }
    }
}

/* One that is inside something leaves it sideways or, if that fell on it, upward too. */
static void start_in(flood *flood, int32_t x, int32_t z)
{
    const displacement *unit = flood->unit;
    const pockets *all = list_pockets(flood, x, z);
    double y = unit->from.y, head = y + unit->walker->height;
    size_t own = pocket_holding(all, y), above = all->count;
    bool is_free = own < all->count;
    if (is_free)
        reach_pocket(flood, x, z, own, y, 0);
    for (size_t i = all->count; unit->crushed && i--;) {
        double low = face_centre(all->items[i].floor);
        if (low > y && face_centre(all->items[i].ceiling) > low &&
            (above == all->count || low < face_centre(all->items[above].floor)))
            above = i;
    }
    if (above < all->count && !(is_free && face_centre(all->items[own].ceiling) >= head - SLACK))
        reach_pocket(flood, x, z, above, face_centre(all->items[above].floor), 0);
    flooded body = {x, z, .rise = y};
    face_fill(body.pocket.floor, (float)y);
    face_fill(body.pocket.ceiling, (float)head);
    if (!is_free || unit->crushed)
        spread(flood, body);
}

static void flood_square(flood *flood)
{
    cm_position from = flood->unit->from;
    int32_t size = flood->unit->walker->size;
    keymap_free(&flood->latest);
    flood->queue.count = 0;
    flood->meets_edge = false;
    for (int32_t i = 0; i < size * size; i++)
        start_in(flood, from.x + i % size, from.z + i / size);
    for (size_t i = 0; i < flood->queue.count && !flood->out_of_memory; i++)
        spread(flood, flood->queue.items[i]);
}

/* Metres by which the shortest way there is longer than on open ground; INFINITY if there is none.
 * A way may rise by less than the body's height above both its ends. */
static double detour_to(flood *flood, cm_position to)
{
    cm_position from = flood->unit->from;
    size_t index = pocket_holding(list_pockets(flood, to.x, to.z), to.y);
    double steps = INFINITY, too_high = MAX(from.y, to.y) + flood->unit->walker->height;
    for (size_t place = keymap_get(&flood->latest, pocket_key(to.x, to.z, index));
         place != KEYMAP_ABSENT && flood->queue.items[place].rise < too_high;
         place = flood->queue.items[place].shorter)
        steps = flood->queue.items[place].steps;
    int32_t direct = abs(to.x - from.x) + abs(to.z - from.z) + 2 * (flood->unit->walker->size - 1);
    return MAX(steps - direct, 0) * flood->map->rules->cell;
}

/* ---- Searching ---- */

static bool is_free_surface(const cm_map *map, const cm_walker *walker, cm_surface at)
{
    pose pose;
    return pose_standing(map, walker, at, &pose) == CM_REASON_VALID &&
           !unit_in_box(map, pose.box, NULL) && !bar_to_stopping(map, pose.box);
}

/* Gives the square of the distance, with any detour, to what it finds. `flood` is NULL to go
 * through anything. */
static double search_square(const cm_map *map, flood *flood, cm_region square, displacement *unit)
{
    double least = INFINITY, cell = map->rules->cell;
    for (walk walk = walk_region(&map->store, square); walk_next(&walk);)
        for (int32_t i = 0; i < (int32_t)walk.stack.count; i++) {
            cm_position to = {walk.x, walk.z, face_centre(walk.stack.layers[i].top)};
            double east = to.x - unit->from.x, south = to.z - unit->from.z,
                   up = to.y - unit->from.y;
            double distance = (east * east + south * south) * cell * cell + up * up;
            if (distance >= least ||
                !is_free_surface(map, unit->walker, (cm_surface){to.x, to.z, i}))
                continue;
            double detour = flood ? detour_to(flood, to) : 0;
            if (detour > 0)
                distance = (sqrt(distance) + detour) * (sqrt(distance) + detour);
            if (distance < least) {
                least = distance;
                unit->to = to;
            }
        }
    return least;
}

static void search(const cm_map *map, flood *flood, int32_t last_reach, displacement *unit)
{
    cm_region own = {unit->from.x, unit->from.z, unit->walker->size, unit->walker->size};
    last_reach = MIN(last_reach, MAX(map->header.width, map->header.height));
    for (int32_t reach = FIRST_REACH;; reach *= 2) {
        cm_region square = region_overlap(region_grown(own, reach), map_region(map));
        if (flood) {
            flood->square = square;
            flood_square(flood);
        }
        double least = search_square(map, flood, square, unit), searched = reach * map->rules->cell;
        unit->found = least < INFINITY;
        if (least <= searched * searched || reach >= last_reach || (flood && !flood->meets_edge))
            return;
    }
}

bool find_displacement(const cm_map *map, displacement *displacement)
{
    flood *flood = calloc(1, sizeof *flood);
    if (!flood)
        return false;
    flood->map = map;
    flood->unit = displacement;
    displacement->found = false;
    if (!map->version_1_rules)
        search(map, flood, LAST_REACH, displacement);
    if (!displacement->found)
        search(map, NULL, CM_MAX_SIDE, displacement);
    bool done = !flood->out_of_memory;
    free(flood->queue.items);
    keymap_free(&flood->latest);
    free(flood);
    return done;
}
