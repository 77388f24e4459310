/* The rule for a step from one column to the next. It has a part for layers, here, and a part
 * for pieces (map/piece_crossing.h). cross_side is both; routes and the gate ask each in turn. Code
 * that has heights but no layers yet asks is_two_way_rise. */
#ifndef MAP_CROSSING_H
#define MAP_CROSSING_H

#include "map/piece_crossing.h"

#include <math.h>

/* The top of a layer as a crossing meets it: heights in metres at the middle of each side. */
typedef struct foothold {
    cm_surface at;
    double floor[4], ceiling[4]; /* the ceiling is INFINITY under the sky */
} foothold;

/* `above` is the layer that serves as the ceiling, or NULL. */
static inline foothold foothold_under(cm_surface at, const cm_layer *layer, const cm_layer *above)
{
    foothold made = {.at = at};
    UNROLL(4) /* so that a caller pays only for the sides that it reads */
    for (int side = 0; side < 4; side++) {
        made.floor[side] = face_side(layer->top, side);
        made.ceiling[side] = above ? face_side(above->bottom, side) : INFINITY;
    }
    return made;
}

/* The index of `at` counts from the bottom. */
static inline foothold foothold_on(const cm_map *map, cm_surface at)
{
    stack stack = map_column(map, at.x, at.z);
    ASSERT(at.layer >= 0 && (size_t)at.layer < stack.count);
    return foothold_under(at, &stack.layers[at.layer], stack_above(stack, (size_t)at.layer));
}

static inline threshold threshold_between(const foothold *from, const foothold *to, int side)
{
    int back = side_opposite(side);
    return (threshold){from->floor[side], to->floor[back],
                       MIN(from->ceiling[side], to->ceiling[back])};
}

/* Crosses `side` of one foothold to another in the next column, as if there were no pieces. Gives
 * CM_REASON_VALID and the cost of the climb, CM_REASON_INVALID_ELEVATION_TRANSITION, or
 * CM_REASON_INSUFFICIENT_CLEARANCE if the opening between them is too low. */
static inline cm_reason cross_layers(const cm_walker *walker, const foothold *from,
                                     const foothold *to, int side, double *climb)
{
    ASSERT(to->at.x == from->at.x + side_dx(side) && to->at.z == from->at.z + side_dz(side));
    threshold at = threshold_between(from, to, side);
    if (is_too_far_up(walker, at.end - at.start) || is_too_far_down(walker, at.end - at.start))
        return CM_REASON_INVALID_ELEVATION_TRANSITION;
    if (!fits_under(MAX(at.start, at.end), at.ceiling, walker->height))
        return CM_REASON_INSUFFICIENT_CLEARANCE;
    *climb = climb_cost(walker, at.end - at.start);
    return CM_REASON_VALID;
}

/* The same with the pieces, and no door opened. It gives CM_REASON_BLOCKED_PATH for a piece that is
 * too high to step over, even if the opening between the layers is too low as well. */
static inline cm_reason cross_side(const cm_map *map, const cm_walker *walker, const foothold *from,
                                   const foothold *to, int side, double *climb)
{
    *climb = 0;
    cm_reason layers = cross_layers(walker, from, to, side, climb);
    if (layers == CM_REASON_INVALID_ELEVATION_TRANSITION || !map_has_pieces(map))
        return layers;
    cm_reason pieces =
        cross_pieces(map, walker, from->at, to->at, threshold_between(from, to, side), climb);
    return pieces == CM_REASON_VALID ? layers : pieces;
}

/* The same there and back. */
static inline cm_reason cross_side_both_ways(const cm_map *map, const cm_walker *walker,
                                             const foothold *a, const foothold *b, int side)
{
    double climb;
    cm_reason there = cross_side(map, walker, a, b, side, &climb),
              back = cross_side(map, walker, b, a, side_opposite(side), &climb);
    return back == CM_REASON_VALID || there == CM_REASON_INVALID_ELEVATION_TRANSITION ? there
                                                                                      : back;
}

/* The layers of the column beyond `side` that are neither too far down nor too far up for
 * cross_layers, from a foothold. */
static inline layer_range layers_within_step(const cm_walker *walker, const foothold *from,
                                             int side, stack beyond)
{
    int back = side_opposite(side);
    double start = from->floor[side];
    size_t first = 0, end = beyond.count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (is_too_far_down(walker, face_side(beyond.layers[middle].top, back) - start))
            first = middle + 1;
        else
            end = middle;
    }
    while (end < beyond.count &&
           !is_too_far_up(walker, face_side(beyond.layers[end].top, back) - start))
        end++;
    return (layer_range){(int32_t)first, (int32_t)end};
}

/* The greatest rise that a walker can take both up and down. */
static inline double two_way_rise(const cm_walker *walker)
{
    return MIN(walker->step_ceiling, walker->max_drop);
}

static inline bool is_two_way_rise(const cm_walker *walker, double rise)
{
    return fabs(rise) <= two_way_rise(walker) + SLACK;
}

/* Whether it can take a rise up or down, whichever is easier. */
static inline bool is_one_way_rise(const cm_walker *walker, double rise)
{
    return fabs(rise) <= MAX(walker->step_ceiling, walker->max_drop) + SLACK;
}

#endif
