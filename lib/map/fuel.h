/* What flames burn. A fire on top has one seat in a column: its topmost layer if that can burn, and
 * otherwise the highest piece in it or along it that can. A fire on all floors has a seat at the
 * top of each layer that can burn, and at the foot of each such piece in each gap between the
 * layers.
 */
#ifndef MAP_FUEL_H
#define MAP_FUEL_H

#include "map/pieces.h"

/* What one flame burns, and where. */
typedef struct fire_seat {
    int32_t x, z;
    const cm_material *fuel;
    int32_t layer;    /* its index; -1 for a piece */
    piece piece;      /* only for that */
    double low, high; /* of the fuel */
    double base;      /* where the flames start: a layer's top, or a piece's foot */
    /* Of the air that it burns in. They are the same for a layer that another lies on. */
    double floor, ceiling;
} fire_seat;

/* Not while it is wholly under a fluid or within a solid, in column x, z. */
bool piece_can_burn(const cm_map *map, const piece *piece, int32_t x, int32_t z);

/* False if nothing can burn there. Its air is taken to have no floor or ceiling. */
bool find_top_seat(const cm_map *map, int32_t x, int32_t z, fire_seat *seat);
/* For a fire on all floors: the lowest seat whose base is at `level` or above. */
bool find_seat_from(const cm_map *map, int32_t x, int32_t z, int32_t level, fire_seat *seat);

/* Seats are told apart by their levels, which are whole millimetres. */
static inline int32_t level_of_height(double y)
{
    return (int32_t)(y * 1000 + 0.5);
}

/* Visits them from the bottom.
 *     for (fire_seat seat = {.x = x, .z = z}; next_seat(map, &seat);) */
static inline bool next_seat(const cm_map *map, fire_seat *seat)
{
    return find_seat_from(map, seat->x, seat->z, seat->fuel ? level_of_height(seat->base) + 1 : 0,
                          seat);
}

static inline bool seat_is_covered(const fire_seat *seat)
{
    return seat->ceiling <= seat->floor + CM_SLACK;
}

/* A column has one gap more than layers: gap `index` is beneath that layer. */
static inline double gap_floor(stack stack, size_t index)
{
    return index && stack.count ? face_centre(stack.layers[index - 1].top) : 0;
}

static inline double gap_ceiling(stack stack, size_t index)
{
    return index < stack.count ? face_centre(stack.layers[index].bottom) : INFINITY;
}

#endif
