/* The rule for a step from one column to the next. Routes, the gate, large bodies and peeking all
 * ask cross_side; code that has heights but no layers yet asks is_two_way_rise. */
#ifndef MAP_CROSSING_H
#define MAP_CROSSING_H

#include "map/map.h"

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
#pragma GCC unroll 4 /* so that a caller pays only for the sides that it reads */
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

static inline bool is_too_far_up(const cm_walker *walker, double rise)
{
    return rise > walker->step_ceiling + SLACK;
}

static inline bool is_too_far_down(const cm_walker *walker, double rise)
{
    return -rise > walker->max_drop + SLACK;
}

/* Crosses `side` of one foothold to another in the next column. Gives CM_REASON_VALID and the cost
 * of the climb, CM_REASON_INVALID_ELEVATION_TRANSITION, or CM_REASON_INSUFFICIENT_CLEARANCE if the
 * opening between them is too low. */
static inline cm_reason cross_side(const cm_map *map, const cm_walker *walker, const foothold *from,
                                   const foothold *to, int side, double *climb)
{
    ASSERT(map_contains(map, to->at.x, to->at.z) && to->at.x == from->at.x + side_dx(side) &&
           to->at.z == from->at.z + side_dz(side));
    int back = side_opposite(side);
    double start = from->floor[side], end = to->floor[back];
    if (is_too_far_up(walker, end - start) || is_too_far_down(walker, end - start))
        return CM_REASON_INVALID_ELEVATION_TRANSITION;
    if (!fits_under(MAX(start, end), MIN(from->ceiling[side], to->ceiling[back]), walker->height))
        return CM_REASON_INSUFFICIENT_CLEARANCE;
    *climb = end - start > walker->free_step + SLACK ? walker->climb_cost * (end - start) : 0;
    return CM_REASON_VALID;
}

/* The same there and back. */
static inline cm_reason cross_side_both_ways(const cm_map *map, const cm_walker *walker,
                                             const foothold *a, const foothold *b, int side)
{
    double climb;
    cm_reason there = cross_side(map, walker, a, b, side, &climb),
              back = cross_side(map, walker, b, a, side_opposite(side), &climb);
    return back == CM_REASON_INVALID_ELEVATION_TRANSITION ? back : there;
}

/* The layers of the column beyond `side` that are neither too far down nor too far up for
 * cross_side, from a foothold. */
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
