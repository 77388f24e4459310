/* The height of the obstacle on each side of a body, for cover markers. */
#include "map/obstacles.h"
#include "sight/subject.h"

#include <math.h>

/* Seeks the lowest obstacle that stands before a body, in one column beside it, and its top. */
typedef struct side_scan {
    const cm_tracer *tracer;
    const char *unit; /* whose body it is */
    int32_t x, z;
    int side;           /* of that column, which the body faces */
    double above;       /* only what reaches higher than this counts */
    double bottom, top; /* of the lowest found */
} side_scan;

static void offer(side_scan *scan, double bottom, double top)
{
    if (top > scan->above + SLACK &&
        (bottom < scan->bottom || (bottom == scan->bottom && top > scan->top))) {
        scan->bottom = bottom;
        scan->top = top;
    }
}

static void find_lowest(side_scan *scan, double above)
{
    const cm_map *map = scan->tracer->map;
    cm_region region = {scan->x, scan->z, 1, 1};
    obstacles near = {map, region, OBSTACLE_LAYER | RAY_OBSTACLES, scan->tracer->cache.team,
                      .except = {scan->unit}};
    scan->above = above;
    scan->bottom = INFINITY;
    while (next_obstacle(&near)) {
        const cm_layer *layer = near.found.source;
        if (near.found.solid && near.found.kind == OBSTACLE_LAYER)
            offer(scan, face_side(layer->bottom, scan->side), face_side(layer->top, scan->side));
        else if (near.found.solid)
            offer(scan, near.found.box.low, near.found.box.high);
    }
}

/* Beside column `east`, `south` of the footprint. Obstacles that touch count as one. */
static double height_beside(const cm_tracer *tracer, const placed_subject *placed, int east,
                            int south, int side)
{
    side_scan scan = {.tracer = tracer,
                      .unit = placed->subject.unit,
                      .x = placed->body.box.region.x + east + side_dx(side),
                      .z = placed->body.box.region.z + south + side_dz(side),
                      .side = side_opposite(side)};
    double feet = face_side(placed->body.feet[south * placed->walker.size + east], side),
           top = feet;
    double reach = feet + placed->walker.height - SLACK;
    for (find_lowest(&scan, top); scan.bottom < reach; find_lowest(&scan, top)) {
        top = scan.top;
        reach = top + SLACK;
    }
    return top - feet;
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
