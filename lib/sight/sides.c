/* The height of the obstacle on each side of a body, for cover markers. */
#include "map/fixture_fit.h"
#include "map/obstacles.h"
#include "map/pieces.h"
#include "sight/subject.h"

#include <math.h>

/* Keeps the lowest that reaches higher than `above`. Of two that start level it is the taller. */
static void keep_lowest(height_range *lowest, height_range its, double above)
{
    if (its.high > above &&
        (its.low < lowest->low || (its.low == lowest->low && its.high > lowest->high)))
        *lowest = its;
}

/* The lowest cover in a column, measured at one side. Its `low` is INFINITY if there is none. */
static height_range lowest_cover(obstacles *near, int side, double above)
{
    height_range lowest = {INFINITY, INFINITY};
    while (next_obstacle(near)) {
        const obstacle *found = &near->found;
        const cm_layer *layer = found->source;
        if (found->kind != OBSTACLE_LAYER && found->solid)
            keep_lowest(&lowest, (height_range){found->box.low, found->box.high}, above);
        else if (found->solid && material_effects(material_of(near->map, layer)) & GIVES_COVER)
            keep_lowest(&lowest,
                        (height_range){face_side(layer->bottom, side), face_side(layer->top, side)},
                        above);
    }
    return lowest;
}

/* Those that give cover, between the centres of two columns side by side. */
static void keep_lowest_piece(const cm_map *map, cm_region both, height_range *lowest, double above)
{
    for (pieces near = pieces_touching(map, both, SOLID_PIECES); next_piece(&near);)
        if (piece_effects(&near.found) & GIVES_COVER &&
            line_meets_box(&near.found.line, centres_box(both)))
            keep_lowest(lowest, (height_range){near.found.bottom, near.found.top}, above);
}

/* Beside column `east`, `south` of the footprint. Obstacles that touch count as one. */
static double height_beside(const cm_tracer *tracer, const placed_subject *placed, int east,
                            int south, int side)
{
    cm_region own = placed->body.box.region;
    cm_region column = {own.x + east + side_dx(side), own.z + south + side_dz(side), 1, 1};
    cm_region both = region_union(column, (cm_region){own.x + east, own.z + south, 1, 1});
    double feet = face_side(placed->body.feet[south * placed->walker.size + east], side);
    double top = feet, reach = feet + placed->walker.height - SLACK;
    for (;;) {
        obstacles near = {tracer->map, column, OBSTACLE_LAYER | RAY_OBSTACLES, tracer->cache.team,
                          .except = {placed->subject.unit}};
        height_range next = lowest_cover(&near, side_opposite(side), top + SLACK);
        keep_lowest_piece(tracer->map, both, &next, top + SLACK);
        if (next.low >= reach)
            return top - feet;
        top = next.high;
        reach = top + SLACK;
    }
}

cm_status cm_tracer_sides(cm_tracer *tracer, const cm_subject *subject, double heights[4],
                          cm_error *error)
{
    placed_subject placed;
    TRY(place_subject(tracer, subject, "the subject", &placed, error));
    if (placed.subject.is_point)
        return fail(error, CM_INVALID, "a point has no sides: give a surface or a unit");
    int last = placed.walker.size - 1;
    for (int side = 0; side < 4; side++) {
        heights[side] = 0;
        for (int along = 0; along <= last; along++) {
            int east = side_dx(side) ? (side == CM_EAST) * last : along;
            int south = side_dz(side) ? (side == CM_SOUTH) * last : along;
            double height = height_beside(tracer, &placed, east, south, side);
            heights[side] = MAX(heights[side], height);
        }
    }
    return CM_OK;
}
