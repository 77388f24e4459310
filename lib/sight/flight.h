/* A missile's flight: a straight line on the plan, whose height is a line or a parabola. Shares of
 * it run from 0 at `from` to 1 at `to`, evenly along the plan. */
#ifndef SIGHT_FLIGHT_H
#define SIGHT_FLIGHT_H

#include "base/vectors.h"
#include "sight/ray.h"

/* A layer, a piece or a closed door, as a flight meets it. A secret door is the wall that it looks
 * like. */
typedef struct flight_solid {
    cm_surface at;               /* its column, and its layer or -1 */
    const cm_material *material; /* NULL for a door */
    int32_t integrity;
    const cm_layer *layer; /* these may be NULL */
    const piece *piece;
    const cm_aperture *door;
} flight_solid;

static inline flight_solid layer_solid(const cm_map *map, cm_surface at, const cm_layer *layer)
{
    return (flight_solid){at, material_of(map, layer), layer->integrity, .layer = layer};
}

static inline flight_solid piece_solid(const piece *piece)
{
    return (flight_solid){{piece->home.x, piece->home.z, -1},
                          piece->material,
                          piece->integrity,
                          .piece = piece,
                          .door = piece->door};
}

static inline flight_solid door_solid(const cm_map *map, const cm_aperture *door, const char *team)
{
    piece wall = is_secret_from(door, team) ? door_disguise(map, door) : (piece){0};
    return (flight_solid){
        {door->region.x, door->region.z, -1}, wall.material, wall.integrity, .door = door};
}

/* Whether something that is cover is in the way all the same. */
typedef bool solid_filter(const void *context, const flight_solid *solid);

typedef struct flight {
    cm_point from, to;
    double bulge;         /* it is bulge * t * (1 - t) metres above the straight line */
    solid_filter *filter; /* or NULL */
    const void *context;
} flight;

static inline double flight_height(const flight *flight, double t)
{
    return flight->from.y + t * (flight->to.y - flight->from.y + flight->bulge * (1 - t));
}

static inline cm_point flight_point(const flight *flight, double t)
{
    cm_point from = flight->from, to = flight->to;
    return t == 1 ? to
                  : (cm_point){from.x + t * (to.x - from.x), flight_height(flight, t),
                               from.z + t * (to.z - from.z)};
}

/* Whether it is one of sight's rays, whose grazes the exact search can settle. */
static inline bool flight_is_ray(const flight *flight)
{
    return flight->bulge == 0 && !flight->filter;
}

/* For the parabola whose top is `arc` metres above the higher end, if the last is `rise` above the
 * first. */
static inline double bulge_of_arc(double rise, double arc)
{
    return 2 * arc + fabs(rise) + 2 * sqrt(arc * (arc + fabs(rise)));
}

static inline double arc_of_bulge(double rise, double bulge)
{
    return bulge > fabs(rise) ? (bulge - fabs(rise)) * (1 - fabs(rise) / bulge) / 4 : 0;
}

#endif
