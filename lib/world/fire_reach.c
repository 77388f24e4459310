#include "world/fire_reach.h"
#include "map/obstacles.h"
#include "map/piece_crossing.h"

#include <math.h>

#define SPREAD_HEIGHT 4.0 /* metres up or down */
#define FLAME_HEIGHT 0.5  /* metres; fire passes under what starts higher above its base */

bool seats_are_near(const fire_seat *a, const fire_seat *b)
{
    return a->low <= b->high + SPREAD_HEIGHT + SLACK && b->low <= a->high + SPREAD_HEIGHT + SLACK;
}

/* Whether a closed door, or a piece that is not porous and cannot burn, is between two seats, for
 * flames that start at `y`. */
static bool is_firebreak_between(const cm_map *map, const fire_seat *a, const fire_seat *b,
                                 double y)
{
    cm_surface from = {a->x, a->z, 0}, to = {b->x, b->z, 0};
    clipped_line way = step_line(from, to);
    cm_region both = step_columns(from, to);
    y += SLACK;
    for (pieces near = pieces_kept_in(map, both, SOLID_PIECES); next_piece(&near);) {
        const piece *found = &near.found;
        if ((found->door || !(found->material->burns_to || found->material->porous)) &&
            found->bottom <= y + FLAME_HEIGHT && found->top > y && lines_touch(&found->line, &way))
            return true;
    }
    return false;
}

static bool has_fuel_at_corner(const cm_map *map, const fire_seat *seat, fixed_point corner)
{
    for (pieces near = pieces_touching(map, (cm_region){seat->x, seat->z, 1, 1}, PANEL_PIECES);
         next_piece_in(&near);)
        if (line_meets_box(&near.found.line, (fixed_box){corner, corner}) &&
            piece_can_burn(map, &near.found, seat->x, seat->z) &&
            piece_overlaps(&near.found, seat->floor, seat->ceiling))
            return true;
    return false;
}

/* Across a side, or through a corner where pieces meet; and not through a firebreak at `y`. */
static bool crosses_to(const cm_map *map, const fire_seat *from, const fire_seat *to, double y)
{
    fixed_point corner = {MAX(from->x, to->x) * CM_LINE_GRID, MAX(from->z, to->z) * CM_LINE_GRID};
    return seats_are_near(from, to) &&
           (from->x == to->x || from->z == to->z ||
            (has_fuel_at_corner(map, from, corner) && has_fuel_at_corner(map, to, corner))) &&
           !(map_has_pieces(map) && is_firebreak_between(map, from, to, y));
}

bool reaches_on_top(const cm_map *map, const fire_seat *from, const fire_seat *to)
{
    return crosses_to(map, from, to, MAX(from->base, to->base));
}

/* ---- On all floors ---- */

/* To the ceiling, to what starts beneath that, and to what the fuel itself reaches. */
static bool reaches_up(const fire_seat *from, const fire_seat *to)
{
    return to->base > from->base && to->low <= fmax(from->high, from->ceiling) + SLACK &&
           seats_are_near(from, to);
}

/* A layer is open to fire down its sides too. */
static double lowest_exposed(const fire_seat *seat)
{
    return seat->layer < 0 ? seat->floor : seat->low;
}

/* One with a line is a piece. */
static bool is_behind_door(const cm_map *map, const fire_seat *seat, double y)
{
    obstacles near = {.map = map, .region = {seat->x, seat->z, 1, 1}, .kinds = OBSTACLE_DOOR};
    return next_obstacle_in(&near, (body_box){near.region, y, y + FLAME_HEIGHT});
}

/* Each seat has its fuel and its air, and the two must share some height. A floor does not light
 * its own continuation beneath a wall, which its flames do not touch. */
bool reaches_on_floors(const cm_map *map, const fire_seat *from, const fire_seat *to)
{
    if (from->x == to->x && from->z == to->z)
        return reaches_up(from, to);
    bool by_air = seat_is_covered(to) && !seat_is_covered(from);
    double low = MAX(by_air ? from->floor : lowest_exposed(from), lowest_exposed(to)),
           high = MIN(from->ceiling, to->ceiling);
    double y = MAX(seat_is_covered(from) ? low : from->base, seat_is_covered(to) ? low : to->base);
    y = y < high - SLACK ? y : MAX(low, high - 2 * FLAME_HEIGHT);
    return high > low + SLACK && crosses_to(map, from, to, y) && !is_behind_door(map, from, y) &&
           !is_behind_door(map, to, y);
}

static bool has_air_between(stack stack, double low, double high)
{
    for (size_t gap = 0; gap <= stack.count; gap++)
        if (fmin(gap_ceiling(stack, gap), high) > fmax(gap_floor(stack, gap), low) + SLACK)
            return true;
    return false;
}

bool seat_is_exposed(const cm_map *map, const fire_seat *seat)
{
    bool exposed = !seat_is_covered(seat) || has_air_between(map_column(map, seat->x, seat->z),
                                                             seat->low - 2 * SLACK, seat->base);
    for (int side = 0; !exposed && side < 4; side++) {
        int32_t x = seat->x + side_dx(side), z = seat->z + side_dz(side);
        exposed = map_contains(map, x, z) &&
                  has_air_between(map_column(map, x, z), seat->low, seat->base);
    }
    return exposed;
}
